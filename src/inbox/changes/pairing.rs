//! From two states of a store to the changes that a reviewer would count: a move is one, and a note's line in the index
//! belongs to the note.

use std::sync::Arc;

use itertools::Itertools;
use similar::TextDiff;

use super::index_lines::{IndexLines, share_out};
use super::watched::Texts;
use crate::diff;
use crate::note::{Note, NotePath};
use crate::plan::{Change, Op};
use crate::store::{Role, Snapshot};
use crate::workspace::OpenStore;

/// A new note with this share of a deleted one's lines is that note, moved.
const LIKENESS_OF_A_MOVE: f32 = 0.6;
/// Past this many pairs of a deleted and a new note, only an unchanged text counts as moved.
const MOST_PAIRS_COMPARED: usize = 2500;

/// One note that someone else has added, edited, moved or deleted.
#[derive(Clone, PartialEq)]
pub struct Unseen {
    /// From the note as it was seen to the note as it is.
    pub change: Change,
    /// One for each index whose lines about this note have changed too.
    pub index_lines: Vec<IndexLines>,
}

impl Unseen {
    pub fn path(&self) -> &NotePath {
        self.change.path()
    }

    pub fn changes(&self) -> Vec<Change> {
        [self.change.clone()].into_iter().chain(self.index_lines.iter().map(IndexLines::change)).collect()
    }

    /// Gives `store` what was seen in place of this change, whatever others of its list have been taken back in it.
    pub fn take_back_in(&self, store: &mut Snapshot) {
        for change in self.changes() {
            let ([seen, live], now) = (change.texts(), store.get(&change.path));
            match now.filter(|now| change.op() == Op::Modify && now.text != live) {
                // Several changes share an index.
                Some(now) => {
                    store.put(&change.path, diff::rebase(live, seen, &now.text).unwrap_or_else(|_| seen.to_owned()))
                }
                None => change.take_back_in(store),
            }
        }
    }
}

/// In path order, with the indexes last.
pub fn between(open: &OpenStore, before: &Texts, after: &Texts) -> Vec<Unseen> {
    let mut changes = Vec::new();
    for path in before.keys().merge(after.keys()).dedup() {
        let [old, new] = [before, after].map(|texts| texts.get(path).and_then(Option::as_ref));
        if old != new {
            let [before, after] = [old, new].map(|text| text.map(|text| Arc::new(Note::new(path.clone(), text))));
            changes.push(Change { before, after, derived: false, path: path.clone() });
        }
    }
    let (indexes, notes): (Vec<_>, _) = changes.into_iter().partition(|change| is_edited_index(open, change));
    let mut unseen =
        with_moves(notes).into_iter().map(|change| Unseen { change, index_lines: Vec::new() }).collect_vec();
    let mut rests = Vec::new();
    for index in &indexes {
        let shares = share_out(index, &unseen.iter().map(|unseen| &unseen.change).collect_vec());
        for (note, lines) in unseen.iter_mut().zip(shares.of_notes) {
            note.index_lines.extend(lines);
        }
        rests.extend(shares.rest);
    }
    unseen.extend(rests.into_iter().map(|change| Unseen { change, index_lines: Vec::new() }));
    unseen
}

fn is_edited_index(open: &OpenStore, change: &Change) -> bool {
    let is_index = |note: &Note| open.role(note) == Role::Index || note.path.stem().eq_ignore_ascii_case("index");
    change.op() == Op::Modify && change.after.as_deref().is_some_and(is_index)
}

fn with_moves(mut changes: Vec<Change>) -> Vec<Change> {
    let deleted = changes.extract_if(.., |change| change.op() == Op::Delete).collect_vec();
    let new_notes = changes.iter().filter(|change| change.op() == Op::Create).count();
    let compares_lines = deleted.len() * new_notes <= MOST_PAIRS_COMPARED;
    for deletion in deleted {
        let [old, _] = deletion.texts();
        let likeness = |new: &str| match (new == old, compares_lines) {
            (true, _) => 1.0,
            (false, true) => TextDiff::from_lines(telling_lines(old), telling_lines(new)).ratio(),
            (false, false) => 0.0,
        };
        let new = changes.iter_mut().filter(|change| change.op() == Op::Create);
        match new.map(|new| (likeness(new.texts()[1]), new)).max_by(|a, b| a.0.total_cmp(&b.0)) {
            Some((likeness, new)) if likeness >= LIKENESS_OF_A_MOVE => new.before = deletion.before,
            _ => changes.push(deletion),
        }
    }
    changes.sort_by(|a, b| a.path.cmp(&b.path));
    changes
}

/// Any two short notes share their blank lines and most of a header.
fn telling_lines(text: &str) -> String {
    let note = Note::new(NotePath::known("note.md"), text);
    note.body().split_inclusive('\n').filter(|line| !line.trim().is_empty()).collect()
}
