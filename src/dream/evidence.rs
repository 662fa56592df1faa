//! What backs a proposal, and where the reviewer can open it.
//!
//! A piece of evidence is a text with a place: a note, a file of the project or a commit. The place is kept apart from
//! the text, so that the reviewer's screen can open it without reading the text.

use serde::{Deserialize, Serialize};

use crate::note::text::{Span, clip};
use crate::note::{Note, NotePath};

/// A quote of more characters would crowd out the other evidence. The reviewer can open the rest.
const LONGEST_QUOTE: usize = 240;
/// How much of a commit's id is shown.
const SHORT_COMMIT_LENGTH: usize = 8;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Evidence {
    pub text: String,
    /// A note, from the store's root.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub path: Option<NotePath>,
    /// A file of the project, from the project's root.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub file: Option<NotePath>,
    /// The line of the note or file, counted from 1.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub line: Option<usize>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub commit: Option<String>,
    /// For a piece that was handed in: the words that its place holds, on one line.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub quote: Option<String>,
    /// For a piece that was handed in: the name that its file, or else the code, lacks.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub absent: Option<String>,
    /// Set for a piece that was handed in. It is false once its place has lost the quote.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub verified: Option<bool>,
}

impl Evidence {
    /// Evidence that has no place.
    pub fn said(text: impl Into<String>) -> Self {
        Self { text: text.into(), ..Self::default() }
    }

    /// Evidence about a whole note.
    pub fn on(path: &NotePath, text: impl Into<String>) -> Self {
        Self { path: Some(path.clone()), ..Self::said(text) }
    }

    /// Evidence about the line of a note that holds `offset`.
    pub fn at(note: &Note, offset: usize, text: impl Into<String>) -> Self {
        Self { line: Some(note.line_of(offset)), ..Self::on(&note.path, text) }
    }

    /// The words of a note at `span`.
    pub fn quoting(note: &Note, span: &Span) -> Self {
        Self::at(note, span.start, format!("“{}”", clip(note.at(span), LONGEST_QUOTE)))
    }

    /// Evidence about a file of the project.
    pub fn in_file(file: &str, line: Option<usize>, text: impl Into<String>) -> Self {
        Self { file: NotePath::new(file), line, ..Self::said(text) }
    }

    /// Adds the commit that shows it.
    pub fn by_commit(self, commit: &str) -> Self {
        Self { commit: Some(commit.to_owned()), ..self }
    }

    /// `path:line`, or the commit, or nothing.
    pub fn place(&self) -> Option<String> {
        match (self.path.as_ref().or(self.file.as_ref()), self.line) {
            (Some(path), Some(line)) => Some(format!("{path}:{line}")),
            (Some(path), None) => Some(path.to_string()),
            (None, _) => self.short_commit(),
        }
    }

    /// Whether there is something to show for it beyond its text.
    pub fn can_be_opened(&self) -> bool {
        self.place().is_some() || self.verified.is_some()
    }

    pub fn short_commit(&self) -> Option<String> {
        self.commit.as_ref().map(|commit| commit.chars().take(SHORT_COMMIT_LENGTH).collect())
    }
}
