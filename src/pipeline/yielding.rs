//! Which of our fixes give way to a proposal that was handed in.
//!
//! Its author has read the code, and our rules have not. So a fix of ours that it would outdate is not shown beside it.

use rustc_hash::FxHashSet;

use crate::dream::{Action, Member, Proposal};
use crate::inbox::waiting::Waiting;
use crate::note::NotePath;
use crate::plan::{self, History, Intent, Plan};
use crate::rules::Draft;
use crate::store::Snapshot;
use crate::workspace::OpenStore;

/// A store as it would be with one proposal accepted.
pub struct Accepted<'a> {
    open: &'a OpenStore,
    pub after: Snapshot,
    history: History,
    changed: FxHashSet<NotePath>,
}

impl<'a> Accepted<'a> {
    pub fn new(open: &'a OpenStore, live: &Snapshot, history: &History, plan: &Plan) -> Self {
        let mut history = history.clone();
        history.add(plan);
        Self { open, after: plan.after.clone(), history, changed: plan.after.changed_since(live).into_iter().collect() }
    }

    /// Whether `member` of a proposal with this action could no longer be accepted.
    pub fn outdates(&self, action: Action, member: &Member) -> bool {
        if !member.paths().any(|path| self.changed.contains(path)) {
            return false;
        }
        let intent = Intent { action, members: vec![member.clone()], ..Intent::default() };
        plan::plan(self.open, &self.after, &self.history, &intent).is_err()
    }

    /// Whether `member` of our `proposal` gives way. A secret or lost text is too grave to be left to another author.
    pub fn replaces(&self, proposal: &Proposal, member: &Member) -> bool {
        !matches!(proposal.action, Action::Redact | Action::Restore) && self.outdates(proposal.action, member)
    }
}

/// Takes out of `drafts` each fix that gives way to one of `waiting`.
pub fn give_way(open: &OpenStore, live: &Snapshot, waiting: &[Waiting], drafts: &mut Vec<Draft>) {
    let mut handed_in = waiting.iter().filter(|waiting| waiting.is_handed_in()).peekable();
    if handed_in.peek().is_none() {
        return;
    }
    let history = History::of(&open.ledger);
    for waiting in handed_in {
        let Ok(plan) = plan::plan(open, live, &history, &waiting.proposal().into()) else { continue };
        let accepted = Accepted::new(open, live, &history, &plan);
        for Draft { proposal, .. } in drafts.iter_mut() {
            let members = std::mem::take(&mut proposal.members);
            proposal.members = members.into_iter().filter(|member| !accepted.replaces(proposal, member)).collect();
        }
    }
    drafts.retain(|draft| !draft.proposal.members.is_empty());
}
