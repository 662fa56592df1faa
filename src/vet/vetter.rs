//! The road that a proposal of any origin takes before it may wait for the reviewer: plan, reducers, gate.
//!
//! What comes out can be applied now and shows no secret, and if it deletes, the reducers have backed that.

use anyhow::Result;
use rayon::prelude::*;
use serde::Serialize;

use super::gate;
use super::reducers::{self, Case};
use crate::analysis::loss::{Loss, Rewording};
use crate::analysis::secret;
use crate::dream::{Action, Dropped, Proposal, Stance};
use crate::kinds::memory::pins;
use crate::plan::{self, History, Plan};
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

/// The store that proposals are tried on. Several can be tried at once.
struct Bench<'a> {
    open: &'a OpenStore,
    live: &'a Snapshot,
    history: History,
}

pub struct Vetter<'a> {
    bench: Bench<'a>,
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
        let bench = Bench { open, live, history: History::of(&open.ledger) };
        Self { bench, second_opinion, most_deletions, deletions: 0 }
    }

    /// Whether `proposal` could be accepted now.
    pub fn applies(&self, proposal: &Proposal) -> bool {
        self.bench.plan(proposal).is_ok()
    }

    pub fn vet(&mut self, proposal: Proposal) -> Result<Vetted> {
        let trial = self.bench.try_out(&proposal);
        self.decide(proposal, trial)
    }

    /// As [`Self::vet`] for each in turn, with the slow part done side by side.
    pub fn vet_all(&mut self, proposals: Vec<Proposal>) -> Result<Vec<Vetted>> {
        let bench = &self.bench;
        let trials: Vec<_> = proposals.par_iter().with_max_len(1).map(|proposal| bench.try_out(proposal)).collect();
        proposals.into_iter().zip(trials).map(|(proposal, trial)| self.decide(proposal, trial)).collect()
    }

    fn decide(&mut self, mut proposal: Proposal, trial: Result<Trial, String>) -> Result<Vetted> {
        let Trial { plan, loss, mut stances, shows_secret } = match trial {
            Ok(trial) => trial,
            Err(reason) => return Ok(dropped(proposal, &reason)),
        };
        if !proposal.action.is_destructive() && !proposal.discards() {
            proposal.stances = stances;
            return passed(proposal, shows_secret);
        }
        self.deletions += proposal.deletions().count();
        if self.deletions > self.most_deletions {
            stances.clear();
        }
        let mut objection = gate::objection(&stances);
        if objection.is_none()
            && let Some(second_opinion) = &mut self.second_opinion
        {
            let Some(more) = second_opinion.stances(&self.bench.case(&proposal, &plan, &loss))? else {
                return Ok(Vetted::PutOff(proposal));
            };
            objection = gate::objection(&more);
            stances.extend(more);
        }
        proposal.stances = stances;
        match objection {
            None => passed(proposal, shows_secret),
            Some(objection) => Ok(dropped(proposal, &objection)),
        }
    }
}

/// What accepting a proposal would do, and what our reducers say to that.
struct Trial {
    plan: Plan,
    loss: Loss,
    stances: Vec<Stance>,
    /// Whether the proposal itself has to be masked.
    shows_secret: bool,
}

impl Bench<'_> {
    fn plan(&self, proposal: &Proposal) -> Result<Plan, String> {
        plan::plan(self.open, self.live, &self.history, &proposal.into()).map_err(|refused| refused.0)
    }

    /// The error says why it cannot be accepted.
    fn try_out(&self, proposal: &Proposal) -> Result<Trial, String> {
        let plan = self.plan(proposal)?;
        if proposal.action != Action::Redact && pins::loses_one(self.live, &plan.after) {
            return Err("it would take a pinned line out of the index".into());
        }
        // Only an author rewords. Our own rules move text word for word.
        let rewording = if proposal.author.is_some() { Rewording::Sought } else { Rewording::Ignored };
        let loss = plan.loss_for(rewording, self.open, &proposal.targets, &[]);
        let stances = reducers::stances(&self.case(proposal, &plan, &loss));
        Ok(Trial { plan, loss, stances, shows_secret: holds_secret(proposal) })
    }

    fn case<'c>(&'c self, proposal: &'c Proposal, plan: &'c Plan, loss: &'c Loss) -> Case<'c> {
        Case { open: self.open, live: self.live, proposal, plan, loss, siblings: &[] }
    }
}

/// `shows_secret` is about the proposal as it was before it had its stances.
fn passed(proposal: Proposal, shows_secret: bool) -> Result<Vetted> {
    Ok(Vetted::Passed(if shows_secret || holds_secret(&proposal.stances) { masked(proposal)? } else { proposal }))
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
