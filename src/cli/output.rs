//! All that is printed passes here, with secrets masked and control characters shown.

use std::io::{self, Write};

use anyhow::Result;
use serde_json::{Value, json};

use super::Exit;
use crate::analysis::secret;
use crate::note::text::printable;
use crate::store::Problem;

const JSON_VERSION: u32 = 1;
const MOST_PROBLEMS: usize = 20;

#[derive(Clone, Copy)]
pub struct Output {
    pub is_json: bool,
}

impl Output {
    /// Builds only the form that is wanted.
    pub fn either(self, keys: impl FnOnce() -> Value, text: impl FnOnce() -> Vec<String>) -> Result<Exit> {
        if self.is_json {
            let mut object = json!({"version": JSON_VERSION});
            if let (Some(object), Value::Object(keys)) = (object.as_object_mut(), keys()) {
                object.extend(keys);
            }
            secret::mask_json(&mut object);
            print(&format!("{object:#}\n"));
        } else {
            self.text(&text().join("\n"));
        }
        Ok(Exit::Done)
    }

    pub fn text(self, text: &str) {
        if !self.is_json && !text.is_empty() {
            print(&format!("{}\n", printable(&secret::mask(text.trim_end()))));
        }
    }

    pub fn generated(self, generate: impl FnOnce(&mut Vec<u8>) -> io::Result<()>) -> Result<Exit> {
        let mut bytes = Vec::new();
        generate(&mut bytes)?;
        let text = String::from_utf8(bytes)?;
        self.either(|| json!({"text": text}), || vec![text.clone()])
    }
}

/// A closed pipe means that the reader has had enough.
pub fn print(text: &str) {
    let _ = io::stdout().lock().write_all(text.as_bytes());
}

pub fn warn(text: &str) {
    let _ = writeln!(io::stderr(), "{}", printable(&secret::mask(text)));
}

pub fn problems(problems: &[Problem]) {
    problems
        .iter()
        .take(MOST_PROBLEMS)
        .for_each(|problem| warn(&format!("dreamwalk: {}: {}", problem.path, problem.message)));
    if problems.len() > MOST_PROBLEMS {
        warn(&format!("dreamwalk: and {} more; --json has them all", problems.len() - MOST_PROBLEMS));
    }
}
