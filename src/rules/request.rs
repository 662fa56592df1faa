//! What a rule would ask a model, if there is one.
//!
//! The model gives a ruling and perhaps a text. Only the rule that asked turns those into edits, so a model never
//! names a file to write.

use serde::{Deserialize, Serialize};

use crate::dream::{Confidence, Evidence, Proposal};
use crate::note::{Note, NotePath};

/// In the order in which they are asked. Each has a prompt of the same name in `assets/prompts`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum Task {
    Conflict,
    Pair,
    Idea,
    Page,
    Description,
    Hook,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Ruling {
    Duplicate,
    Conflict,
    Distinct,
    Written,
    Declined,
    Implemented,
    Meritorious,
    Sidenote,
    BlogCandidate,
}

impl Task {
    /// The rulings that the model may choose from.
    pub fn rulings(self) -> &'static [Ruling] {
        use Ruling::*;
        match self {
            Self::Conflict => &[Conflict, Distinct],
            Self::Pair => &[Duplicate, Conflict, Distinct],
            Self::Idea => &[Meritorious, Implemented, Duplicate, Sidenote, BlogCandidate],
            Self::Page | Self::Description | Self::Hook => &[Written, Declined],
        }
    }
}

/// A model's reply, after its evidence has been checked.
#[derive(Clone, Debug)]
pub struct Answer {
    pub ruling: Ruling,
    pub confidence: Confidence,
    pub rationale: String,
    /// What it wrote. `None` asks for the lossless draft instead.
    pub text: Option<String>,
    pub evidence: Vec<Evidence>,
}

/// Makes the proposal that an answer calls for, if any.
pub type Build<'a> = Box<dyn Fn(&Answer) -> Option<Proposal> + Send + Sync + 'a>;

pub struct Request<'a> {
    pub task: Task,
    /// Sent whole. The first is what the request is about.
    pub notes: Vec<&'a Note>,
    /// What else the engine knows. It comes from notes and the project, so it is sent as data too.
    pub brief: String,
    /// The id of the offline draft that the answer takes the place of.
    pub replaces: Option<String>,
    pub build: Build<'a>,
}

impl Request<'_> {
    pub fn paths(&self) -> Vec<NotePath> {
        self.notes.iter().map(|note| note.path.clone()).collect()
    }
}
