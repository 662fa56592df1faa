//! The proposal that sets one key of a perk doc to words that the doc already has.

use crate::dream::{Action, Confidence, Edit, Evidence, Proposal};
use crate::note::Note;
use crate::note::header::Placement;

/// `why` is a clause about the note, with no full stop.
pub fn set_key(note: &Note, key: &str, value: &str, why: &str) -> Proposal {
    Proposal::new(Action::Repair, &[&note.path], &format!("{key} {value}"), format!("In {}, {why}.", note.path))
        .editing([Edit::set_field(note, key, value, Placement::Top)])
        .backed(Confidence::High, [Evidence::at(note, 0, why)])
}
