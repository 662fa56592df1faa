//! What our rules and reducers make of the proposals that were admitted.
//!
//! They stop nothing: the author has read code that they cannot judge. What they find goes on the card, and back to
//! the author as a warning.

use anyhow::Result;
use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::admission::Admitted;
use crate::analysis::loss::{Correction, Loss, Lost, Weight};
use crate::dream::{Action, Angle, Finding, Group, Proposal, Severity, Verdict};
use crate::note::text::{clip, count};
use crate::pipeline;
use crate::plan::Plan;
use crate::project::code;
use crate::provider::Progress;
use crate::store::Snapshot;
use crate::vet::reducers::{self, Case};
use crate::vet::{corrections, masked};
use crate::workspace::OpenStore;

/// More would hide the diff.
const MOST_NOTICES: usize = 3;
/// How many of the facts that a proposal drops its author is shown, and how many characters of each.
const MOST_FACTS_NAMED: usize = 12;
const LONGEST_FACT: usize = 160;

/// What the rules find out of date in a store, now and with a batch accepted.
pub struct Staleness {
    pub before: Vec<Finding>,
    pub after: Vec<Finding>,
}

impl Staleness {
    pub fn of(open: &OpenStore, after: &Snapshot) -> Result<Self> {
        let before = stale_claims(open)?;
        let is_same = after.changed_since(open.live()?).is_empty();
        let after = if is_same { before.clone() } else { stale_claims(&open.supposing(after.clone())?)? };
        Ok(Self { before, after })
    }

    /// The claims that `plan` writes into a note which did not make them.
    fn brought_in_by(&self, plan: &Plan) -> Vec<&Finding> {
        let known: FxHashSet<_> = self.before.iter().map(Finding::identity).collect();
        let new = self.after.iter().filter(|finding| !known.contains(&finding.identity()));
        let own = new.filter(|finding| mentions(plan, finding).is_some_and(|[before, after]| after > before));
        own.unique_by(|finding| finding.identity()).collect()
    }

    /// The claims that are found now, and that `plan` takes out of a note or puts right.
    fn mended_by(&self, plan: &Plan) -> Vec<String> {
        let own =
            self.before.iter().filter(|finding| mentions(plan, finding).is_some_and(|[before, after]| after < before));
        own.filter_map(|finding| finding.subject.clone()).unique().collect()
    }
}

fn stale_claims(open: &OpenStore) -> Result<Vec<Finding>> {
    let mut findings = pipeline::findings(open, &Progress::default())?;
    findings.retain(|finding| finding.group == Group::Stale);
    Ok(findings)
}

/// How often the finding's note has its subject, before `plan` and after it. `None` if the plan leaves the note alone.
fn mentions(plan: &Plan, finding: &Finding) -> Option<[usize; 2]> {
    let subject = finding.subject.as_deref().filter(|subject| !subject.is_empty())?;
    let change = plan.changes.iter().find(|change| *change.path() == finding.path)?;
    Some(change.texts().map(|text| code::whole_words(text, subject).count()))
}

pub struct Appraised {
    /// As it is to be stored, with its stances.
    pub proposal: Proposal,
    /// What the reviewer will be told against it.
    pub warnings: Vec<String>,
}

pub fn appraise(open: &OpenStore, live: &Snapshot, admitted: &Admitted, staleness: &Staleness) -> Result<Appraised> {
    let plan = &admitted.plan;
    let mut proposal = Proposal { mends: staleness.mended_by(plan), ..admitted.proposal.clone() };
    let loss = plan.loss(open, &proposal.targets);
    proposal.stances = reducers::stances(&Case { open, live, proposal: &proposal, plan, loss: &loss, siblings: &[] });

    let mut brought_in = staleness.brought_in_by(plan);
    brought_in.sort_by_key(|finding| finding.severity);
    let mut brought_in = brought_in.into_iter();
    if let Some(currency) = proposal.stances.iter_mut().find(|stance| stance.angle == Angle::Currency) {
        if let Some(gravest) = brought_in.next() {
            currency.stance = Verdict::Challenge;
            currency.reason = describe(gravest);
            currency.nothing_at_stake = false;
        } else if currency.nothing_at_stake {
            currency.reason = "it brings in nothing that the rules find stale".to_owned();
            currency.nothing_at_stake = false;
        }
    }
    proposal.notices.extend(brought_in.take(MOST_NOTICES).map(describe));
    let proposal = masked(proposal)?;
    Ok(Appraised { warnings: warnings(&proposal, &loss), proposal })
}

/// Each fact that is dropped is named, in place of the one example that the preservation reducer gives.
fn warnings(proposal: &Proposal, loss: &Loss) -> Vec<String> {
    let is_archived = |lost: &Lost| proposal.action == Action::Archive && loss.whole_notes.contains(&lost.path);
    let mut dropped = loss.lost.iter().filter(|lost| !corrections::is_corrected(proposal, lost)).collect_vec();
    dropped.retain(|lost| !is_archived(lost) || lost.weight < Weight::Fact);
    let mut warnings = dropped.iter().take(MOST_FACTS_NAMED).map(|lost| describe_loss(lost)).collect_vec();
    if dropped.len() > MOST_FACTS_NAMED {
        warnings.push(format!("and {}", count(dropped.len() - MOST_FACTS_NAMED, "more fact")));
    }
    let challenges = proposal.stances.iter().filter(|stance| stance.is_challenge());
    let others = challenges.filter(|stance| stance.angle != Angle::Preservation || dropped.is_empty());
    warnings.extend(others.map(|stance| stance.reason.clone()).chain(proposal.notices.iter().cloned()));
    warnings
}

fn describe_loss(lost: &Lost) -> String {
    let Lost { path, line, weight, text, .. } = lost;
    let text = clip(text, LONGEST_FACT);
    match &lost.correction {
        Some(Correction { was, now }) => format!("{path}:{line} changes “{was}” to “{now}” in this {weight}: {text}"),
        None => format!("{path}:{line} no longer has this {weight} word for word: {text}"),
    }
}

fn describe(finding: &Finding) -> String {
    // The rules doubt a claim that is newer than the change, since its author may tell of the past.
    let verb = if finding.severity == Severity::Note { "may be" } else { "is" };
    format!("{} would gain a claim that {verb} stale: {}", finding.path, finding.claim())
}
