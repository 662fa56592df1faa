//! The remarks that accepted proposals put after a citation: writing them, and knowing them again.
//!
//! The same remark in two notes on unrelated files would make them look alike, so notes are compared without them.
//! The pattern here must match all that the functions here write.

use std::sync::LazyLock;

use regex::Regex;

use crate::analysis::citation::Deletion;
use crate::note::Note;
use crate::note::text::pattern;
use crate::project::Commit;

static ANY_REMARK: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"(?:deleted|removed|landed|(?:split into|renamed to) `[^`\n]+`) in [0-9a-f]{8}(?:, without `[\w-]+`)?\)")
});

/// "deleted", or "split into `src/pump/`".
pub fn fate(deletion: &Deletion) -> String {
    match &deletion.folder {
        Some(folder) => format!("split into `{folder}`"),
        None => "deleted".into(),
    }
}

pub fn deleted(deletion: &Deletion) -> String {
    format!("{} in {}", fate(deletion), deletion.commit.short())
}

pub fn removed(commit: &Commit) -> String {
    format!("removed in {}", commit.short())
}

pub fn landed(commit: &Commit) -> String {
    format!("landed in {}", commit.short())
}

pub fn renamed(to: &str, commit: &Commit, lost_name: &str) -> String {
    format!("renamed to `{to}` in {}, without `{lost_name}`", commit.short())
}

/// `None` if the note has no remark.
pub fn without_remarks(note: &Note) -> Option<Note> {
    if !ANY_REMARK.is_match(&note.text) {
        return None;
    }
    Some(Note::new(note.path.clone(), ANY_REMARK.replace_all(&note.text, ")")))
}
