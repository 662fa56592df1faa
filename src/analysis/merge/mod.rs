//! A merge that loses nothing: one note survives, and gains what only the others, the losers, said.
//!
//! The survivor's own text is only added to. It gains each loser's passages and header values, and then the titles and
//! hooks that it still lacks. It lacks all that the loss check would not find in it. A title or hook goes into the
//! header if there is one, where it does not break up the text.

mod keys;
mod matching;
mod passages;

use itertools::Itertools;

use super::loss::Holdings;
use crate::dream::{Base, Edit};
use crate::note::Note;
use crate::note::outline::holding;
use crate::note::statement::{Part, Reading, Statement, statements};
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
    let mut merged = Growing::of(Note::new(survivor.path.clone(), survivor.text.clone()));
    let mut gained = 0;
    for loser in losers {
        let statements = statements(loser, Reading::Prose);
        let in_body = statements.iter().filter(|one| one.is_body() || one.pointer.is_some() || one.part == Part::Hook);
        let new = in_body.filter(|one| !merged.holdings.holds(one)).map(|one| one.span.clone()).collect_vec();
        gained += count_sentences(loser, &new);
        merged.set(keys::with_keys_of(loser, passages::add(&merged.note, loser, &new)));
        for statement in statements.iter().filter(|one| !one.is_body() && one.pointer.is_none()) {
            merged.keep_label(loser, statement);
        }
    }
    for hook in hooks {
        let hook = Note::new(survivor.path.clone(), *hook);
        for sentence in statements(&hook, Reading::Prose) {
            merged.keep(&sentence, "description", hook.at(&sentence.span));
        }
    }
    Merged { text: merged.note.text, gained }
}

/// A line that points to a note is several statements, and counts once.
fn count_sentences(loser: &Note, statements: &[Span]) -> usize {
    let fact_at = |offset| holding(loser.facts(), |fact| &fact.span, offset);
    statements.iter().map(|span| fact_at(span.start).map_or(span.start, |fact| fact.span.start)).unique().count()
}

/// The survivor while it gains, and what it holds so far.
struct Growing {
    note: Note,
    holdings: Holdings,
}

impl Growing {
    fn of(note: Note) -> Self {
        Self { holdings: Holdings::of(&note), note }
    }

    fn set(&mut self, text: String) {
        if text != self.note.text {
            *self = Self::of(Note::new(self.note.path.clone(), text));
        }
    }

    /// Keeps a statement of the header or a heading of `loser`.
    fn keep_label(&mut self, loser: &Note, statement: &Statement) {
        let is_in_header = statement.span.start < loser.body_start();
        let shown = statement.shown.as_deref().filter(|_| is_in_header);
        let keyed = shown.and_then(|shown| shown.split_once(": "));
        let words = keyed.map_or(loser.at(&statement.span), |(_, value)| value);
        match statement.part {
            Part::Description => self.keep(statement, "description", words),
            // A title of one word only names its note.
            Part::Name if words == loser.path.stem() || (words.is_ascii() && !words.contains(' ')) => {}
            Part::Name | Part::Heading => self.keep(statement, "title", words),
            // It was not written in a way that a header of ours can repeat.
            Part::HeaderValue if !self.holdings.holds(statement) => self.append(shown.unwrap_or(words)),
            _ => {}
        }
    }

    /// Puts `words` in the header under `also_KEY`, or at the end if they would not be read from there.
    fn keep(&mut self, statement: &Statement, key: &str, words: &str) {
        if self.holdings.holds(statement) {
            return;
        }
        let words = text::one_line(words);
        if self.note.header().is_some() {
            let text = keys::with_also(&self.note.text, key, std::slice::from_ref(&words));
            let grown = Self::of(Note::new(self.note.path.clone(), text));
            if grown.holdings.holds(statement) {
                *self = grown;
                return;
            }
        }
        self.append(&words);
    }

    fn append(&mut self, words: &str) {
        self.set(text::append_paragraph(&self.note.text, &format!("{words}\n")));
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
