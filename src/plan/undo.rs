//! The changes that take a decision back.

use std::collections::BTreeSet;

use itertools::Itertools;

use super::{Plan, changes, forward};
use crate::diff::rebase;
use crate::dream::{Forwarding, Refused, refuse};
use crate::note::link::rerouted;
use crate::note::{Hash, Note};
use crate::notebook::ledger::{Entry, FileChange};
use crate::store::{Role, Snapshot};
use crate::workspace::OpenStore;

/// An unchanged file gets its before-image. In one that has changed since, only our change is taken out.
/// `later` are the forwardings of the decisions that came afterwards and still stand.
pub fn plan(open: &OpenStore, live: &Snapshot, entry: &Entry, later: &[Forwarding]) -> Result<Plan, Refused> {
    let mut made = entry.files.iter().filter(|file| file.before.is_none() && !file.derived).map(|file| &file.path);
    // Its text lives on elsewhere, and would then be there twice.
    if let Some(path) = made.find(|path| !live.exists(path) && later.iter().any(|gone| gone.from == **path)) {
        refuse!("a later decision has moved or deleted {path}, so undo that first");
    }
    let mut after = live.clone();
    let mut derive_again = false;
    for file in &entry.files {
        match restored(open, live, file, later) {
            Ok(text) => {
                after.set(&file.path, None);
                text.into_iter().for_each(|text| after.put(file.old_path(), text));
            }
            Err(Stuck::Overlap(_)) if file.derived => derive_again = true,
            Err(Stuck::Overlap(why) | Stuck::NoCopy(why)) => return Err(Refused(why)),
        }
    }
    let moves = entry.files.iter().filter_map(|file| Some((file.path.clone(), file.from.clone()?))).collect_vec();
    let is_gone = |file: &&FileChange| file.from.is_some() || (derive_again && file.before.is_none());
    let back = entry
        .files
        .iter()
        .filter(is_gone)
        .filter_map(|file| Some(Forwarding::of(live.get(&file.path)?, file.from.clone())))
        .collect_vec();
    let exact: BTreeSet<_> = entry
        .files
        .iter()
        .filter(|file| live.get(&file.path).map(|note| note.hash()) == file.after)
        .map(FileChange::old_path)
        .collect();
    let linkers = forward::linkers(&after, &back);
    forward::in_notes(open, &mut after, &back, linkers.iter().filter(|path| !exact.contains(path)));
    forward::in_notes(open, &mut after, later, entry.files.iter().map(FileChange::old_path));
    let is_table = |file: &FileChange| {
        file.derived
            && live.get(&file.path).is_some_and(|note| matches!(open.role(note), Role::Aside | Role::Generated))
    };
    if derive_again || entry.files.iter().any(|file| is_table(file) && !exact.contains(file.old_path())) {
        open.kind.derive(&mut open.step(live, &mut after, &[]));
    }
    let edited = entry.files.iter().filter(|file| !file.derived).map(|file| file.old_path().clone()).collect();
    let changes = changes(open, live, &after, &moves, &edited, entry.action.unwrap_or_default())?;
    Ok(Plan {
        changes,
        after,
        forwardings: Vec::new(),
        left_out: Vec::new(),
        unverified: Vec::new(),
        corrected: live.clone(),
    })
}

enum Stuck {
    Overlap(String),
    NoCopy(String),
}

/// What the file should hold after the undo. `None` is no file.
fn restored(
    open: &OpenStore,
    live: &Snapshot,
    file: &FileChange,
    later: &[Forwarding],
) -> Result<Option<String>, Stuck> {
    let (path, old_path) = (&file.path, file.old_path());
    let copy = |hash: Option<Hash>| {
        let missing =
            || Stuck::NoCopy(format!("the notebook no longer has a copy of {path}; `dreamwalk gc` drops old ones"));
        hash.map(|hash| open.notebook.copy(hash).ok_or_else(missing)).transpose()
    };
    let (before, now) = (copy(file.before)?, live.get(path));
    if file.from.is_some() && live.exists(old_path) {
        return Err(Stuck::Overlap(format!("there is a new {old_path} where the note would go back to")));
    }
    let hash = now.map(|note| note.hash());
    if hash == file.after || (hash == file.before && file.from.is_none()) {
        return Ok(before);
    }
    let names = live.names();
    let relinked = |text: String| {
        let note = Note::new(path.clone(), text);
        forward::in_note(&note, &names, later, open.role(&note) == Role::Index).unwrap_or(note.text)
    };
    match (before, copy(file.after)?.map(relinked), now) {
        (before, Some(after), Some(now)) if after == now.text => Ok(before),
        (Some(before), Some(after), Some(now)) => {
            let moved_back = |text: &str| rerouted(&Note::new(path.clone(), text), &(0..text.len()), old_path);
            let before = if file.from.is_some() { before } else { relinked(before) };
            let merged = rebase(&moved_back(&after), &before, &moved_back(&now.text));
            merged
                .map(Some)
                .map_err(|overlap| Stuck::Overlap(format!("line {} of {path} has been changed since", overlap.line)))
        }
        (None, _, Some(_)) => Err(Stuck::Overlap(format!("{path} has been edited since, and undoing would delete it"))),
        (_, None, _) => Err(Stuck::Overlap(format!("there is a new {path} where the deleted note would go"))),
        (_, _, None) => Err(Stuck::Overlap(format!("{path} is no longer there"))),
    }
}
