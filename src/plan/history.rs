//! What earlier decisions did to links, so that our own updates never outdate a proposal.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Plan;
use crate::dream::Forwarding;
use crate::note::Hash;
use crate::notebook::ledger::Ledger;

#[derive(Clone, Debug, Default)]
pub struct History {
    /// Oldest first.
    pub forwardings: Vec<Forwarding>,
    /// For a text, the texts that differ from it only by a link that we updated.
    relinked: FxHashMap<Hash, Vec<Hash>>,
}

impl History {
    pub fn of(ledger: &Ledger) -> Self {
        let mut history = Self::default();
        history.forwardings.extend(ledger.standing().flat_map(|(_, entry)| &entry.forwardings).cloned());
        let derived = ledger.entries.iter().flat_map(|entry| &entry.files).filter(|file| file.derived);
        derived.for_each(|file| history.relink(file.before, file.after));
        history
    }

    /// Takes in a plan that comes earlier in the same transaction.
    pub fn add(&mut self, plan: &Plan) {
        self.forwardings.extend(plan.forwardings.iter().cloned());
        for change in plan.changes.iter().filter(|change| change.derived) {
            self.relink(change.before.as_ref().map(|note| note.hash()), change.after.as_ref().map(|note| note.hash()));
        }
    }

    fn relink(&mut self, before: Option<Hash>, after: Option<Hash>) {
        if let Some((before, after)) = before.zip(after) {
            self.relinked.entry(before).or_default().push(after);
            self.relinked.entry(after).or_default().push(before);
        }
    }

    pub fn is_same_but_for_links(&self, judged: Hash, live: Hash) -> bool {
        let mut seen = FxHashSet::from_iter([judged]);
        let mut next = vec![judged];
        while let Some(hash) = next.pop() {
            next.extend(self.relinked.get(&hash).into_iter().flatten().filter(|other| seen.insert(**other)));
        }
        seen.contains(&live)
    }
}
