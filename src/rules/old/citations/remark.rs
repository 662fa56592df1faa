//! The remarks that accepted proposals put after a citation: writing them, and knowing them again.

use std::sync::LazyLock;

use regex::Regex;

use crate::analysis::citation::Deletion;
use crate::note::Note;
use crate::note::text::pattern;
use crate::project::Commit;

static ANY: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?:deleted|(?:split into|renamed to) `[^`\n]+`) in [0-9a-f]{8}(?:, without `\w+`)?\)"));

pub fn fate(deletion: &Deletion) -> String {
    deletion.folder.as_ref().map_or("deleted".into(), |folder| format!("split into `{folder}`"))
}

pub fn deleted(deletion: &Deletion) -> String {
    format!("{} in {}", fate(deletion), deletion.commit.short())
}

pub fn renamed(to: &str, commit: &Commit, without: &str) -> String {
    format!("renamed to `{to}` in {}, without `{without}`", commit.short())
}

/// `note` without these remarks, if it has any. They would make notes on unrelated files look alike.
pub fn unmarked(note: &Note) -> Option<Note> {
    ANY.is_match(&note.text).then(|| Note::new(note.path.clone(), ANY.replace_all(&note.text, ")")))
}
