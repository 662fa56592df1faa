//! A memory store that calls itself retired.
//!
//! Only the opening of the index counts, or that of a README where the index lists nothing. A later line that calls
//! something retired is about that thing.

use super::index;
use super::layout::is_readme;
use crate::note::Note;
use crate::note::outline::list_marker;
use crate::note::text::{self, Span};
use crate::store::Snapshot;
use crate::words::succession::{OUT_OF_USE, STORE_RETIRED};

/// A title, and the line above or under it.
const OPENING_LINES: usize = 2;

/// The line in which a store says that it is out of use.
pub struct Retirement<'a> {
    pub note: &'a Note,
    pub line: Span,
}

pub fn of(live: &Snapshot) -> Option<Retirement<'_>> {
    let top = index::top(live);
    if let Some(retirement) = top.and_then(said_in) {
        return Some(retirement);
    }
    if top.is_some_and(|top| !top.links().is_empty()) {
        return None;
    }
    live.notes()
        .filter(|note| note.path.file_name() == note.path.as_str() && is_readme(note))
        .find_map(|note| said_in(note))
}

fn said_in(note: &Note) -> Option<Retirement<'_>> {
    let body = text::lines(&note.text).filter(|(span, line)| span.end > note.body_start() && !line.trim().is_empty());
    let mut opening =
        body.take(OPENING_LINES).take_while(|(_, line)| !line.starts_with("##") && list_marker(line).is_none());
    let (line, _) = opening.find(|(_, line)| OUT_OF_USE.is_match(line) && STORE_RETIRED.is_match(line.trim()))?;
    Some(Retirement { note, line })
}
