//! The dreams that agents and scripts have handed in, and the fixes of ours that they stand in for.
//!
//! They have a shelf of their own in the notebook, so no pass of ours retires them and no other tool reads them.

use anyhow::Result;
use itertools::Itertools;

use crate::dream::{Dream, Proposal};
use crate::note::text::count;
use crate::notebook::Notebook;
use crate::notebook::dreams::Shelf;
use crate::notebook::ledger::Ledger;

const FOLDER: &str = "handed-in";

pub fn shelf(notebook: &Notebook) -> Result<Shelf> {
    Ok(Shelf { folder: notebook.file(FOLDER)?, mirror: "proposed/", shared: false })
}

/// Takes out of `ours` each fix that a proposal of `handed_in` stands in for.
pub(super) fn take_out_replaced(ours: &mut [Dream], handed_in: &[Dream], ledger: &Ledger) {
    for dream in handed_in {
        for proposal in dream.proposals.iter().filter(|proposal| waits_or_was_applied(proposal, dream, ledger)) {
            for (replaced_dream, replaced) in proposal.replaces.iter().into_group_map_by(|replaced| &replaced.dream) {
                let keys = replaced.iter().map(|replaced| &replaced.key).collect_vec();
                if let Some(own) = ours.iter_mut().find(|own| own.id == *replaced_dream) {
                    own.proposals.retain_mut(|own| keeps_a_member(own, &keys, &dream.maker()));
                }
            }
        }
    }
}

/// Once it is turned down the fault still stands, so our own fix comes back.
fn waits_or_was_applied(proposal: &Proposal, dream: &Dream, ledger: &Ledger) -> bool {
    ledger.decision(&proposal.id, dream.ledger_length).is_none_or(|entry| !entry.files.is_empty())
}

/// Takes the members with these `keys` out of `proposal`.
fn keeps_a_member(proposal: &mut Proposal, keys: &[&String], author: &str) -> bool {
    let taken = proposal.members.extract_if(.., |member| keys.contains(&&member.key)).collect_vec();
    if taken.is_empty() {
        return true;
    }
    let labels = taken.iter().map(|member| &member.label).join(", ");
    proposal
        .notices
        .push(format!("A proposal by {author} takes the place of {}: {labels}.", count(taken.len(), "part")));
    !proposal.members.is_empty()
}
