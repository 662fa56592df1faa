//! Turning changes to a few words into edits that do not get in each other's way.
//!
//! An edit is anchored by its text, and by how often that stands in the note. If the same text also stands where
//! another edit may change it, the anchor takes in the words around it until it stands only once.

use itertools::Itertools;
use memchr::memmem::find_iter;

use crate::dream::Edit;
use crate::note::Note;
use crate::note::text::Span;

pub struct Change {
    pub span: Span,
    pub new: String,
    /// The text around it that no other edit changes.
    pub room: Span,
}

/// The old words of these edits count as no lost fact.
pub fn corrections(note: &Note, changes: Vec<Change>) -> Vec<Edit> {
    let mut edits = Vec::new();
    let alike = changes.iter().into_group_map_by(|change| (note.at(&change.span), change.new.as_str()));
    for ((old, new), changes) in alike.into_iter().sorted_by_key(|(_, changes)| changes[0].span.start) {
        let stands_elsewhere = find_iter(note.text.as_bytes(), old).count() > changes.len();
        let widened: Option<Vec<_>> =
            changes.iter().filter(|_| stands_elsewhere).map(|change| alone(note, change)).collect();
        match widened.filter(|edits| !edits.is_empty()) {
            Some(widened) => edits.extend(widened),
            None => {
                edits.push(Edit::correct(note, &changes.iter().map(|change| change.span.clone()).collect_vec(), new))
            }
        }
    }
    edits
}

/// How many bytes an anchor grows by on each side, at a time.
const STEP: usize = 12;

fn alone(note: &Note, Change { span, new, room }: &Change) -> Option<Edit> {
    let text = &note.text;
    let mut anchor = span.clone();
    while find_iter(text.as_bytes(), note.at(&anchor)).nth(1).is_some() {
        let start = text.floor_char_boundary(anchor.start.saturating_sub(STEP)).max(room.start.min(span.start));
        let wider = start..text.ceil_char_boundary(anchor.end + STEP).min(room.end.max(span.end));
        if wider == anchor {
            return None;
        }
        anchor = wider;
    }
    let new = format!("{}{new}{}", &text[anchor.start..span.start], &text[span.end..anchor.end]);
    Some(Edit::correct(note, &[anchor], new))
}
