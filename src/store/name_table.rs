//! The names by which a `[[link]]` can lead to a note.

use std::sync::Arc;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::note::text::fold;
use crate::note::{Note, NotePath};

/// By the folded name of a note, or else its stem.
pub type Table = FxHashMap<String, NotePath>;

pub fn table_of<'n>(notes: impl Iterator<Item = &'n Arc<Note>>) -> Table {
    let notes = notes.filter(|note| !note.path.is_outside()).collect_vec();
    let stems = notes.iter().map(|note| (fold(note.path.stem()), note.path.clone()));
    let names = notes.iter().filter_map(|note| Some((fold(note.field("name")?), note.path.clone())));
    // The names come last, so that a name wins over another note's stem.
    stems.chain(names).collect()
}
