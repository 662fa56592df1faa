//! From drafts to the few proposals of a dream: batched, vetted, and worst harm first.
//!
//! Secrets and lost text take all the places that they need. Every other rule gets one place before any gets a second.
//! What finds no place, or would overlap a proposal that has one, is held back for a later dream.

use std::collections::VecDeque;

use anyhow::Result;
use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::claims::Claims;
use super::{by_note, mentions, on_request, restraint, tidy};
use crate::dream::{Action, Dropped, Origin, Proposal};
use crate::interop;
use crate::note::text::count;
use crate::note::{NotePath, short_id};
use crate::rules::{Batch, Draft, Harm, Pass, Proposer};
use crate::vet::{SecondOpinion, Vetted, Vetter, holds_secret};
use crate::workspace::OpenStore;

/// How many of a rule's drafts are tried for each place in the dream, so that a run of bad ones costs little.
const TRIES_PER_PLACE: usize = 4;
/// A batch keeps this many pieces of evidence. Nobody reads further.
const MOST_EVIDENCE: usize = 200;

#[derive(Default)]
pub struct Selection {
    pub proposals: Vec<Proposal>,
    pub dropped: Vec<Dropped>,
    /// The targets of each draft that waits for a later dream.
    pub held_back: Vec<Vec<NotePath>>,
}

/// The drafts of one rule, best first.
struct Queue {
    proposer: Proposer,
    drafts: VecDeque<Proposal>,
    chosen: Vec<Proposal>,
    tries: usize,
}

impl Queue {
    /// How its drafts are batched, if there are enough of them and none has gone alone.
    fn batch(&self) -> Option<Batch> {
        self.proposer.ranking.batch.filter(|batch| self.chosen.is_empty() && self.drafts.len() >= batch.smallest)
    }

    fn is_urgent(&self) -> bool {
        self.proposer.ranking.harm <= Harm::Loss
    }
}

/// `carried` come from older dreams, and keep their places.
pub fn select<'a>(
    open: &'a OpenStore,
    pass: &'a Pass,
    mut drafts: Vec<Draft>,
    carried: Vec<Proposal>,
    second_opinion: Option<&'a mut dyn SecondOpinion>,
) -> Result<Selection> {
    drafts.retain(|draft| restraint::allows(pass, &draft.proposal));
    on_request::leave_out(pass, &mut drafts);
    let vetter = Vetter::new(open, pass.live, interop::protocol(open).most_deletions_judged(), second_opinion);
    let mut ranker = Ranker { open, vetter, claims: Claims::new(pass.live), selection: Selection::default() };
    // An outdated one is only kept for the reviewer's edit, and must not hold up its successor.
    for old in carried.iter().filter(|old| ranker.vetter.applies(old)) {
        ranker.claims.add(&old.members);
    }
    let mut queues = queues(pass, wanted(pass, drafts, &carried));
    ranker.fill_places(&mut queues, if pass.options.limit == 0 { usize::MAX } else { pass.options.limit })?;

    let mut selection = ranker.selection;
    for queue in queues {
        let is_batch = queue.batch().is_some();
        let unplaced = queue.drafts.into_iter().map(|draft| draft.targets);
        if is_batch {
            selection.held_back.push(unplaced.flatten().collect());
        } else {
            selection.held_back.extend(unplaced);
        }
        selection.proposals.extend(queue.chosen);
    }
    mentions::warn(pass, &mut selection.proposals);
    selection.proposals.extend(carried);
    Ok(selection)
}

/// The drafts that are neither declined nor waiting already.
fn wanted(pass: &Pass, drafts: Vec<Draft>, carried: &[Proposal]) -> Vec<Draft> {
    let waiting: FxHashSet<_> = carried.iter().flat_map(|old| &old.members).map(|member| &member.key).collect();
    let wants_tidying = !pass.declined.forbids(&Origin::Tidy.to_string(), &[]);
    let wants_drift = !pass.declined.forbids(&Origin::Drift.to_string(), &[]);
    let mut wanted = Vec::new();
    for Draft { ranking, mut proposal } in drafts.into_iter().unique_by(|draft| draft.proposal.id.clone()) {
        let rule = proposal.origin.to_string();
        proposal.members.retain(|member| {
            !waiting.contains(&member.key)
                && !pass.declined.closed.contains(member.key.as_str())
                && !pass.declined.forbids(&rule, &member.targets)
        });
        if !proposal.members.is_empty()
            && is_taken_up(pass, &proposal)
            && (wants_tidying || ranking.harm != Harm::Cosmetic)
            && (wants_drift || ranking.exposure.is_none())
        {
            wanted.push(Draft { ranking, proposal });
        }
    }
    wanted
}

/// A focus holds only notes that exist. So it says nothing of one that has vanished, or that a managed dream writes.
fn is_taken_up(pass: &Pass, proposal: &Proposal) -> bool {
    let Proposal { targets, action, origin, .. } = proposal;
    if pass.focus.has_any(targets) {
        return true;
    }
    if targets.iter().any(|path| pass.live.exists(path)) {
        return false;
    }
    let is_in_scope = |path| pass.options.has_in_scope(&pass.store.folder_name(), path);
    *origin == Origin::ManagedDream || (*action == Action::Restore && targets.iter().any(is_in_scope))
}

/// The drafts by rule, worst harm first.
fn queues(pass: &Pass, mut drafts: Vec<Draft>) -> Vec<Queue> {
    tidy::gather(&mut drafts);
    by_note::gather(&mut drafts, pass.options);
    let mut queues: Vec<Queue> = Vec::new();
    for Draft { ranking, proposal } in drafts {
        let origin = if ranking == by_note::ONE_QUEUE { Origin::Drift } else { proposal.origin.clone() };
        let proposer = Proposer { origin, ranking };
        match queues.iter_mut().find(|queue| queue.proposer == proposer) {
            Some(queue) => queue.drafts.push_back(proposal),
            None => queues.push(Queue { proposer, drafts: [proposal].into(), chosen: Vec::new(), tries: 0 }),
        }
    }
    queues.sort_by_key(|queue| queue.proposer.ranking.harm);
    queues
}

struct Ranker<'a> {
    open: &'a OpenStore,
    vetter: Vetter<'a>,
    claims: Claims<'a>,
    /// Without the proposals, which stay with their queues until all are chosen.
    selection: Selection,
}

impl Ranker<'_> {
    fn fill_places(&mut self, queues: &mut [Queue], limit: usize) -> Result<()> {
        let mut places = limit;
        let mut turns: VecDeque<_> = queues.iter_mut().collect();
        // A batch reserves its place, and is filled last, with what no single proposal has claimed.
        let mut batches = Vec::new();
        while places > 0
            && let Some(queue) = turns.pop_front()
        {
            if queue.batch().is_some() && !queue.is_urgent() {
                places -= 1;
                batches.push(queue);
            } else if self.choose_next(queue, limit.saturating_mul(TRIES_PER_PLACE))? {
                places -= 1;
                if queue.is_urgent() { turns.push_front(queue) } else { turns.push_back(queue) }
            }
        }
        self.fill_batches(batches)
    }

    /// A batch claims its members as it is made, so no batch waits for the verdict on another.
    fn fill_batches(&mut self, queues: Vec<&mut Queue>) -> Result<()> {
        let mut made = Vec::new();
        for queue in queues {
            let Some(batch) = queue.batch() else { continue };
            let candidate = self.batch_of(queue.drafts.drain(..), batch, queue.proposer.ranking.harm);
            made.extend(candidate.and_then(|candidate| self.identified(candidate)).map(|proposal| (queue, proposal)));
        }
        let (queues, proposals): (Vec<_>, _) = made.into_iter().unzip();
        for (queue, vetted) in queues.into_iter().zip(self.vetter.vet_all(proposals)?) {
            queue.chosen.extend(self.if_passed(vetted));
        }
        Ok(())
    }

    /// Says whether the queue gave a proposal.
    fn choose_next(&mut self, queue: &mut Queue, most_tries: usize) -> Result<bool> {
        while !queue.drafts.is_empty() && queue.tries < most_tries {
            let candidate = match queue.batch() {
                Some(batch) => self.batch_of(queue.drafts.drain(..), batch, queue.proposer.ranking.harm),
                None => queue.drafts.pop_front().and_then(|draft| self.free_part_of(draft)),
            };
            let Some(candidate) = candidate else { continue };
            queue.tries += 1;
            let Some(candidate) = self.identified(candidate) else { continue };
            let vetted = self.vetter.vet(candidate)?;
            if let Some(proposal) = self.if_passed(vetted) {
                self.claims.add(&proposal.members);
                if proposal.discards() {
                    queue.drafts.retain(|draft| draft.targets.first() != proposal.targets.first());
                }
                queue.chosen.push(proposal);
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// The draft without the members that must wait: for another proposal, or for a secret to be redacted.
    fn free_part_of(&mut self, mut draft: Proposal) -> Option<Proposal> {
        draft.members.retain(|member| self.claims.allow(member) && !holds_secret(&(&member.edits, &member.choices)));
        if draft.members.is_empty() || draft.choices.iter().any(|choice| holds_secret(&choice.edits)) {
            self.selection.held_back.push(draft.targets);
            return None;
        }
        Some(draft)
    }

    fn batch_of(&mut self, drafts: impl Iterator<Item = Proposal>, batch: Batch, harm: Harm) -> Option<Proposal> {
        let mut parts = Vec::new();
        for draft in drafts {
            if let Some(part) = self.free_part_of(draft) {
                self.claims.add(&part.members);
                parts.push(part);
            }
        }
        if parts.len() <= 1 {
            return parts.pop();
        }
        let counted = count(parts.len(), batch.noun);
        // The row of cosmetic fixes does not say what is wrong, so its evidence has to.
        let pieces_of_each = if harm == Harm::Cosmetic { MOST_EVIDENCE } else { 1 };
        let evidence = parts.iter().flat_map(|part| part.evidence.iter().take(pieces_of_each));
        Some(Proposal {
            rationale: format!("{counted} {}", batch.predicate),
            label: counted,
            targets: parts.iter().flat_map(|part| &part.targets).unique().cloned().collect(),
            confidence: parts.iter().map(|part| part.confidence).min()?,
            evidence: evidence.take(MOST_EVIDENCE).cloned().collect(),
            members: parts.iter().flat_map(|part| &part.members).cloned().collect(),
            choices: Vec::new(),
            ..parts[0].clone()
        })
    }

    /// The proposal under its lasting id, if it may have one.
    fn identified(&self, mut proposal: Proposal) -> Option<Proposal> {
        let store = self.open.store.folder_name();
        let keys = proposal.members.iter().map(|member| member.key.as_str());
        proposal.id = short_id([store.as_str()].into_iter().chain(keys));
        let id = interop::protocol(self.open).id_for(self.open, &proposal)?;
        Some(Proposal { id, ..proposal })
    }

    fn if_passed(&mut self, vetted: Vetted) -> Option<Proposal> {
        match vetted {
            Vetted::Passed(proposal) => return Some(proposal),
            Vetted::PutOff(proposal) => self.selection.held_back.push(proposal.targets),
            Vetted::Dropped(dropped) => self.selection.dropped.push(dropped),
        }
        None
    }
}
