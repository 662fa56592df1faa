//! What earlier decisions did to links.
//!
//! Accepting one proposal updates links in notes that other proposals are about. Planning allows for those updates, so
//! that they never outdate a proposal.

use rustc_hash::{FxHashMap, FxHashSet};

use super::outcome::Plan;
use crate::dream::Forwarding;
use crate::note::Hash;
use crate::notebook::ledger::Ledger;

#[derive(Clone, Debug, Default)]
pub struct History {
    /// The forwardings of the decisions that still stand, oldest first.
    pub forwardings: Vec<Forwarding>,
    /// For a text, the texts that differ from it only by a link that we updated.
    relinked: FxHashMap<Hash, Vec<Hash>>,
}

impl History {
    pub fn of(ledger: &Ledger) -> Self {
        let mut history = Self::default();
        for (_, entry) in ledger.standing() {
            history.forwardings.extend_from_slice(&entry.forwardings);
        }
        for file in ledger.entries.iter().flat_map(|entry| &entry.files) {
            if file.derived
                && let Some(before) = file.before
                && let Some(after) = file.after
            {
                history.record_relink(before, after);
            }
        }
        history
    }

    /// Takes in a plan that comes earlier in the same transaction.
    pub fn add(&mut self, plan: &Plan) {
        self.forwardings.extend_from_slice(&plan.forwardings);
        for change in &plan.changes {
            if change.derived
                && let Some(before) = &change.before
                && let Some(after) = &change.after
            {
                self.record_relink(before.hash(), after.hash());
            }
        }
    }

    fn record_relink(&mut self, before: Hash, after: Hash) {
        self.relinked.entry(before).or_default().push(after);
        self.relinked.entry(after).or_default().push(before);
    }

    /// Whether our own updates of links, in any number, are all that lies between two texts.
    pub fn is_same_but_for_links(&self, judged: Hash, live: Hash) -> bool {
        let mut seen = FxHashSet::from_iter([judged]);
        let mut to_visit = vec![judged];
        while let Some(hash) = to_visit.pop() {
            if hash == live {
                return true;
            }
            let Some(neighbours) = self.relinked.get(&hash) else { continue };
            for &neighbour in neighbours {
                if seen.insert(neighbour) {
                    to_visit.push(neighbour);
                }
            }
        }
        false
    }
}
