//! Taking decisions back. An undo is one more line in the ledger.

use std::sync::Arc;

use anyhow::Result;
use itertools::Itertools;

use super::transaction::{self, Decided, Share, Transaction};
use super::{Inbox, LoadedStore};
use crate::dream::{FORMAT, Refused, refuse};
use crate::inbox::lock::lock_and_reopen;
use crate::note::{Note, NotePath};
use crate::notebook::ledger::{Decision, Entry};
use crate::plan::{self, Change};

pub enum Which<'a> {
    Latest,
    /// The standing decision on the proposal with this id, or with the only id that starts so.
    Proposal(&'a str),
    Entry(&'a Entry),
}

fn undoable(loaded: &LoadedStore) -> impl DoubleEndedIterator<Item = (usize, &Entry)> {
    loaded.open.ledger.standing().filter(|(_, entry)| entry.is_ours())
}

pub fn undo(inbox: &Inbox, which: Which) -> Result<Transaction> {
    let all = || inbox.stores.iter().flat_map(|loaded| undoable(loaded).map(|(_, entry)| entry));
    let (transaction, id) = match which {
        Which::Entry(entry) => (&entry.transaction, Some(&entry.proposal_id)),
        Which::Latest => match inbox
            .stores
            .iter()
            .filter_map(|loaded| undoable(loaded).next_back())
            .map(|(_, entry)| &entry.transaction)
            .max()
        {
            Some(latest) => (latest, None),
            None => refuse!("there is nothing left to undo"),
        },
        Which::Proposal(prefix) => match super::by_prefix(&all().collect_vec(), |entry| &entry.proposal_id, prefix)[..]
        {
            [] => refuse!("no decision of dreamwalk's stands on {prefix}; `dreamwalk log` shows them"),
            [ref earlier @ .., last] if earlier.iter().all(|entry| entry.proposal_id == last.proposal_id) => {
                (&last.transaction, Some(&last.proposal_id))
            }
            _ => refuse!("{prefix} could be several decisions; give more of the id"),
        },
    };
    let is_meant = |entry: &Entry| entry.transaction == *transaction && id.is_none_or(|id| entry.proposal_id == *id);
    let (mut locks, mut undoing, new_id) = (Vec::new(), Transaction::default(), transaction::next_id());
    for loaded in inbox
        .stores
        .iter()
        .filter(|loaded| undoable(loaded).any(|(_, entry)| is_meant(entry)))
        .sorted_by_key(|loaded| &loaded.open.store.root)
    {
        let (lock, open) = lock_and_reopen(&loaded.open, &mut Vec::new())?;
        locks.push(lock);
        let loaded = Arc::new(LoadedStore { open, dreams: Vec::new(), held_back: 0, history: Default::default() });
        let mut live = loaded.open.live()?.clone();
        let mut decided = Vec::new();
        for (at, entry) in undoable(&loaded).rev().filter(|(_, entry)| is_meant(entry)) {
            let later = undoable(&loaded)
                .filter(|(later, other)| *later > at && !is_meant(other))
                .flat_map(|(_, other)| other.forwardings.clone())
                .collect_vec();
            let plan = plan::undo::plan(&loaded.open, &live, entry, &later)
                .map_err(|why| Refused(format!("cannot undo {}: {why}; nothing was changed", entry.proposal_id)))?;
            let entry = Entry {
                decision: Decision::Undone,
                at: Some(inbox.clock.now()),
                version: Some(FORMAT),
                transaction: new_id.clone(),
                undoes: Some(entry.transaction.clone()),
                note: None,
                never: None,
                closes: Vec::new(),
                forwardings: Vec::new(),
                ..entry.clone()
            };
            decided.push(Decided { entry, changes: plan.changes, notices: Vec::new() });
            live = plan.after;
        }
        undoing.shares.push(Share { loaded, decided });
    }
    if undoing.decided().next().is_none() {
        refuse!("that decision no longer stands, or was made by another tool");
    }
    undoing.commit()
}

/// What an entry changed, if the notebook still has the copies.
pub fn changes_of(loaded: &LoadedStore, entry: &Entry) -> Option<Vec<Change>> {
    let changes = entry.files.iter().map(|file| {
        let note = |path: &NotePath, hash: Option<_>| {
            hash.map_or(Some(None), |hash| {
                Some(Some(Arc::new(Note::new(path.clone(), loaded.open.notebook.copy(hash)?))))
            })
        };
        Some(Change::new(
            file.path.clone(),
            note(file.old_path(), file.before)?,
            note(&file.path, file.after)?,
            file.derived,
        ))
    });
    changes.collect()
}
