//! Which files of a memory store are indexes.

use std::sync::LazyLock;

use regex::Regex;

use crate::note::Note;
use crate::note::entry::entries;
use crate::note::text::pattern;

pub const INDEX: &str = "MEMORY.md";

pub fn is_index(note: &Note) -> bool {
    if note.path.file_name().eq_ignore_ascii_case(INDEX) || note.field("role") == Some("index") {
        return true;
    }
    static NAMED: LazyLock<Regex> = LazyLock::new(|| pattern("(?i-u)^memory|index|archive"));
    let is_named = NAMED.is_match(note.path.stem());
    let least = if is_named { 1 } else { 5 };
    if note.links().len() < least {
        return false;
    }
    let (pointers, lines) = (
        entries(note).len(),
        note.body().lines().filter(|line| !line.trim().is_empty() && !line.starts_with('#')).count(),
    );
    pointers >= least && pointers * 10 >= lines * if is_named { 4 } else { 8 }
}
