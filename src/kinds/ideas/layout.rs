//! Which files of an ideas folder are ideas, and where they go.

use std::sync::LazyLock;

use regex::Regex;

use crate::note::NotePath;
use crate::note::text::pattern;

pub const DONE: &str = "done";

pub const SPECS: &str = "../specs";

static PART: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?i)^(?:readme|index|design|plan|brainstorm|use-cases)(?:$|[-_])"));

pub fn is_done(path: &NotePath) -> bool {
    path.folder().split('/').any(|folder| folder == DONE)
}

pub fn is_idea(path: &NotePath) -> bool {
    path.is_plain_note() && !is_done(path)
}

/// A file such as `seed-swap/design.md`, whose folder is the idea.
pub fn is_part(path: &NotePath) -> bool {
    !path.folder().is_empty() && PART.is_match(path.stem())
}

pub fn name_of(path: &NotePath) -> &str {
    if is_part(path) { path.folder().rsplit('/').next().unwrap_or_default() } else { path.stem() }
}
