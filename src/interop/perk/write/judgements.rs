//! What a dream of ours would do with each doc, in perk's terms.
//!
//! perk's analysts report before the gate. So a deletion that our gate lowered or dropped still counts as a deletion
//! here, and the stances that stopped it go into the reducers' reports.

use std::collections::HashMap;

use crate::dream::{Action, Dream, Proposal, Stance};
use crate::interop::perk::bundle::Disposition;
use crate::note::NotePath;

pub struct Judgement<'a> {
    pub disposition: Disposition,
    /// The doc that this one is to be merged into.
    pub merge_target: Option<&'a NotePath>,
    pub rationale: &'a str,
    /// `None` if the proposal was dropped.
    pub proposal: Option<&'a Proposal>,
    pub stances: &'a [Stance],
}

/// A doc that has no judgement is to be kept.
pub type Judgements<'a> = HashMap<&'a NotePath, Judgement<'a>>;

/// A proposal as it was before the gate.
struct Intent<'a> {
    action: Action,
    targets: &'a [NotePath],
    rationale: &'a str,
    proposal: Option<&'a Proposal>,
    stances: &'a [Stance],
}

/// A doc has one judgement. Where several proposals are about it, a destructive one wins, and then the later one.
pub fn by_doc(dream: &Dream) -> Judgements<'_> {
    let mut intents = intents(dream);
    intents.sort_by_key(|intent| intent.action.is_destructive());
    let mut judgements = Judgements::new();
    for intent in &intents {
        for doc in intent.judged_docs() {
            judgements.insert(doc, intent.judgement());
        }
    }
    judgements
}

fn intents(dream: &Dream) -> Vec<Intent<'_>> {
    let mut intents = Vec::new();
    for proposal in &dream.proposals {
        let action = match &proposal.lowered {
            Some(lowered) => lowered.from,
            None => proposal.action,
        };
        intents.push(Intent {
            action,
            targets: &proposal.targets,
            rationale: &proposal.rationale,
            proposal: Some(proposal),
            stances: &proposal.stances,
        });
    }
    for dropped in dream.dropped.iter().filter(|dropped| dropped.action.is_destructive()) {
        intents.push(Intent {
            action: dropped.action,
            targets: &dropped.targets,
            rationale: &dropped.reason,
            proposal: None,
            stances: &dropped.stances,
        });
    }
    intents
}

impl<'a> Intent<'a> {
    /// All its targets, but for the doc that survives a merge, which is the first.
    fn judged_docs(&self) -> &'a [NotePath] {
        match (self.action, self.targets) {
            (Action::Merge, [_survivor, merged_away @ ..]) => merged_away,
            _ => self.targets,
        }
    }

    fn judgement(&self) -> Judgement<'a> {
        let disposition = match self.action {
            Action::Merge => Disposition::MergeInto,
            Action::Prune => Disposition::Retire,
            _ => Disposition::Revise,
        };
        let merge_target = if self.action == Action::Merge { self.targets.first() } else { None };
        Judgement {
            disposition,
            merge_target,
            rationale: self.rationale,
            proposal: self.proposal,
            stances: self.stances,
        }
    }
}
