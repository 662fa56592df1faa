//! From drafts to the few proposals of a dream: batched, put to the reducers and the gate, worst harm first.

use std::collections::VecDeque;

use anyhow::Result;
use itertools::Itertools;

use super::claims::Claims;
use super::mentions;
use super::model::Session;
use crate::analysis::secret;
use crate::dream::{Action, Batch, Dropped, Edit, Harm, Proposal, Rule};
use crate::interop;
use crate::note::text::count;
use crate::note::{NotePath, short_id};
use crate::plan::{self, History};
use crate::rules::{Draft, Pass};
use crate::vet::gate;
use crate::vet::reducers::{self, Case};

/// How many of a rule's drafts are tried for each place in the dream, so that a run of bad ones costs little.
const TRIES_PER_PLACE: usize = 4;
const MOST_EVIDENCE: usize = 200;

#[derive(Default)]
pub struct Selection {
    pub proposals: Vec<Proposal>,
    pub dropped: Vec<Dropped>,
    /// The targets of each draft that waits for a later dream.
    pub held_back: Vec<Vec<NotePath>>,
}

/// One rule's drafts.
struct Queue {
    rule: &'static Rule,
    drafts: VecDeque<Proposal>,
    chosen: Vec<Proposal>,
    tries: usize,
}

struct Ranker<'a, 'p, 's> {
    pass: &'a Pass<'a>,
    model: Option<&'s mut Session<'p>>,
    history: History,
    claims: Claims,
    deletions: usize,
    selection: Selection,
}

impl Queue {
    fn batch(&self) -> Option<Batch> {
        self.rule.batch.filter(|batch| self.chosen.is_empty() && self.drafts.len() >= batch.from)
    }
}

/// `carried` come from older dreams, and keep their places.
pub fn select(
    pass: &Pass,
    drafts: Vec<Draft>,
    carried: Vec<Proposal>,
    model: Option<&mut Session>,
) -> Result<Selection> {
    let mut queues = queues(pass, drafts, &carried);
    let mut ranker = Ranker {
        pass,
        model,
        history: History::of(&pass.open.ledger),
        claims: Claims::default(),
        deletions: 0,
        selection: Selection::default(),
    };
    // An outdated one is only kept for the reviewer's edit, and must not hold up its successor.
    let applies = |old: &&Proposal| plan::plan(pass.open, pass.live, &ranker.history, &(*old).into()).is_ok();
    carried.iter().filter(applies).flat_map(|old| &old.members).for_each(|member| ranker.claims.add(member, pass.live));
    let limit = if pass.options.limit == 0 { usize::MAX } else { pass.options.limit };
    let mut places = limit;

    // Each rule gets a place before any gets a second. Batches are filled last, with what no single proposal has claimed.
    let mut batches = Vec::new();
    let mut open = (0..queues.len()).collect::<VecDeque<_>>();
    while let Some(at) = open.pop_front().filter(|_| places > 0) {
        let queue = &mut queues[at];
        let is_urgent = queue.rule.harm <= Harm::Loss;
        if queue.batch().is_some() && !is_urgent {
            batches.push(at);
            places -= 1;
        } else if ranker.take_next(queue, limit.saturating_mul(TRIES_PER_PLACE))? {
            places -= 1;
            if is_urgent { open.push_front(at) } else { open.push_back(at) }
        }
    }
    for at in batches {
        ranker.take_next(&mut queues[at], usize::MAX)?;
    }
    let mut selection = ranker.selection;
    for queue in queues {
        match queue.batch() {
            Some(_) => selection.held_back.push(queue.drafts.into_iter().flat_map(|draft| draft.targets).collect()),
            None => selection.held_back.extend(queue.drafts.into_iter().map(|draft| draft.targets)),
        }
        selection.proposals.extend(queue.chosen);
    }
    mentions::warn(pass, &mut selection.proposals);
    selection.proposals.extend(carried);
    Ok(selection)
}

/// The drafts that the reviewer has not already answered, by rule, worst harm first.
fn queues(pass: &Pass, drafts: Vec<Draft>, carried: &[Proposal]) -> Vec<Queue> {
    let mut declined = pass.open.ledger.declined();
    declined.closed.extend(carried.iter().flat_map(|proposal| &proposal.members).map(|member| member.key.as_str()));
    let mut queues: Vec<Queue> = Vec::new();
    for Draft { rule, mut proposal } in drafts.into_iter().unique_by(|draft| draft.proposal.id.clone()) {
        proposal.members.retain(|member| {
            !declined.closed.contains(member.key.as_str()) && !declined.forbid(rule.name, &member.targets)
        });
        if proposal.members.is_empty() || !pass.focus.has_any(&proposal.targets) {
            continue;
        }
        match queues.iter_mut().find(|queue| queue.rule == rule) {
            Some(queue) => queue.drafts.push_back(proposal),
            None => queues.push(Queue { rule, drafts: [proposal].into(), chosen: Vec::new(), tries: 0 }),
        }
    }
    queues.sort_by_key(|queue| queue.rule.harm);
    queues
}

impl Ranker<'_, '_, '_> {
    /// Says whether the queue gave a proposal.
    fn take_next(&mut self, queue: &mut Queue, most_tries: usize) -> Result<bool> {
        while !queue.drafts.is_empty() && queue.tries < most_tries {
            let candidate = match queue.batch() {
                Some(batch) => self.batched(queue.drafts.drain(..), batch),
                None => queue.drafts.pop_front().and_then(|draft| self.unclaimed(draft)),
            };
            let Some(candidate) = candidate else { continue };
            queue.tries += 1;
            if let Some(proposal) = self.vetted(candidate)? {
                proposal.members.iter().for_each(|member| self.claims.add(member, self.pass.live));
                queue.chosen.push(proposal);
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// The draft without the members that must wait: for another proposal, or for a secret to be redacted.
    fn unclaimed(&mut self, mut draft: Proposal) -> Option<Proposal> {
        let holds_secret =
            |edits: &[Edit]| serde_json::to_value(edits).is_ok_and(|mut edits| secret::mask_json(&mut edits));
        draft.members.retain(|member| self.claims.allow(member, self.pass.live) && !holds_secret(&member.edits));
        if draft.members.is_empty() || draft.choices.iter().any(|choice| holds_secret(&choice.edits)) {
            self.selection.held_back.push(draft.targets);
            return None;
        }
        Some(draft)
    }

    fn batched(&mut self, drafts: impl Iterator<Item = Proposal>, batch: Batch) -> Option<Proposal> {
        let claim = |draft| {
            let draft = self.unclaimed(draft)?;
            draft.members.iter().for_each(|member| self.claims.add(member, self.pass.live));
            Some(draft)
        };
        let mut drafts = drafts.filter_map(claim).collect_vec();
        if drafts.len() <= 1 {
            return drafts.pop();
        }
        let counted = count(drafts.len(), batch.noun);
        let firsts = drafts.iter().filter_map(|draft| draft.evidence.first());
        Some(Proposal {
            rationale: format!("{counted} {}", batch.rest),
            label: counted,
            targets: drafts.iter().flat_map(|draft| &draft.targets).unique().cloned().collect(),
            confidence: drafts.iter().map(|draft| draft.confidence).min()?,
            evidence: firsts.take(MOST_EVIDENCE).cloned().collect(),
            members: drafts.iter().flat_map(|draft| &draft.members).cloned().collect(),
            choices: Vec::new(),
            ..drafts[0].clone()
        })
    }

    /// The proposal with its stances, lowered if the gate stops it; or `None`, with the reason kept.
    fn vetted(&mut self, mut proposal: Proposal) -> Result<Option<Proposal>> {
        let (open, live) = (self.pass.open, self.pass.live);
        let store = open.store.folder_name();
        proposal.id =
            short_id([store.as_str()].into_iter().chain(proposal.members.iter().map(|member| member.key.as_str())));
        let Some(id) = interop::protocol(open).id_for(open, &proposal) else { return Ok(None) };
        proposal.id = id;
        let plan = match plan::plan(open, live, &self.history, &(&proposal).into()) {
            Ok(plan) => plan,
            Err(why) => return Ok(self.drop(proposal, why.0)),
        };
        let case = Case {
            open,
            live,
            proposal: &proposal,
            plan: &plan,
            loss: &plan.loss(open, &proposal.targets),
            siblings: &[],
        };
        let is_destructive = proposal.action.is_destructive();
        self.deletions += if is_destructive { proposal.deletions().count() } else { 0 };
        let mut stances = if is_destructive && self.deletions > interop::protocol(open).most_stances() {
            Vec::new()
        } else {
            reducers::stances(&case)
        };
        let mut objection = gate::objection(&stances).filter(|_| is_destructive);
        if let Some(model) = self.model.as_mut().filter(|_| is_destructive && objection.is_none()) {
            let Some(own) = model.stances(&case)? else {
                self.selection.held_back.push(proposal.targets);
                return Ok(None);
            };
            objection = gate::objection(&own);
            stances.extend(own);
        }
        proposal.stances = stances;
        if let Some(objection) = objection {
            if proposal.choices.iter().all(|choice| choice.action != Action::Revise) {
                return Ok(self.drop(proposal, objection));
            }
            proposal = gate::lower(proposal, objection);
            proposal.rationale += " The note stays, and is marked in place instead.";
        }
        let mut shown = serde_json::to_value(&proposal)?;
        Ok(Some(if secret::mask_json(&mut shown) { serde_json::from_value(shown)? } else { proposal }))
    }

    fn drop(&mut self, proposal: Proposal, reason: String) -> Option<Proposal> {
        let reason = secret::mask(&reason).into_owned();
        self.selection.dropped.push(Dropped {
            action: proposal.action,
            targets: proposal.targets,
            reason,
            stances: proposal.stances,
        });
        None
    }
}
