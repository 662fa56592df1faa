//! The user's own Claude Code, run headless.
//!
//! As a [`Model`] it sees one question and nothing else: it gets no tools, and runs in an empty folder. As a
//! [`CodeReader`] it may also read the one folder that it is given.

mod program;
mod reader;
mod result;

use anyhow::Result;
use serde_json::Value;

use super::model::{Model, Question, REQUEST_TIMEOUT, Usage};
use super::progress::Progress;
use super::settings::Settings;
use program::{Program, Run};
pub use reader::CodeReader;

pub struct Claude(Program);

impl Claude {
    pub fn find(settings: &Settings) -> Result<Self> {
        Program::find(settings).map(Self)
    }
}

impl Model for Claude {
    fn ask(&self, question: &Question, progress: &Progress) -> Result<(Value, Usage)> {
        let empty_folder = tempfile::tempdir()?;
        let run = Run {
            output_format: "json",
            flags: &["--tools", ""],
            folder: empty_folder.path(),
            time_limit: REQUEST_TIMEOUT,
            on_line: &mut |_| Ok(()),
        };
        result::answer_in(&self.0.run(question, run, progress)?)
    }
}
