//! Which rows the typed filter leaves in the list.
//!
//! A row stays only if it matches every typed word, in any case. A word matches if it starts a word of the row's text,
//! or starts the row's id, or is `rule:` and the full name of the row's rule.

use itertools::Itertools;

use crate::dream::Proposal;
use crate::inbox::changes::Unseen;
use crate::notebook::ledger::Entry;
use crate::review::{LoadedStore, changes, headline};

/// A shorter word would match ids by chance.
const SHORTEST_ID_PREFIX: usize = 4;
const RULE_PREFIX: &str = "rule:";

pub struct Filter {
    /// In lower case.
    words: Vec<String>,
}

/// What to type to list the proposals that do the same as this one, for the same reason.
pub fn for_alike(proposal: &Proposal) -> String {
    format!("{RULE_PREFIX}{} {}", proposal.origin, proposal.action)
}

impl Filter {
    pub fn parse(typed: &str) -> Self {
        Self { words: typed.split_whitespace().map(str::to_lowercase).collect() }
    }

    pub fn keeps_proposal(&self, loaded: &LoadedStore, proposal: &Proposal) -> bool {
        self.words.is_empty() || self.keeps(&Searchable::of_proposal(loaded, proposal))
    }

    pub fn keeps_entry(&self, loaded: &LoadedStore, entry: &Entry) -> bool {
        self.words.is_empty() || self.keeps(&Searchable::of_entry(loaded, entry))
    }

    pub fn keeps_change(&self, loaded: &LoadedStore, unseen: &Unseen) -> bool {
        self.words.is_empty() || self.keeps(&Searchable::of_change(loaded, unseen))
    }

    fn keeps(&self, row: &Searchable) -> bool {
        self.words.iter().all(|word| row.matches(word))
    }
}

/// The parts of a row that a filter looks at.
struct Searchable<'a> {
    id: &'a str,
    rule: String,
    /// In lower case.
    text: String,
}

impl<'a> Searchable<'a> {
    fn of_proposal(loaded: &LoadedStore, proposal: &'a Proposal) -> Self {
        let Proposal { action, confidence, label, rationale, .. } = proposal;
        let store = &loaded.open.store.name;
        let targets = proposal.targets.iter().join(" ");
        let evidence = proposal.evidence.iter().map(|evidence| &evidence.text).join(" ");
        let rule = proposal.origin.to_string();
        let headline = headline(&rule, *action, label);
        let text = format!("{action} {confidence} {store} {headline} {label} {targets} {rationale} {evidence}");
        Self { id: &proposal.id, rule, text: text.to_lowercase() }
    }

    fn of_entry(loaded: &LoadedStore, entry: &'a Entry) -> Self {
        let Entry { decision, label, rationale, .. } = entry;
        let verb = entry.verb();
        let action = entry.action.unwrap_or_default();
        let store = &loaded.open.store.name;
        let targets = entry.targets.iter().join(" ");
        let note = entry.note.as_deref().unwrap_or_default();
        let text = format!("{decision} {verb} {action} {store} {label} {targets} {rationale} {note}");
        Self { id: &entry.proposal_id, rule: entry.rule.clone(), text: text.to_lowercase() }
    }

    fn of_change(loaded: &LoadedStore, unseen: &Unseen) -> Self {
        let text = format!("{} {} {}", changes::verb(unseen.change.op()), loaded.open.store.name, unseen.path());
        Self { id: "", rule: String::new(), text: text.to_lowercase() }
    }

    fn matches(&self, word: &str) -> bool {
        if let Some(rule) = word.strip_prefix(RULE_PREFIX) {
            return rule == self.rule;
        }
        let starts_the_id = word.len() >= SHORTEST_ID_PREFIX && self.id.starts_with(word);
        starts_the_id || starts_a_word_of(&self.text, word)
    }
}

/// A word such as `.md`, or one in a script without spaces, may stand anywhere in the text.
fn starts_a_word_of(text: &str, word: &str) -> bool {
    if !word.starts_with(is_word_character) {
        return text.contains(word);
    }
    text.match_indices(word).any(|(start, _)| !text[..start].ends_with(is_word_character))
}

fn is_word_character(c: char) -> bool {
    c.is_ascii_alphanumeric()
}
