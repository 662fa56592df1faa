//! Taking decisions back.
//!
//! An undo is a transaction like any other: it adds entries to the ledger, and erases none. Only dreamwalk's own
//! decisions can be undone, because other tools' entries name no copies to restore.

use std::sync::Arc;

use anyhow::Result;
use itertools::Itertools;
use jiff::Timestamp;

use super::locks::Locks;
use super::transaction::{Decided, Share, Transaction};
use super::{Inbox, LoadedStore, prefix};
use crate::dream::{FORMAT, Refused, refuse};
use crate::inbox::lock::lock_and_reopen;
use crate::note::{Hash, Note, NotePath};
use crate::notebook::ledger::{Decision, Entry, FileChange, Moved, Seen};
use crate::plan::{self, Change};
use crate::review::sequence;

/// What the reviewer asks to undo.
pub enum Which<'a> {
    /// Every decision of the latest transaction.
    Latest,
    /// The standing decision on the proposal with this id, or with the only id that starts so.
    Proposal(&'a str),
    Entry(&'a Entry),
}

/// The decisions to take back, named so that they can be found again once the ledgers are reread.
struct Selection<'a> {
    transaction_id: &'a str,
    /// `None` selects the whole transaction.
    proposal_id: Option<&'a str>,
    /// The arrivals of its moves that an earlier try left, when it failed after writing the destination.
    earlier_arrivals: Vec<&'a Entry>,
}

impl<'a> Selection<'a> {
    fn only(entry: &'a Entry) -> Self {
        Self { transaction_id: &entry.transaction, proposal_id: Some(&entry.proposal_id), earlier_arrivals: Vec::new() }
    }

    fn includes(&self, entry: &Entry) -> bool {
        let is_earlier_arrival = self.earlier_arrivals.iter().any(|arrival| is_one_decision(arrival, entry));
        is_earlier_arrival
            || (entry.transaction == self.transaction_id && self.proposal_id.is_none_or(|id| entry.proposal_id == id))
    }

    fn with_earlier_arrivals(self, inbox: &'a Inbox) -> Self {
        let entries = inbox.stores.iter().flat_map(|loaded| undoable(loaded)).map(|(_, entry)| entry);
        let (mut arrivals, departures): (Vec<_>, Vec<_>) =
            entries.filter(|entry| entry.moved.is_some()).partition(|entry| entry.is_an_arrival());
        arrivals.retain(|arrival| {
            let of_its_move = || departures.iter().filter(|departure| departure.proposal_id == arrival.proposal_id);
            of_its_move().any(|departure| self.includes(departure))
                && !of_its_move().any(|departure| is_one_decision(departure, arrival))
        });
        Self { earlier_arrivals: arrivals, ..self }
    }

    fn touches(&self, loaded: &LoadedStore) -> bool {
        undoable(loaded).any(|(_, entry)| self.includes(entry))
    }
}

fn is_one_decision(a: &Entry, b: &Entry) -> bool {
    a.transaction == b.transaction && a.proposal_id == b.proposal_id
}

pub fn undo(inbox: &Inbox, which: Which) -> Result<Transaction> {
    let selection = match which {
        Which::Latest => select_latest_transaction(inbox)?,
        Which::Proposal(prefix) => select_decision_on(inbox, prefix)?,
        Which::Entry(entry) => Selection::only(entry),
    };
    let selection = selection.with_earlier_arrivals(inbox);
    let undo_id = sequence::next_id();
    let mut transaction = Transaction::default();
    let mut locks = Locks::default();
    let mut of_arrivals = Vec::new();
    let stores = inbox.stores.iter().filter(|loaded| selection.touches(loaded));
    for stale in stores.sorted_by_key(|loaded| &loaded.open.store.root) {
        let (lock, open) = lock_and_reopen(&stale.open, &mut Vec::new())?;
        locks.add(&open, lock);
        let loaded = Arc::new(LoadedStore::without_dreams(open));
        let decided = plan_undoing(&loaded, &selection, &undo_id, inbox.clock.now())?;
        ensure_both_sides_are_open(inbox, &decided)?;
        let (arrivals, decided) = decided.into_iter().partition(|decided| decided.entry.is_an_arrival());
        transaction.shares.push(Share { loaded: loaded.clone(), decided });
        of_arrivals.push(Share { loaded, decided: arrivals });
    }
    // A note that has moved is put back before its text is taken out of where it went.
    transaction.shares.append(&mut of_arrivals);
    if transaction.decided().next().is_none() {
        refuse!("that decision no longer stands, or was made by another tool");
    }
    transaction.commit(&locks)
}

fn ensure_both_sides_are_open(inbox: &Inbox, decided: &[Decided]) -> Result<()> {
    for other in decided.iter().filter_map(|decided| decided.entry.moved.as_ref()).map(Moved::other_store) {
        if inbox.stores.iter().all(|loaded| loaded.open.store.root != other) {
            refuse!(
                "that was a move, and its other store, {}, is not open; add --everywhere, or give both with --store",
                other.display()
            );
        }
    }
    Ok(())
}

/// Our own decisions that still stand, oldest first, each with its position in the ledger.
fn undoable(loaded: &LoadedStore) -> impl DoubleEndedIterator<Item = (usize, &Entry)> {
    loaded.open.ledger.standing().filter(|(_, entry)| entry.is_ours())
}

fn select_latest_transaction(inbox: &Inbox) -> Result<Selection<'_>> {
    let last_of_each_store = inbox.stores.iter().filter_map(|loaded| undoable(loaded).next_back());
    let Some(latest) = last_of_each_store.map(|(_, entry)| &entry.transaction).max() else {
        refuse!("there is nothing left to undo");
    };
    for LoadedStore { open, .. } in inbox.stores.iter().map(Arc::as_ref) {
        if let Some(line) = open.ledger.damage_since(latest) {
            refuse!(
                "line {line} of the ledger in {} is damaged, and may be a part of the latest decision; \
                 mend or delete it, or undo one decision by its id",
                open.notebook.folder.display()
            );
        }
    }
    Ok(Selection { transaction_id: latest, proposal_id: None, earlier_arrivals: Vec::new() })
}

/// If the same proposal has been decided more than once, the last decision is selected.
fn select_decision_on<'a>(inbox: &'a Inbox, prefix: &str) -> Result<Selection<'a>> {
    let entries = inbox.stores.iter().flat_map(|loaded| undoable(loaded)).map(|(_, entry)| entry).collect_vec();
    let matches = prefix::matches(&entries, |entry| &entry.proposal_id, prefix);
    let Some(last) = matches.last() else {
        refuse!("no decision of dreamwalk's stands on {prefix}; `dreamwalk log` shows them");
    };
    if matches.iter().any(|entry| entry.proposal_id != last.proposal_id) {
        refuse!("{prefix} could be several decisions; give more of the id");
    }
    Ok(Selection::only(last))
}

/// Plans taking back the selected decisions in one store, newest first.
fn plan_undoing(loaded: &LoadedStore, selection: &Selection, undo_id: &str, now: Timestamp) -> Result<Vec<Decided>> {
    let mut notes = loaded.open.live()?.clone();
    let copies = loaded.open.notebook.copy_reader();
    let mut decided = Vec::new();
    let (selected, staying): (Vec<_>, Vec<_>) = undoable(loaded).partition(|(_, entry)| selection.includes(entry));
    for (position, entry) in selected.into_iter().rev() {
        if kept_by(loaded, entry).is_none() {
            refuse!("cannot undo {}: the notebook no longer has the text that you had seen", entry.proposal_id);
        }
        // Later decisions that stay may have moved notes to which the restored text links.
        let later = staying.iter().filter(|(later, _)| *later > position);
        let later_forwardings = later.flat_map(|(_, other)| other.forwardings.clone()).collect_vec();
        let plan = plan::undo::plan(&loaded.open, &notes, &copies, entry, &later_forwardings)
            .map_err(|why| Refused(format!("cannot undo {}: {why}; nothing was changed", entry.proposal_id)))?;
        decided.push(Decided { entry: entry_undoing(entry, undo_id, now), changes: plan.changes, notices: Vec::new() });
        notes = plan.after.settled();
    }
    Ok(decided)
}

/// The new entry starts with the old one's files, from which writing the transaction takes modes and folders.
fn entry_undoing(undone: &Entry, undo_id: &str, now: Timestamp) -> Entry {
    Entry {
        decision: Decision::Undone,
        at: Some(now),
        version: Some(FORMAT),
        transaction: undo_id.to_owned(),
        undoes: Some(undone.transaction.clone()),
        note: None,
        never: None,
        closes: Vec::new(),
        forwardings: Vec::new(),
        seen: undone.seen.iter().map(Seen::reversed).collect(),
        ..undone.clone()
    }
}

/// What an entry changed, if the notebook still has all the copies.
pub fn changes_of(loaded: &LoadedStore, entry: &Entry) -> Option<Vec<Change>> {
    entry.files.iter().map(|file| change_of(loaded, file)).collect()
}

/// What someone else had changed, for an entry that kept that.
pub fn kept_by(loaded: &LoadedStore, entry: &Entry) -> Option<Vec<Change>> {
    let as_file = |Seen { path, before, after }: &Seen| FileChange {
        path: path.clone(),
        before: *before,
        after: *after,
        from: None,
        derived: false,
        mode: None,
        folders: None,
    };
    entry.seen.iter().map(|seen| change_of(loaded, &as_file(seen))).collect()
}

fn change_of(loaded: &LoadedStore, file: &FileChange) -> Option<Change> {
    let before = match file.before {
        Some(hash) => Some(copied_note(loaded, file.old_path(), hash)?),
        None => None,
    };
    let after = match file.after {
        Some(hash) => Some(copied_note(loaded, &file.path, hash)?),
        None => None,
    };
    Some(Change { path: file.path.clone(), before, after, derived: file.derived })
}

fn copied_note(loaded: &LoadedStore, path: &NotePath, hash: Hash) -> Option<Arc<Note>> {
    let text = loaded.open.notebook.copy(hash)?;
    Some(Arc::new(Note::new(path.clone(), text)))
}
