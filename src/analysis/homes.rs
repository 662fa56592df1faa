//! Looking for a fact in a set of notes. A fact of theirs that says the same is its home.
//!
//! A fact is compared only with those that share one of its rarest terms, and with a bounded number of them. So a home
//! can be missed, and the fact then counts as new or lost, but a home that is found has been compared in full.

use std::sync::OnceLock;

use itertools::Itertools;
use rustc_hash::FxHashSet;

use crate::note::fact::Fact;
use crate::note::word::Term;
use crate::note::{Note, NotePath};

/// The share of a fact's words that a plain repeat of it keeps.
pub const WORD_FOR_WORD: f32 = 1.0;
/// How many of a fact's rarest terms lead to candidates. Rewording may have dropped any one of them.
const RAREST_TERMS: usize = 3;
/// How many facts are tried for one term, to bound the work when even the rarest term is everywhere.
const MOST_FACTS_BY_TERM: usize = 500;
/// A title or hook with fewer terms than this only points at facts, and states none itself.
const SMALLEST_LABEL: usize = 4;

/// Notes in which a fact may live on.
pub struct Homes<'a> {
    /// In the order of the notes, and of the text within each.
    facts: Vec<(&'a Note, &'a Fact)>,
    /// Each term with the place in `facts` of one that has it, sorted.
    places_by_term: OnceLock<Vec<(Term, u32)>>,
}

impl<'a> Homes<'a> {
    pub fn of(notes: impl IntoIterator<Item = &'a Note>) -> Self {
        let facts = notes.into_iter().flat_map(|note| note.facts().iter().map(move |fact| (note, fact)));
        Self { facts: facts.collect(), places_by_term: OnceLock::new() }
    }

    pub fn facts(&self) -> impl Iterator<Item = (&'a Note, &'a Fact)> {
        self.facts.iter().copied()
    }

    /// A quick test that most facts fail: whether all of its words are here at all.
    pub fn may_hold(&self, fact: &Fact) -> bool {
        fact.words().iter().all(|word| self.has_term(word))
    }

    /// The facts that could be about the same thing as `fact`.
    pub fn candidates(&self, fact: &Fact) -> impl Iterator<Item = (&'a Note, &'a Fact)> {
        let mut met = FxHashSet::default();
        self.places_near(fact).filter(move |place| met.insert(*place)).map(|place| self.facts[place])
    }

    /// Where `fact` is said with at least `share` of its words, in one sentence or in two that follow each other.
    pub fn find(&self, fact: &Fact, share: f32) -> Option<(&'a Note, &'a Fact)> {
        if share >= WORD_FOR_WORD && !self.may_hold(fact) {
            return None;
        }
        let place = self.place_of_one_saying(fact, share).or_else(|| self.place_of_two_saying(fact, share))?;
        Some(self.facts[place])
    }

    /// Whether the hook of an index line says nothing that these notes do not.
    pub fn cover_hook(&self, hook: &str) -> bool {
        let hook = Note::new(NotePath::known("hook.md"), hook);
        let terms = hook.facts().iter().flat_map(Fact::terms).copied().collect_vec();
        self.cover_terms(&terms)
    }

    /// Whether a title or description says nothing that these notes do not. All its values and numbers must be here.
    pub fn cover_label(&self, label: &Fact) -> bool {
        let mut exact_terms = label.values().iter().chain(label.numbers());
        exact_terms.all(|term| self.has_term(term)) && self.cover_terms(label.words())
    }

    /// A label sums up in words of its own, so it is enough that half of its terms are here.
    fn cover_terms(&self, label: &[Term]) -> bool {
        if label.len() < SMALLEST_LABEL {
            return true;
        }
        let present = label.iter().filter(|term| self.has_term(term)).count();
        present >= label.len().div_ceil(2)
    }

    fn place_of_one_saying(&self, fact: &Fact, share: f32) -> Option<usize> {
        self.places_near(fact).find(|place| {
            let (_, home) = self.facts[*place];
            fact.is_said_by(home, share)
        })
    }

    /// The place of the first of two facts that say `fact` between them.
    fn place_of_two_saying(&self, fact: &Fact, share: f32) -> Option<usize> {
        for place in self.places_near(fact) {
            if self.is_said_by_two_from(place, fact, share) {
                return Some(place);
            }
            if place > 0 && self.is_said_by_two_from(place - 1, fact, share) {
                return Some(place - 1);
            }
        }
        None
    }

    /// Whether `fact` has been split into the fact at `place` and the next one.
    fn is_said_by_two_from(&self, place: usize, fact: &Fact, share: f32) -> bool {
        let Some([(note, first), (next_note, second)]) = self.facts.get(place..place + 2) else { return false };
        if note.path != next_note.path {
            return false;
        }
        // A sentence that has all the words, and yet does not say the fact, contradicts it. Joining it to its
        // neighbour could hide that.
        let one_has_all_words = fact.share_in(first).max(fact.share_in(second)) >= WORD_FOR_WORD;
        !one_has_all_words && fact.is_said_by(&first.joined(second), share)
    }

    /// The places of the facts that share one of `fact`'s rarest terms. A place may come more than once.
    fn places_near(&self, fact: &Fact) -> impl Iterator<Item = usize> {
        let lists = fact.terms().iter().map(|term| self.places_of(term)).filter(|places| !places.is_empty());
        let shortest_lists = lists.k_smallest_by_key(RAREST_TERMS, |places| places.len());
        shortest_lists.flatten().map(|(_, place)| *place as usize)
    }

    fn has_term(&self, term: &Term) -> bool {
        self.places_by_term().binary_search_by_key(term, |(found, _)| *found).is_ok()
    }

    fn places_of(&self, term: &Term) -> &[(Term, u32)] {
        let all = self.places_by_term();
        let from_term_on = &all[all.partition_point(|(found, _)| found < term)..];
        // The run is nearly always short, so stepping through it beats a second search.
        let run = from_term_on.iter().take(MOST_FACTS_BY_TERM).take_while(|(found, _)| found == term).count();
        &from_term_on[..run]
    }

    fn places_by_term(&self) -> &[(Term, u32)] {
        self.places_by_term.get_or_init(|| {
            let facts = self.facts.iter().zip(0..);
            let terms = facts.flat_map(|((_, fact), place)| fact.terms().iter().map(move |term| (*term, place)));
            let mut places_by_term = terms.collect_vec();
            places_by_term.sort_unstable();
            places_by_term
        })
    }
}
