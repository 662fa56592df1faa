//! The road that a proposal of any origin takes before it may wait for the reviewer: plan, reducers, gate.
//!
//! What comes out can be applied now and shows no secret, and if it deletes, the reducers have backed that.

use anyhow::Result;
use serde::Serialize;

use super::gate;
use super::reducers::{self, Case};
use crate::analysis::secret;
use crate::dream::{Action, Dropped, Proposal, Stance};
use crate::kinds::memory::pins;
use crate::plan::{self, History};
use crate::store::Snapshot;
use crate::workspace::OpenStore;

/// More reducers beside ours, such as a model's. They are only asked about a deletion that ours have backed.
pub trait SecondOpinion {
    /// `None` if no opinion can be had for now.
    fn stances(&mut self, case: &Case) -> Result<Option<Vec<Stance>>>;
}

pub enum Vetted {
    /// With its stances.
    Passed(Proposal),
    /// It has to wait for a second opinion.
    PutOff(Proposal),
    Dropped(Dropped),
}

pub struct Vetter<'a> {
    open: &'a OpenStore,
    live: &'a Snapshot,
    history: History,
    second_opinion: Option<&'a mut dyn SecondOpinion>,
    /// The reducers take up this many deletions. Later ones get no stance, and so cannot pass.
    most_deletions: usize,
    deletions: usize,
}

impl<'a> Vetter<'a> {
    pub fn new(
        open: &'a OpenStore,
        live: &'a Snapshot,
        most_deletions: usize,
        second_opinion: Option<&'a mut dyn SecondOpinion>,
    ) -> Self {
        Self { open, live, history: History::of(&open.ledger), second_opinion, most_deletions, deletions: 0 }
    }

    /// Whether `proposal` could be accepted now.
    pub fn applies(&self, proposal: &Proposal) -> bool {
        plan::plan(self.open, self.live, &self.history, &proposal.into()).is_ok()
    }

    pub fn vet(&mut self, mut proposal: Proposal) -> Result<Vetted> {
        let plan = match plan::plan(self.open, self.live, &self.history, &(&proposal).into()) {
            Ok(plan) => plan,
            Err(refused) => return Ok(dropped(proposal, &refused.0)),
        };
        if proposal.action != Action::Redact && pins::loses_one(self.live, &plan.after) {
            return Ok(dropped(proposal, "it would take a pinned line out of the index"));
        }
        let loss = plan.loss(self.open, &proposal.targets);
        let case =
            Case { open: self.open, live: self.live, proposal: &proposal, plan: &plan, loss: &loss, siblings: &[] };
        if !proposal.action.is_destructive() && !proposal.discards() {
            proposal.stances = reducers::stances(&case);
            return passed(proposal);
        }
        self.deletions += proposal.deletions().count();
        let mut stances = if self.deletions <= self.most_deletions { reducers::stances(&case) } else { Vec::new() };
        let mut objection = gate::objection(&stances);
        if objection.is_none()
            && let Some(second_opinion) = &mut self.second_opinion
        {
            let Some(more) = second_opinion.stances(&case)? else { return Ok(Vetted::PutOff(proposal)) };
            objection = gate::objection(&more);
            stances.extend(more);
        }
        proposal.stances = stances;
        match objection {
            None => passed(proposal),
            Some(objection) => Ok(dropped(proposal, &objection)),
        }
    }
}

fn passed(proposal: Proposal) -> Result<Vetted> {
    Ok(Vetted::Passed(masked(proposal)?))
}

/// `proposal` as it may be stored.
pub fn masked(proposal: Proposal) -> Result<Proposal> {
    let mut json = serde_json::to_value(&proposal)?;
    let had_secret = secret::mask_json(&mut json);
    Ok(if had_secret { serde_json::from_value(json)? } else { proposal })
}

fn dropped(Proposal { action, targets, stances, .. }: Proposal, reason: &str) -> Vetted {
    Vetted::Dropped(Dropped { action, targets, reason: secret::mask(reason).into_owned(), stances })
}

/// Whether storing `value` in a dream would store a secret.
pub fn holds_secret(value: &impl Serialize) -> bool {
    serde_json::to_value(value).is_ok_and(|mut json| secret::mask_json(&mut json))
}
