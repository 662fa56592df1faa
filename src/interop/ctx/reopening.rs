//! When a proposal that the shared ledger names may wait again, and under which id.
//!
//! Two habits of ctx matter here. It hides for good any proposal whose id is in the ledger, even if the decision was
//! undone. And it records a merge or a promotion as accepted without carrying it out, leaving that to an agent. Any
//! other decision that was made in ctx is final.

use crate::dream::{AGAIN, Action, Base, Edit, Proposal, first_id};
use crate::kinds::ideas::actions;
use crate::note::NotePath;
use crate::store::Snapshot;
use crate::workspace::OpenStore;

/// The merge or promotion that was accepted in ctx under this id, and that ctx left to an agent.
pub fn action_left_to_agent(open: &OpenStore, id: &str) -> Option<Action> {
    let entry = open.ledger.decision(id)?;
    if entry.is_ours() || !entry.is_applied() {
        return None;
    }
    entry.action.filter(|action| matches!(action, Action::Merge | Action::Promote))
}

/// Whether the proposal was accepted in ctx, and nobody has carried it out since.
pub fn is_left_undone(open: &OpenStore, proposal: &Proposal) -> bool {
    if action_left_to_agent(open, &proposal.id) != Some(proposal.action) {
        return false;
    }
    let Some(first_idea) = proposal.targets.first() else { return false };
    let Ok(live) = open.live() else { return false };
    if !proposal.edits().all(|edit| still_applies(edit, live)) {
        return false;
    }
    // A merge would have changed the ideas. A promotion leaves them as they are, and shows only in the spec.
    proposal.action == Action::Merge || !has_spec(first_idea, live)
}

fn still_applies(edit: &Edit, live: &Snapshot) -> bool {
    match edit {
        Edit::Expect { path, base } | Edit::Delete { path, base, .. } => {
            live.get(path).is_some_and(|idea| Base::Known(idea.hash()) == *base)
        }
        Edit::Impossible { .. } => false,
        _ => true,
    }
}

/// Whether a spec is named after the idea, or mentions its path.
fn has_spec(idea: &NotePath, live: &Snapshot) -> bool {
    let expected_path = actions::spec_path(idea);
    let mut specs = live.notes().filter(|note| note.path.is_outside());
    specs.any(|spec| spec.path == expected_path || spec.text.contains(idea.as_str()))
}

/// An id for the proposal that no ledger line names, so that ctx shows it. `None` if ctx has settled the proposal.
pub fn unused_id(open: &OpenStore, proposal: &Proposal) -> Option<String> {
    let is_decided_in_ctx = open.ledger.decision(&proposal.id).is_some_and(|entry| !entry.is_ours());
    if is_decided_in_ctx && !is_left_undone(open, proposal) {
        return None;
    }
    if !is_in_ledger(open, &proposal.id) {
        return Some(proposal.id.clone());
    }
    let first_id = first_id(&proposal.id);
    (1..).map(|number| format!("{first_id}{AGAIN}{number}")).find(|id| !is_in_ledger(open, id))
}

fn is_in_ledger(open: &OpenStore, id: &str) -> bool {
    open.ledger.about(id).next().is_some()
}
