//! The proposals of one store that wait for a decision, ours and other tools'.
//!
//! Nothing stores this list: it is worked out from the dreams and the ledger. Each proposal is in it once, even if
//! several dreams hold it.

use std::sync::Arc;

use anyhow::Result;
use jiff::Timestamp;
use rustc_hash::FxHashSet;

pub use super::amendments::{amendment_name, amendment_names};
pub use super::mirror::mirrored;
pub use super::shelved::{Shelved, dreams};
use crate::dream::{Amendment, Dream, Origin, Proposal};
use crate::interop;
use crate::notebook::dreams::{self as our_dreams, MANIFEST, Retired};
use crate::notebook::ledger::Declined;
use crate::store::Problem;
use crate::workspace::OpenStore;

/// One proposal that waits.
#[derive(Clone)]
pub struct Waiting {
    pub dream: Arc<Dream>,
    /// The proposal's index in the dream.
    pub at: usize,
    /// What the reviewer has changed in the proposal and saved, without deciding on it.
    pub amendment: Amendment,
}

impl Waiting {
    pub fn proposal(&self) -> &Proposal {
        &self.dream.proposals[self.at]
    }

    pub fn is_hand_edit(&self) -> bool {
        self.proposal().origin == Origin::HandEdit
    }

    pub fn is_handed_in(&self) -> bool {
        self.dream.is_handed_in()
    }

    pub fn is_own(&self) -> bool {
        self.proposal().origin == Origin::Own
    }

    /// When it was first proposed.
    pub fn since(&self) -> Timestamp {
        self.proposal().since.unwrap_or(self.dream.created_at)
    }
}

/// All that waits in a store, for work that comes after the inbox has reported the store's problems.
pub fn all(open: &OpenStore) -> Result<Vec<Waiting>> {
    let mut unreported = Vec::new();
    let dreams = dreams(open, Shelved::read(&open.store)?, &mut unreported);
    undecided_in(open, &dreams, &mut unreported)
}

/// The proposals among `dreams` that wait. One that several dreams hold is taken from the first of them.
pub fn undecided_in(open: &OpenStore, dreams: &[Arc<Dream>], problems: &mut Vec<Problem>) -> Result<Vec<Waiting>> {
    let retired = our_dreams::retired(&open.notebook)?;
    let declined = open.ledger.declined();
    let saved_names = amendment_names(open);
    let mut seen_ids = FxHashSet::default();
    let mut waiting = Vec::new();
    for dream in dreams {
        let unread = dream.unread_rows.iter().filter(|_| !retired.contains_key(&dream.id));
        problems.extend(unread.map(|why| Problem::new(dream.folder.join(MANIFEST).display(), why)));
        for (at, proposal) in dream.proposals.iter().enumerate() {
            if !is_undecided(open, dream, proposal, &retired) {
                continue;
            }
            let declined_keys = declined_member_keys(proposal, &declined);
            let is_wholly_declined = !declined_keys.is_empty() && declined_keys.len() == proposal.members.len();
            if is_wholly_declined {
                continue;
            }
            let mut amendment = saved_amendment(open, proposal, &saved_names, problems).unwrap_or_default();
            amendment.left_out.extend(declined_keys);
            if seen_ids.insert(&proposal.id) {
                waiting.push(Waiting { dream: dream.clone(), at, amendment });
            }
        }
    }
    Ok(waiting)
}

fn is_undecided(open: &OpenStore, dream: &Dream, proposal: &Proposal, retired: &Retired) -> bool {
    // No later pass takes a hand edit over, so it waits even in a retired dream.
    if proposal.origin == Origin::HandEdit {
        return open.ledger.decision(&proposal.id).is_none();
    }
    if our_dreams::is_pending(proposal, dream, &open.ledger, retired) {
        return true;
    }
    !retired.contains_key(&dream.id) && interop::protocol(open).is_reopened(open, proposal)
}

/// The members whose rule or notes the reviewer has asked never to hear of again.
fn declined_member_keys(proposal: &Proposal, declined: &Declined) -> Vec<String> {
    let rule = proposal.origin.to_string();
    let members = proposal.members.iter().filter(|member| declined.forbids(&rule, &member.targets));
    members.map(|member| member.key.clone()).collect()
}

/// An amendment that cannot be read is reported, and the proposal waits without it.
fn saved_amendment(
    open: &OpenStore,
    proposal: &Proposal,
    saved_names: &[String],
    problems: &mut Vec<Problem>,
) -> Option<Amendment> {
    // Most stores have no amendments, and working out a name costs a hash.
    if saved_names.is_empty() {
        return None;
    }
    let name = amendment_name(&proposal.id);
    if !saved_names.contains(&name) {
        return None;
    }
    match open.notebook.read::<Amendment>(&name) {
        Ok(amendment) => amendment.map(|saved| Amendment { ledger_length: None, ..saved }),
        Err(cause) => {
            problems.push(Problem::new(&name, cause));
            None
        }
    }
}
