//! Which rows the typed filter leaves in the list.

use itertools::Itertools;

use crate::dream::Proposal;
use crate::notebook::ledger::Entry;
use crate::review::LoadedStore;

/// A shorter word would match ids by chance.
const SHORTEST_ID: usize = 4;
/// Starts a word that names a rule in full.
const RULE: &str = "rule:";

/// Each word must start a word of the row, or its id.
pub struct Filter(Vec<String>);

/// The filter for proposals that do the same, for the same reason.
pub fn alike(proposal: &Proposal) -> String {
    format!("{RULE}{} {}", proposal.origin, proposal.action)
}

impl Filter {
    pub fn of(typed: &str) -> Self {
        Self(typed.split_whitespace().map(str::to_lowercase).collect())
    }

    pub fn takes(&self, loaded: &LoadedStore, proposal: &Proposal) -> bool {
        let Proposal { id, origin, action, confidence, label, targets, rationale, evidence, .. } = proposal;
        self.finds(id, &origin.to_string(), || {
            let (targets, evidence) = (targets.iter().join(" "), evidence.iter().map(|one| &one.text).join(" "));
            format!("{action} {confidence} {} {label} {targets} {rationale} {evidence}", loaded.open.store.name)
        })
    }

    pub fn takes_entry(&self, loaded: &LoadedStore, entry: &Entry) -> bool {
        let Entry { proposal_id, rule, decision, action, label, targets, rationale, note, .. } = entry;
        self.finds(proposal_id, rule, || {
            let (action, targets, note) =
                (action.unwrap_or_default(), targets.iter().join(" "), note.as_deref().unwrap_or_default());
            format!("{decision} {action} {} {label} {targets} {rationale} {note}", loaded.open.store.name)
        })
    }

    fn finds(&self, id: &str, rule: &str, text: impl Fn() -> String) -> bool {
        let text = if self.0.is_empty() { String::new() } else { text().to_lowercase() };
        let starts_a_word = |word: &str| {
            let is_inside = |at: usize| text[..at].ends_with(|c: char| c.is_ascii_alphanumeric());
            let is_bare = word.starts_with(|c: char| c.is_ascii_alphanumeric());
            text.match_indices(word).any(|(at, _)| !(is_bare && is_inside(at)))
        };
        self.0.iter().all(|word| match word.strip_prefix(RULE) {
            Some(wanted) => wanted == rule,
            None => (word.len() >= SHORTEST_ID && id.starts_with(word)) || starts_a_word(word),
        })
    }
}
