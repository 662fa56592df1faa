//! Admitting proposals to one store, one at a time.
//!
//! Whatever is admitted applies now, and still does after any other that was handed in. So the reviewer can accept any
//! of them, in any order.

use anyhow::Result;
use itertools::Itertools;

use super::evidence::Verifier;
use super::{edits, keys};
use crate::agent::batch::Offer;
use crate::dream::{Action, Edit, IndexEdit, Member, Origin, Proposal, Refused, Replaced, refuse};
use crate::inbox::waiting::{self, Waiting};
use crate::note::text::clip;
use crate::note::{NotePath, short_id};
use crate::notebook::ledger::{Decision, Never};
use crate::pipeline::{Accepted, Claims};
use crate::plan::{self, History, Plan};
use crate::store::{Role, Snapshot};
use crate::workspace::OpenStore;

/// In characters: how much of another proposal's reason a refusal repeats.
const LONGEST_REASON: usize = 200;

/// A proposal that has been admitted, in this batch or an earlier one.
pub struct Admitted<'a> {
    /// Its place in this batch.
    pub index: Option<usize>,
    pub proposal: Proposal,
    pub plan: Plan,
    accepted: Accepted<'a>,
}

pub struct Admission<'a> {
    pub open: &'a OpenStore,
    pub live: &'a Snapshot,
    stores: &'a [OpenStore],
    history: History,
    waiting: Vec<Waiting>,
    pub admitted: Vec<Admitted<'a>>,
}

impl<'a> Admission<'a> {
    pub fn new(open: &'a OpenStore, stores: &'a [OpenStore]) -> Result<Self> {
        let (live, history) = (open.live()?, History::of(&open.ledger));
        let waiting = waiting::all(open)?;
        let mut admitted = Vec::new();
        for proposal in waiting.iter().filter(|waiting| waiting.is_handed_in()).map(Waiting::proposal) {
            if let Ok(plan) = plan::plan(open, live, &history, &proposal.into()) {
                let accepted = Accepted::new(open, live, &history, &plan);
                admitted.push(Admitted { index: None, proposal: proposal.clone(), plan, accepted });
            }
        }
        Ok(Self { open, live, stores, history, waiting, admitted })
    }

    /// Gives the proposal's id. One that already waits is not admitted a second time, so a batch can be sent again.
    pub fn admit(&mut self, index: usize, offer: &Offer, author: &str) -> Result<String, Refused> {
        let mut proposal = Proposal { author: Some(author.to_owned()), ..self.checked(offer)? };
        let plan = self.plan(&proposal)?;
        let keys = keys::of(&plan);
        proposal = proposal.keyed(keys.effect.clone());
        proposal.id = short_id([self.open.store.folder_name(), keys.effect]);
        proposal.lines_key = Some(keys.lines);
        self.ensure_not_declined(&proposal)?;
        if self.admitted.iter().any(|earlier| earlier.index.is_none() && earlier.proposal.id == proposal.id) {
            return Ok(proposal.id);
        }
        let accepted = Accepted::new(self.open, self.live, &self.history, &plan);
        self.ensure_no_overlap(&proposal, &accepted)?;
        proposal.replaces = self.replaced_by(&accepted);
        let id = proposal.id.clone();
        self.admitted.push(Admitted { index: Some(index), proposal, plan, accepted });
        Ok(id)
    }

    /// The proposal that `offer` describes, if its edits and its evidence are sound.
    fn checked(&self, offer: &Offer) -> Result<Proposal, Refused> {
        let verifier = Verifier { open: self.open, live: self.live, stores: self.stores };
        let (edits, evidence) = match (edits::of(self.open, self.live, offer), verifier.all(&offer.evidence)) {
            (Ok(edits), Ok(evidence)) => (edits, evidence),
            (edits, evidence) => refuse!("{}", edits.err().into_iter().chain(evidence.err()).join("\n")),
        };
        let mut targets = edits.iter().flat_map(targets_of).unique().collect_vec();
        let action = edits::action_of(offer);
        let is_index = |path: &NotePath| self.live.get(path).is_some_and(|note| self.open.role(note) == Role::Index);
        let is_discarded = |path: &NotePath| {
            action != Action::Merge
                && edits.iter().any(|edit| matches!(edit, Edit::Delete { .. }) && edit.path() == Some(path))
        };
        // A row is named for its first target. That must be the note that goes, if one does, and never just the index.
        targets.sort_by_key(|path| (!is_discarded(path), is_index(path)));
        let mut proposal = Proposal::new(action, &targets, "", &offer.rationale);
        let other_notes = targets.iter().skip(1).filter(|path| !is_index(path)).count();
        if other_notes > 0 {
            let label = format!("{} +{other_notes}", proposal.label);
            proposal = proposal.labelled(label);
        }
        Ok(Proposal { origin: Origin::HandedIn, ..proposal.editing(edits).backed(offer.confidence, evidence) })
    }

    fn plan(&self, proposal: &Proposal) -> Result<Plan, Refused> {
        for (deleted, successor) in proposal.deletions() {
            let Some(successor) = successor else { continue };
            let is_made = proposal.edits().any(|edit| makes(edit, successor));
            let is_deleted = proposal.deletions().any(|(other, _)| other == successor);
            if is_deleted || (self.live.get(successor).is_none() && !is_made) {
                refuse!("{deleted} is to go `into` {successor}, which would not be there");
            }
        }
        plan::plan(self.open, self.live, &self.history, &proposal.into()).map_err(|why| {
            Refused(format!(
                "its edits cannot be carried out together: {why}. Each must change something, and no `new` may \
                 hold the `old` of another"
            ))
        })
    }

    fn ensure_not_declined(&self, proposal: &Proposal) -> Result<(), Refused> {
        let is_ours = |key: &String| *key == proposal.members[0].key || Some(key) == proposal.lines_key.as_ref();
        for (_, entry) in self.open.ledger.standing().rev() {
            let reason = entry.note.as_ref().map(|note| format!(", saying “{}”", clip(note, LONGEST_REASON)));
            let reason = reason.unwrap_or_default();
            if entry.closes.iter().any(is_ours) {
                let answer = if entry.decision == Decision::Rejected { "rejected" } else { "already settled" };
                refuse!("the owner has {answer} this change{reason}; leave it out");
            }
            if entry.never == Some(Never::Rule) && entry.rule == Origin::HandedIn.to_string() {
                refuse!("the owner wants no proposals handed in for this store{reason}");
            }
            if entry.never == Some(Never::Note)
                && let Some(path) = proposal.targets.iter().find(|path| entry.targets.contains(path))
            {
                refuse!("the owner has asked that {path} be left alone{reason}; leave it out");
            }
        }
        Ok(())
    }

    fn ensure_no_overlap(&self, proposal: &Proposal, accepted: &Accepted) -> Result<(), Refused> {
        for earlier in &self.admitted {
            if !self.overlaps(earlier, proposal, accepted) {
                continue;
            }
            let Proposal { id, targets, rationale, .. } = &earlier.proposal;
            let shared = targets.iter().find(|path| proposal.targets.contains(path)).or(targets.first());
            let place = shared.map(|path| format!(" in {path}")).unwrap_or_default();
            match earlier.index {
                Some(index) => refuse!("it overlaps proposal {index} of this batch{place}; make the two one proposal"),
                None => refuse!(
                    "it overlaps {id}{place}, which already waits (“{}”); leave it out until that is decided",
                    clip(rationale, LONGEST_REASON)
                ),
            }
        }
        Ok(())
    }

    fn overlaps(&self, earlier: &Admitted, proposal: &Proposal, accepted: &Accepted) -> bool {
        let mut claims = Claims::new(self.live);
        claims.add(&earlier.proposal.members);
        let is_spoiled = |member: &Member| !claims.allow(member) || earlier.accepted.outdates(proposal.action, member);
        proposal.members.iter().any(is_spoiled)
            || earlier.proposal.members.iter().any(|member| accepted.outdates(earlier.proposal.action, member))
    }

    /// Our own waiting fixes that give way. One that the reviewer has begun to amend stays.
    fn replaced_by(&self, accepted: &Accepted) -> Vec<Replaced> {
        let mut replaced = Vec::new();
        for waiting in &self.waiting {
            if !waiting.dream.is_ours() || waiting.is_hand_edit() || !waiting.amendment.is_empty() {
                continue;
            }
            let ours = waiting.proposal();
            for member in ours.members.iter().filter(|member| accepted.replaces(ours, member)) {
                replaced.push(Replaced { dream: waiting.dream.id.clone(), key: member.key.clone() });
            }
        }
        replaced
    }
}

fn targets_of(edit: &Edit) -> Vec<&NotePath> {
    match edit {
        Edit::Delete { path, successor, .. } => successor.iter().chain([path]).collect(),
        Edit::Index { change: IndexEdit::List(path) | IndexEdit::ListAs { path, .. } } => vec![path],
        _ => edit.path().into_iter().collect(),
    }
}

fn makes(edit: &Edit, wanted: &NotePath) -> bool {
    matches!(edit, Edit::Create { path, .. } | Edit::Move { to: path, .. } if path == wanted)
}
