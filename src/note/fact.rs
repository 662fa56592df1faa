//! The smallest piece of a note that can be lost, repeated or contradicted, and how two such pieces compare.
//!
//! Facts are compared by their terms and never by their text, so markup, letter case and word endings make no
//! difference. Ordinary words may be reworded. Values, numbers and negations may not.

use super::text::Span;
use super::word::Term;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Form {
    Sentence,
    /// A row of a table.
    Row,
    /// A line in a code block.
    Code,
    Heading,
    /// A description in the header.
    Label,
}

#[derive(Clone, Debug)]
pub struct Fact {
    pub span: Span,
    pub form: Form,
    /// The five lists of a [`Draft`], one after another. They share one allocation, since a large store has millions
    /// of facts.
    lists: Box<[Term]>,
    ends: ListEnds,
    /// How many of the fact's words are no terms, such as "the" and "by".
    fillers: u32,
}

/// Where each of the first four lists ends in [`Fact::lists`]. The fifth takes the rest.
#[derive(Clone, Copy, Debug)]
struct ListEnds {
    words: u32,
    values: u32,
    numbers: u32,
    negated: u32,
}

/// A fact's terms while they are being read. Its buffers serve one fact after another.
///
/// Each list is described at the method of [`Fact`] that has its name.
#[derive(Default)]
pub(super) struct Draft {
    pub words: Vec<Term>,
    pub values: Vec<Term>,
    pub numbers: Vec<Term>,
    pub negated: Vec<Term>,
    pub order: Vec<Term>,
    pub fillers: u32,
}

impl Draft {
    /// Makes a fact of what has been read, and leaves the draft empty.
    pub fn finish(&mut self, span: Span, form: Form) -> Fact {
        for set in [&mut self.words, &mut self.values] {
            set.sort_unstable();
            set.dedup();
        }
        let length = self.words.len() + self.values.len() + self.numbers.len() + self.negated.len() + self.order.len();
        let mut lists = Vec::with_capacity(length);
        let ends = ListEnds {
            words: move_list(&mut self.words, &mut lists),
            values: move_list(&mut self.values, &mut lists),
            numbers: move_list(&mut self.numbers, &mut lists),
            negated: move_list(&mut self.negated, &mut lists),
        };
        lists.append(&mut self.order);
        Fact { span, form, lists: lists.into(), ends, fillers: std::mem::take(&mut self.fillers) }
    }
}

/// Empties `list` onto the end of `lists`, and returns where it ends there.
fn move_list(list: &mut Vec<Term>, lists: &mut Vec<Term>) -> u32 {
    lists.append(list);
    lists.len() as u32
}

impl Fact {
    /// The distinct ordinary words, sorted.
    pub fn words(&self) -> &[Term] {
        &self.lists[..self.ends.words as usize]
    }

    /// What must survive exactly: code, paths, URLs and decisive words. Distinct and sorted.
    pub fn values(&self) -> &[Term] {
        &self.lists[self.ends.words as usize..self.ends.values as usize]
    }

    /// The numbers, versions and dates, in the order written.
    pub fn numbers(&self) -> &[Term] {
        &self.lists[self.ends.values as usize..self.ends.numbers as usize]
    }

    /// The first term after each negation.
    pub fn negated(&self) -> &[Term] {
        &self.lists[self.ends.numbers as usize..self.ends.negated as usize]
    }

    /// Every term, in the order written.
    fn order(&self) -> &[Term] {
        &self.lists[self.ends.negated as usize..]
    }

    /// The words, then the values, then the numbers.
    pub fn terms(&self) -> &[Term] {
        &self.lists[..self.size()]
    }

    /// How many words, values and numbers the fact has.
    pub fn size(&self) -> usize {
        self.ends.numbers as usize
    }

    /// Whether the fact is part of what its note says. Headings and descriptions only name that.
    pub fn is_body(&self) -> bool {
        !matches!(self.form, Form::Heading | Form::Label)
    }

    /// Whether `term` is among the words or the values.
    pub fn has(&self, term: &Term) -> bool {
        self.words().binary_search(term).is_ok() || self.values().binary_search(term).is_ok()
    }

    /// The share of this fact's words that `other` has too, from 0 to 1.
    pub fn share_in(&self, other: &Self) -> f32 {
        if self.words().is_empty() {
            return 1.0;
        }
        let shared = self.words().iter().filter(|term| other.has(term)).count();
        shared as f32 / self.words().len() as f32
    }

    /// Whether `other` has the same values, numbers and negations, and at least `share` of the words.
    pub fn is_said_by(&self, other: &Self, share: f32) -> bool {
        let has_the_terms = self.values().iter().all(|value| other.has(value))
            && is_subsequence(self.numbers(), other.numbers().iter())
            && self.share_in(other) >= share;
        if !has_the_terms || self.is_negated_by(other) {
            return false;
        }
        // A reworded fact may have its terms in any order, as "B is deleted by A" has those of "A deletes B".
        let allows_rewording = share < 1.0;
        (allows_rewording && self.is_reworded_in(other)) || self.keeps_order_in(other)
    }

    /// Whether the two differ in more than the order of their words.
    fn is_reworded_in(&self, other: &Self) -> bool {
        self.fillers != other.fillers || self.terms() != other.terms()
    }

    /// Whether `other` has this fact's terms in the same order. Going through `other` twice lets one clause move.
    /// Any more freedom, and "A deletes B" could pass for "B deletes A".
    fn keeps_order_in(&self, other: &Self) -> bool {
        is_subsequence(self.order(), other.order().iter().chain(other.order()))
    }

    /// Whether `other` has dropped a negation of this fact, or has added one to it.
    pub fn is_negated_by(&self, other: &Self) -> bool {
        let has_lost_all_negation = !self.negated().is_empty() && other.negated().is_empty();
        has_lost_all_negation || self.negates_a_plain_term_of(other) || other.negates_a_plain_term_of(self)
    }

    /// Whether this fact negates a term that `other` has and does not negate.
    fn negates_a_plain_term_of(&self, other: &Self) -> bool {
        self.negated().iter().any(|term| other.has(term) && !other.negated().contains(term))
    }

    /// Stricter than [`Self::is_negated_by`]: one negates a term that the other has, and the other negates nothing.
    pub fn opposes(&self, other: &Self) -> bool {
        (other.negated().is_empty() && self.negates_a_plain_term_of(other))
            || (self.negated().is_empty() && other.negates_a_plain_term_of(self))
    }

    /// This fact and the next as one, for a sentence that was split in two.
    pub fn joined(&self, next: &Self) -> Self {
        let mut draft = Draft {
            words: [self.words(), next.words()].concat(),
            values: [self.values(), next.values()].concat(),
            numbers: [self.numbers(), next.numbers()].concat(),
            negated: [self.negated(), next.negated()].concat(),
            order: [self.order(), next.order()].concat(),
            fillers: self.fillers + next.fillers,
        };
        draft.finish(self.span.start..next.span.end, self.form)
    }
}

/// Whether `sequence` holds all of `wanted` in the same order, perhaps with other terms between.
fn is_subsequence<'a>(wanted: &[Term], mut sequence: impl Iterator<Item = &'a Term>) -> bool {
    wanted.iter().all(|term| sequence.any(|found| found == term))
}
