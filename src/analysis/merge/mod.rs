//! A merge that loses nothing: one note survives, and gains what only the others, the losers, said.
//!
//! The survivor's own text is only added to. It gains, in this order: each loser's new passages and header values,
//! and then the titles, descriptions and hooks that say something which it still lacks.

mod matching;
mod passages;

use itertools::Itertools;

use super::homes::{Homes, WORD_FOR_WORD};
use crate::dream::{Base, Edit};
use crate::note::Note;
use crate::note::fact::Fact;
use crate::note::header::{Header, with_field};
use crate::note::text::{self, Span};
pub use matching::matching_passages;

/// Keys that describe one file rather than its subject, so they do not carry over.
const OWN_KEYS: [&str; 19] = [
    "name",
    "title",
    "description",
    "summary",
    "read_when",
    "type",
    "metadata",
    "node_type",
    "originsessionid",
    "id",
    "status",
    "date",
    "modified",
    "created",
    "created_at",
    "updated",
    "last_updated",
    "supersedes",
    "superseded_by",
];

#[derive(Debug)]
pub struct Merged {
    /// The survivor's new text.
    pub text: String,
    /// How many facts the survivor gains.
    pub gained: usize,
}

/// Words that name what a loser says.
struct Label<'a> {
    text: &'a str,
    /// The heading or description that it is. `None` for words from outside the loser, such as an index hook.
    fact: Option<&'a Fact>,
}

/// Merges `losers` into `survivor`. `labels` are further words about the losers, such as their hooks in an index.
pub fn draft(survivor: &Note, losers: &[&Note], labels: &[&str]) -> Merged {
    let mut merged = Note::new(survivor.path.clone(), survivor.text.clone());
    let mut gained = 0;
    for loser in losers {
        let new_facts = facts_only_in(loser, &merged);
        gained += new_facts.len();
        let text = passages::add(&merged, loser, &new_facts);
        merged = Note::new(survivor.path.clone(), with_header_values_of(loser, text));
    }

    let from_losers = losers.iter().flat_map(|loser| labels_of(loser));
    let from_outside = labels.iter().map(|text| Label { text, fact: None });
    let mut remaining = from_losers.chain(from_outside);
    while let Some(label) = next_uncovered(&mut remaining, &merged) {
        let paragraph = format!("{}\n", text::one_line(label.text));
        merged = Note::new(survivor.path.clone(), text::append_paragraph(&merged.text, &paragraph));
    }
    Merged { text: merged.text, gained }
}

/// The edits that make `text` the survivor's and delete the losers, provided that none of them has changed since.
pub fn edits(survivor: &Note, losers: &[&Note], text: String) -> Vec<Edit> {
    let mut edits = vec![Edit::expect(survivor)];
    if text != survivor.text {
        edits.push(Edit::Rewrite { path: survivor.path.clone(), base: Base::Known(survivor.hash()), text });
    }
    edits.extend(losers.iter().map(|loser| Edit::delete(loser, Some(&survivor.path))));
    edits
}

/// Where the body of `loser` says something that `survivor` does not say word for word.
fn facts_only_in(loser: &Note, survivor: &Note) -> Vec<Span> {
    let homes = Homes::of([survivor]);
    let body = loser.facts().iter().filter(|fact| fact.is_body());
    body.filter(|fact| homes.find(fact, WORD_FOR_WORD).is_none()).map(|fact| fact.span.clone()).collect_vec()
}

/// `text` with the plain header values that only `loser` has. A text with no header gains none.
fn with_header_values_of(loser: &Note, mut text: String) -> String {
    let Some(header) = loser.header() else { return text };
    for field in &header.fields {
        if OWN_KEYS.contains(&field.key.as_str()) || !is_plain_value(&field.value) {
            continue;
        }
        let lacks_key = Header::parse(&text).is_some_and(|header| header.field(&field.key).is_none());
        if lacks_key {
            text = with_field(&text, &field.key, &field.value, field.placement());
        }
    }
    text
}

/// Whether a header value is there, and is neither a list nor a map.
fn is_plain_value(value: &str) -> bool {
    !value.is_empty() && !value.starts_with(['[', '{', '-'])
}

/// The headings and descriptions of `loser`, without their markdown and YAML marks.
fn labels_of(loser: &Note) -> impl Iterator<Item = Label<'_>> {
    loser.facts().iter().filter(|fact| !fact.is_body()).map(|fact| {
        let text = loser.at(&fact.span).trim().trim_matches(['#', '"', '\'', '>', '|', ' ']);
        Label { text, fact: Some(fact) }
    })
}

/// Takes from `labels` up to the first that says something which `merged` does not.
fn next_uncovered<'a>(labels: &mut impl Iterator<Item = Label<'a>>, merged: &Note) -> Option<Label<'a>> {
    let homes = Homes::of([merged]);
    labels.find(|label| match label.fact {
        Some(fact) => !homes.cover_label(fact),
        None => !homes.cover_hook(label.text),
    })
}
