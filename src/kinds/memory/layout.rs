//! Which files of a memory store are indexes, and which are no memories at all.
//!
//! Besides `MEMORY.md`, people and agents make indexes under any name. So a file counts as one if its header says so,
//! or if enough of its lines are entries, which point to notes.

use std::sync::LazyLock;

use regex::Regex;

use crate::analysis::succession::is_marker;
use crate::note::Note;
use crate::note::entry::entries;
use crate::note::text::pattern;
pub use crate::store::MEMORY_INDEX as INDEX;
use crate::words::instructions::IN_ANY_FOLDER;

/// File names that suggest an index.
static INDEX_NAME: LazyLock<Regex> = LazyLock::new(|| pattern("(?i-u)^memory|index|archive"));

/// What a file needs in order to count as an index.
struct Threshold {
    entries: usize,
    /// The share of entries among the lines that are neither blank nor headings.
    percent_of_lines: usize,
}

/// A file whose name suggests an index may hold a good deal of other text.
const IF_NAMED_LIKE_AN_INDEX: Threshold = Threshold { entries: 1, percent_of_lines: 40 };
/// Any other file must be little but entries, or a note with a list of related notes would count.
const IF_NAMED_LIKE_A_NOTE: Threshold = Threshold { entries: 5, percent_of_lines: 80 };

/// A README is written for people, instructions are no memories, and a marker only says that its note was replaced.
pub fn is_aside(note: &Note) -> bool {
    is_readme(note)
        || IN_ANY_FOLDER.contains(&note.path.file_name())
        || (!note.path.file_name().eq_ignore_ascii_case(INDEX) && is_marker(note))
}

/// Translations count too, such as `README.de.md`.
pub fn is_readme(note: &Note) -> bool {
    note.path.file_name().split('.').next().is_some_and(|name| name.trim_matches('_').eq_ignore_ascii_case("readme"))
}

pub fn is_index(note: &Note) -> bool {
    if note.path.file_name().eq_ignore_ascii_case(INDEX) || note.field("role") == Some("index") {
        return true;
    }
    let threshold = if INDEX_NAME.is_match(note.path.stem()) { IF_NAMED_LIKE_AN_INDEX } else { IF_NAMED_LIKE_A_NOTE };
    // Every entry has a link, so this rules out most notes without reading their lines.
    if note.links().len() < threshold.entries {
        return false;
    }
    let entry_count = entries(note).len();
    let line_count = note.body().lines().filter(|line| !line.trim().is_empty() && !line.starts_with('#')).count();
    entry_count >= threshold.entries && entry_count * 100 >= line_count * threshold.percent_of_lines
}
