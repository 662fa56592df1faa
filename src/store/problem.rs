//! Files that could not be used. One bad file never stops a run: it is reported, and left as it is.

use std::fmt::Display;

use serde::Serialize;

/// A file that could not be used. The rest of the work goes on without it.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Problem {
    pub path: String,
    pub message: String,
}

impl Problem {
    /// An error given as `message` is written out with all its causes.
    pub fn new(path: impl ToString, message: impl Display) -> Self {
        Self { path: path.to_string(), message: format!("{message:#}") }
    }
}
