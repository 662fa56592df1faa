//! A merge that loses nothing: one note survives, and gains what only the others, the losers, said.
//!
//! The survivor's own text is only added to. It gains each loser's passages and header values, and then the titles and
//! hooks that it still lacks. It lacks all that it does not have in the same words. A title or hook goes into the
//! header if there is one, where it does not break up the text.

mod keys;
mod matching;
mod passages;

use super::contrast::{self, Wording};
use crate::dream::{Base, Edit};
use crate::note::Note;
use crate::note::text::{self, Span};
pub use matching::matching_passages;

#[derive(Debug)]
pub struct Merged {
    /// The survivor's new text.
    pub text: String,
    /// How many facts the survivor gains.
    pub gained: usize,
}

/// Merges `losers` into `survivor`. `hooks` are what an index says of the losers.
pub fn draft(survivor: &Note, losers: &[&Note], hooks: &[&str]) -> Merged {
    let mut merged = Note::new(survivor.path.clone(), survivor.text.clone());
    let mut gained = 0;
    for loser in losers {
        let new_facts = facts_only_in(loser, &merged);
        gained += new_facts.len();
        let text = passages::add(&merged, loser, &new_facts);
        let said = Wording::of(&text);
        let text = keys::with_keys_of(loser, text, |label| said.holds(&Wording::of(label)));
        merged = Note::new(survivor.path.clone(), text);
    }

    let headings = losers.iter().flat_map(|loser| &loser.outline().headings);
    let titles = headings.map(|heading| ("title", heading.title.as_str()));
    let mut said = Wording::of(&merged.text);
    for (key, label) in titles.chain(hooks.iter().map(|hook| ("description", *hook))) {
        if !said.holds(&Wording::of(label)) {
            merged = Note::new(survivor.path.clone(), with_label(&merged, key, label));
            said = Wording::of(&merged.text);
        }
    }
    Merged { text: merged.text, gained }
}

fn with_label(merged: &Note, key: &str, label: &str) -> String {
    let label = text::one_line(label);
    if merged.header().is_some() {
        keys::with_also(&merged.text, key, &[label])
    } else {
        text::append_paragraph(&merged.text, &format!("{label}\n"))
    }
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
    let said = contrast::wordings([survivor]);
    let body = loser.facts().iter().filter(|fact| fact.is_body());
    body.filter(|fact| !said.contains(&Wording::of_fact(loser, fact))).map(|fact| fact.span.clone()).collect()
}
