//! Which waiting proposals a new dream takes over as they are.
//!
//! Most are simply found again, under the same id. One is carried over if this pass could not have found it, or if
//! the reviewer has amended it, since their work must not vanish with the old dream.

use anyhow::Result;

use crate::dream::{Origin, Proposal};
use crate::inbox::waiting::Waiting;
use crate::interop;
use crate::plan::{self, History};
use crate::rules::{Draft, Pass};
use crate::vet::holds_secret;
use crate::workspace::OpenStore;

pub fn carried(open: &OpenStore, pass: &Pass, waiting: &[Waiting], drafts: &[Draft]) -> Result<Vec<Proposal>> {
    let carrier =
        Carrier { open, pass, drafts, history: History::of(&open.ledger), is_shelf_shared: open.shelf()?.shared };
    let mut carried = Vec::new();
    for old in waiting.iter().filter(|waiting| carrier.carries(waiting)).map(Waiting::proposal) {
        if let Some(id) = interop::protocol(open).id_for(open, old) {
            carried.push(Proposal { id, ..old.clone() });
        }
    }
    Ok(carried)
}

struct Carrier<'a> {
    open: &'a OpenStore,
    pass: &'a Pass<'a>,
    drafts: &'a [Draft],
    history: History,
    /// The other tool reads only the newest dream, so all that waits has to be in it.
    is_shelf_shared: bool,
}

impl Carrier<'_> {
    fn carries(&self, waiting: &Waiting) -> bool {
        let old = waiting.proposal();
        let is_ours_to_carry = (waiting.dream.is_ours() || self.is_shelf_shared) && !waiting.is_hand_edit();
        if !is_ours_to_carry || waiting.is_handed_in() {
            return false;
        }
        let is_needed = if waiting.amendment.is_empty() {
            self.is_beyond_reach(old) && self.still_applies(old)
        } else {
            // One that is made anew under the same id takes the amendment with it.
            self.still_applies(old) || !self.is_made_anew(old)
        };
        is_needed && !holds_secret(old)
    }

    /// Whether this pass had no way to find `old` again.
    fn is_beyond_reach(&self, old: &Proposal) -> bool {
        let rule_did_not_run = match &old.origin {
            Origin::Rule(name) => !self.pass.options.asks_for_rule(name),
            Origin::Tidy | Origin::Drift => !self.pass.options.asks_for_all_rules(),
            _ => false,
        };
        self.is_shelf_shared
            || rule_did_not_run
            || !self.pass.focus.has_any(&old.targets)
            || (old.lasting && !self.has_replacement(old))
    }

    /// Whether a new draft is about the same fault. An offline draft never replaces what a model wrote.
    fn has_replacement(&self, old: &Proposal) -> bool {
        self.drafts.iter().map(|draft| &draft.proposal).any(|new| {
            new.origin == old.origin
                && new.targets.iter().any(|path| old.targets.contains(path))
                && (new.author.is_some() || old.author.is_none())
        })
    }

    fn is_made_anew(&self, old: &Proposal) -> bool {
        old.members.iter().all(|member| self.drafts.iter().any(|draft| draft.proposal.id == member.key))
    }

    fn still_applies(&self, old: &Proposal) -> bool {
        plan::plan(self.open, self.pass.live, &self.history, &old.into()).is_ok()
    }
}
