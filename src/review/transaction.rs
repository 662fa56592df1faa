//! Decisions that are written together, and undone together.
//!
//! Each store's share is written whole or not at all, through its journal. Stores are written one after another, so if
//! one fails, the error names the stores in which the decisions already stand.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;
use serde::Serialize;

use super::LoadedStore;
use super::locks::Locks;
use crate::dream::Action;
use crate::inbox::lock::finish_transaction;
use crate::interop;
use crate::notebook::disk;
use crate::notebook::ledger::{Entry, FileChange};
use crate::plan::{self, Change};
use crate::workspace::OpenStore;

#[derive(Default)]
pub struct Transaction {
    pub shares: Vec<Share>,
    pub left_out: Vec<LeftOut>,
    /// What the reviewer has to confirm before it is written.
    pub cautions: Vec<String>,
}

/// One store's share of a transaction.
pub struct Share {
    pub loaded: Arc<LoadedStore>,
    pub decided: Vec<Decided>,
}

/// The decision on one proposal.
pub struct Decided {
    pub entry: Entry,
    pub changes: Vec<Change>,
    /// What the reviewer should know afterwards.
    pub notices: Vec<String>,
}

/// A proposal that was to be accepted, but stays waiting.
#[derive(Serialize)]
pub struct LeftOut {
    pub id: String,
    pub reason: String,
}

impl Transaction {
    pub fn decided(&self) -> impl Iterator<Item = &Decided> {
        self.shares.iter().flat_map(|share| &share.decided)
    }

    /// One for each proposal. A move has a second entry, in the store that it goes to.
    pub fn decisions(&self) -> impl Iterator<Item = &Decided> {
        self.decided().filter(|decided| !decided.entry.is_an_arrival())
    }

    /// The file changes, store by store.
    pub fn changes(&self) -> impl Iterator<Item = impl Iterator<Item = &Change>> {
        self.shares.iter().map(|share| share.decided.iter().flat_map(|decided| &decided.changes))
    }

    /// `locks` has been given the lock of every store.
    pub(super) fn commit(mut self, locks: &Locks) -> Result<Self> {
        self.shares.retain(|share| !share.decided.is_empty());
        // Every store is checked before any is written, so that one which another tool is busy in refuses them all.
        for share in self.shares.iter().filter(|share| share.changes_a_file()) {
            let open = &share.loaded.open;
            interop::protocol(open).ensure_idle(&open.store)?;
        }
        self.count_entries();
        let mut written_stores = Vec::new();
        for share in &mut self.shares {
            let name = share.loaded.open.store.name.clone();
            share.write(locks).map_err(|cause| explain_partial_write(cause, &written_stores, &name))?;
            written_stores.push(name);
        }
        Ok(self)
    }

    /// Tells each entry how many the transaction has in its ledger. A store that notes move to has several shares.
    fn count_entries(&mut self) {
        let mut by_store = HashMap::<PathBuf, usize>::new();
        for Share { loaded, decided } in &self.shares {
            *by_store.entry(loaded.open.store.root.clone()).or_default() += decided.len();
        }
        for Share { loaded, decided } in &mut self.shares {
            for Decided { entry, .. } in decided {
                entry.one_of = by_store.get(&loaded.open.store.root).copied();
            }
        }
    }
}

impl Share {
    fn changes_a_file(&self) -> bool {
        self.decided.iter().any(|decided| !decided.changes.is_empty())
    }

    fn write(&mut self, locks: &Locks) -> Result<()> {
        let open = &self.loaded.open;
        let _lock = locks.for_writing(open, &self.decided[0].entry.transaction)?;
        let mut copier = open.notebook.copier();
        for Decided { entry, changes, notices } in &mut self.decided {
            for change in changes.iter() {
                copier.keep(change.before.as_deref(), change.after.as_deref())?;
            }
            notices.extend(plan::hard_links(open, changes));
            if entry.action == Some(Action::Archive) && entry.undoes.is_none() {
                notices.extend(archive(open, changes)?);
            }
            entry.files = changes.iter().map(|change| record(open, change, &entry.files)).collect();
        }
        open.write(|writer| writer.commit(self.decided.iter().map(|decided| decided.entry.clone()).collect()))?;
        // The decisions stand from here on, so a failure to tidy up is only a notice.
        if let Err(cause) = finish_transaction(open)
            && let Some(last) = self.decided.last_mut()
        {
            last.notices.push(format!("the next run will finish tidying up: {cause:#}"));
        }
        Ok(())
    }
}

fn explain_partial_write(cause: anyhow::Error, written_stores: &[String], failed_store: &str) -> anyhow::Error {
    if written_stores.is_empty() {
        return cause;
    }
    cause.context(format!("the decisions in {} stand, but in {failed_store}", written_stores.join(" and ")))
}

/// Keeps each note that leaves the store, before it does. Returns a notice of where each one is.
fn archive(open: &OpenStore, changes: &[Change]) -> Result<Vec<String>> {
    let leaving = changes.iter().filter(|change| change.after.is_none()).filter_map(|change| change.before.as_ref());
    leaving.map(|note| Ok(format!("{} is kept as {}", note.path, open.notebook.archive(note)?.display()))).collect()
}

/// What the ledger keeps of one change.
///
/// In an undo, `undone` is the record of the decision that is taken back. It knows what the disk no longer does: the
/// mode of a file that was deleted, and which folders were made for one that was created.
fn record(open: &OpenStore, change: &Change, undone: &[FileChange]) -> FileChange {
    let root = &open.store.root;
    let path = change.path();
    let old_path = change.old_path();
    let undone = undone.iter().find(|file| file.old_path() == path);
    let recorded_mode = undone.and_then(|file| file.mode);
    let recorded_folders = undone.and_then(|file| file.folders);
    FileChange {
        path: path.clone(),
        before: change.before.as_ref().map(|note| note.hash()),
        after: change.after.as_ref().map(|note| note.hash()),
        from: change.moved_from().cloned(),
        derived: change.derived,
        mode: disk::mode_of(&old_path.on_disk(root)).or(recorded_mode),
        folders: recorded_folders.or_else(|| folders_to_make(&path.on_disk(root))),
    }
}

/// How many of the folders above `file` do not exist yet, if any.
fn folders_to_make(file: &Path) -> Option<usize> {
    let missing = file.ancestors().skip(1).take_while(|folder| !folder.exists()).count();
    if missing == 0 { None } else { Some(missing) }
}
