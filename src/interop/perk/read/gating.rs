//! Putting perk's proposals through the gate, with the stances of perk's own reducers.
//!
//! A proposal that the gate stops is not dropped. It is lowered to advice about the doc that it would have deleted.

use itertools::Itertools;

use crate::dream::{Edit, Proposal};
use crate::vet::gate;

/// The stances are weighed first, so that a deletion that they stop does not also stop a merge into that doc.
pub fn lower_those_stopped(proposals: Vec<Proposal>) -> Vec<Proposal> {
    let weighed = proposals.into_iter().map(lower_unless_endorsed).collect_vec();
    weighed.iter().map(|proposal| lower_if_target_is_deleted(proposal, &weighed)).collect()
}

fn lower_unless_endorsed(proposal: Proposal) -> Proposal {
    match gate::objection(&proposal.stances) {
        Some(objection) if proposal.action.is_destructive() => lower_to_advice(proposal, objection),
        _ => proposal,
    }
}

fn lower_if_target_is_deleted(proposal: &Proposal, all: &[Proposal]) -> Proposal {
    match gate::doomed_target(proposal, all.iter()) {
        Some(reason) => lower_to_advice(proposal.clone(), reason),
        None => proposal.clone(),
    }
}

fn lower_to_advice(proposal: Proposal, reason: String) -> Proposal {
    let deletion = proposal.edits().find(|edit| matches!(edit, Edit::Delete { .. }));
    let guard = deletion.and_then(Edit::guard);
    let mut advice = gate::lower(proposal, reason).editing(guard);
    // The doc that was to be deleted is the last target, and the only one that the advice is about.
    advice.targets = Vec::from_iter(advice.targets.pop());
    advice
}
