//! Keeping the `status` and `history` of each idea in `state.json` in line with the ledger.
//!
//! Both are worked out afresh from the whole ledger each time, so an undo needs no code of its own here.

use std::collections::HashMap;

use anyhow::Result;
use itertools::Itertools;

use super::runs;
use super::state::{State, Status};
use crate::dream::Action;
use crate::note::NotePath;
use crate::notebook::ledger::Entry;
use crate::workspace::OpenStore;

/// A ledger entry about one idea.
struct Event<'a> {
    entry: &'a Entry,
    /// Whether it is a decision that has not been undone.
    stands: bool,
}

pub fn settle(open: &OpenStore) -> Result<()> {
    // A corrupt file must not stop a review. The next pass reports it.
    let Ok(mut state) = State::read(open) else { return Ok(()) };
    let state_before = state.clone();
    for (idea, events) in events_by_idea(open) {
        if !state.has(&idea) {
            continue;
        }
        let history = events.iter().map(|event| in_ctx_form(event.entry)).collect_vec();
        state.set_status_and_history(&idea, status_after(open, &idea, &events), &history);
    }
    if state != state_before {
        state.write(open)?;
    }
    Ok(())
}

/// The events of each idea, oldest first.
fn events_by_idea(open: &OpenStore) -> HashMap<NotePath, Vec<Event<'_>>> {
    let targets_by_id = runs::targets_by_id(open);
    let mut events: HashMap<NotePath, Vec<Event>> = HashMap::new();
    for (index, entry) in open.ledger.entries.iter().enumerate() {
        // ctx's own ledger lines name no targets, so those are looked up in the run that made the proposal.
        let targets = if entry.is_ours() { Some(&entry.targets) } else { targets_by_id.get(&entry.proposal_id) };
        for idea in targets.into_iter().flatten() {
            events.entry(idea.clone()).or_default().push(Event { entry, stands: open.ledger.stands(index) });
        }
    }
    events
}

/// The status that the latest accepted proposal gave the idea.
fn status_after(open: &OpenStore, idea: &NotePath, events: &[Event]) -> Status {
    let is_gone = !idea.on_disk(&open.store.root).exists();
    let accepted = events.iter().filter(|event| event.stands && event.entry.is_applied());
    for Event { entry, .. } in accepted.rev() {
        match entry.action {
            Some(Action::Archive) if is_gone => return Status::Archived,
            // The idea that the others were merged into is still there, and stays active.
            Some(Action::Merge) if is_gone => return Status::Merged,
            // When ctx accepts a promotion it writes no spec.
            Some(Action::Promote) if entry.is_ours() => return Status::Promoted,
            _ => {}
        }
    }
    Status::Active
}

/// The entry with only the keys that ctx knows.
fn in_ctx_form(entry: &Entry) -> Entry {
    Entry {
        proposal_id: entry.proposal_id.clone(),
        decision: entry.decision,
        action: entry.action,
        at: entry.at,
        note: entry.note.clone(),
        ..Entry::default()
    }
}
