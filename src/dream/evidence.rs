//! What backs a proposal, and where the reviewer can open it.

use serde::{Deserialize, Serialize};

use crate::note::text::{Span, clip};
use crate::note::{Note, NotePath};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Evidence {
    pub text: String,
    /// A note.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub path: Option<NotePath>,
    /// A file of the project, from the project's root.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub file: Option<NotePath>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub line: Option<usize>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub commit: Option<String>,
}

impl Evidence {
    pub fn said(text: impl Into<String>) -> Self {
        Self { text: text.into(), ..Self::default() }
    }

    pub fn on(path: &NotePath, text: impl Into<String>) -> Self {
        Self { path: Some(path.clone()), ..Self::said(text) }
    }

    pub fn at(note: &Note, offset: usize, text: impl Into<String>) -> Self {
        Self { line: Some(note.line_of(offset)), ..Self::on(&note.path, text) }
    }

    pub fn quoting(note: &Note, span: &Span) -> Self {
        Self::at(note, span.start, format!("“{}”", clip(note.at(span), 240)))
    }

    pub fn in_file(file: &str, line: Option<usize>, text: impl Into<String>) -> Self {
        Self { file: NotePath::new(file), line, ..Self::said(text) }
    }

    pub fn by_commit(self, commit: &str) -> Self {
        Self { commit: Some(commit.to_owned()), ..self }
    }

    /// `path:line`, or the commit, or nothing.
    pub fn place(&self) -> Option<String> {
        match (self.path.as_ref().or(self.file.as_ref()), self.line) {
            (Some(path), Some(line)) => Some(format!("{path}:{line}")),
            (Some(path), None) => Some(path.to_string()),
            (None, _) => self.commit.as_ref().map(|commit| commit.chars().take(8).collect()),
        }
    }
}
