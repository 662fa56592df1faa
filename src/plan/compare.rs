//! Turning a planned snapshot into a list of file changes.
//!
//! Accepting and undoing both end here, so no plan holds a change to a file that may not be written.

use std::collections::BTreeSet;

use super::change::{Change, Op};
use crate::dream::{Action, Refused, refuse};
use crate::note::{Note, NotePath};
use crate::store::{LARGEST_NOTE, MEBIBYTE, Role, Snapshot, is_hard_linked};
use crate::workspace::OpenStore;

/// A note that changes its path. A snapshot alone would show it as a deletion and a creation.
pub struct Move {
    pub from: NotePath,
    pub to: NotePath,
}

/// The differences between two snapshots, if all of them may be written. A change to a path that is not among `edited`
/// is marked as derived.
pub fn changes(
    open: &OpenStore,
    live: &Snapshot,
    after: &Snapshot,
    moves: &[Move],
    edited: &BTreeSet<NotePath>,
    action: Action,
) -> Result<Vec<Change>, Refused> {
    let mut changes = Vec::new();
    for path in after.changed_since(live) {
        ensure_writable(open, live, &path, action)?;
        ensure_fits(open, &path, after.get(&path).map(AsRef::as_ref))?;
        // A move is listed once, under its new path.
        if moves.iter().any(|moved| moved.from == path) {
            continue;
        }
        let old_path = match moves.iter().find(|moved| moved.to == path) {
            Some(moved) => &moved.from,
            None => &path,
        };
        let old_note = live.get(old_path).cloned();
        let new_note = after.get(&path).cloned();
        let is_derived = !edited.contains(&path);
        changes.push(Change { path, before: old_note, after: new_note, derived: is_derived });
    }
    changes.sort_by_cached_key(|change| ReadingOrder::of(open, change, action));
    Ok(changes)
}

fn ensure_writable(open: &OpenStore, live: &Snapshot, path: &NotePath, action: Action) -> Result<(), Refused> {
    if !open.may_write(path, action) {
        refuse!("{path} is not a path that may be written in this store");
    }
    if let Err(cause) = open.store.reach().file(path) {
        refuse!("{path} cannot be written: {cause}");
    }
    if live.get(path).is_none() && live.exists(path) {
        refuse!("{path} could not be read, so it is never edited");
    }
    Ok(())
}

/// `planned` is what `path` is to hold, or `None` if it is to go.
fn ensure_fits(open: &OpenStore, path: &NotePath, planned: Option<&Note>) -> Result<(), Refused> {
    match planned {
        Some(note) if note.text.len() as u64 > LARGEST_NOTE => {
            refuse!("{path} would be over {} MiB, and could then not be read again", LARGEST_NOTE / MEBIBYTE)
        }
        None if let Some(target) = open.store.reach().linked_in(path) => {
            refuse!("{path} is a link to {}, so it can be edited but not moved or removed", target.display())
        }
        _ => Ok(()),
    }
}

/// A warning for each changed file that has a second name.
pub fn hard_links(open: &OpenStore, changes: &[Change]) -> Vec<String> {
    let is_linked = |path: &&NotePath| open.store.reach().file(path).is_ok_and(|file| is_hard_linked(&file));
    let linked = changes.iter().filter(|change| change.before.is_some()).map(Change::old_path).filter(is_linked);
    linked.map(|path| format!("{path} has a hard link, whose other name keeps the old text.")).collect()
}

/// Whether a file is what the store is about, as opposed to an index or another file that serves the notes.
pub fn is_note_or_log(open: &OpenStore, note: &Note) -> bool {
    matches!(open.role(note), Role::Note | Role::Log)
}

/// Sorts first what the reviewer has to judge. Each field puts a change later, and the first field counts most.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct ReadingOrder {
    is_derived: bool,
    is_side_effect: bool,
    is_deletion: bool,
}

impl ReadingOrder {
    fn of(open: &OpenStore, change: &Change, action: Action) -> Self {
        let modifies_index =
            change.op() == Op::Modify && change.after.as_ref().is_some_and(|note| !is_note_or_log(open, note));
        let is_side_effect = match action {
            // These move lines into or out of the index, so the index is what has to be judged.
            Action::Extract | Action::Reindex => !modifies_index,
            _ => modifies_index,
        };
        Self { is_derived: change.derived, is_side_effect, is_deletion: change.op() == Op::Delete }
    }
}
