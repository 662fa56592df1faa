//! The smallest piece of a note that can be lost, repeated or contradicted.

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
    /// The lists of a [`Draft`], one after another. A large store has millions of facts.
    terms: Box<[Term]>,
    ends: [u32; 4],
    /// How many of its words are no terms, such as "the" and "by".
    fillers: u32,
}

/// A fact's terms while they are being read. Its buffers serve one fact after another.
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
    /// Leaves the draft empty.
    pub fn finish(&mut self, span: Span, form: Form) -> Fact {
        for set in [&mut self.words, &mut self.values] {
            set.sort_unstable();
            set.dedup();
        }
        let lists = [&mut self.words, &mut self.values, &mut self.numbers, &mut self.negated, &mut self.order];
        let mut terms = Vec::with_capacity(lists.iter().map(|list| list.len()).sum());
        let [ends @ .., _] = lists.map(|list| {
            terms.append(list);
            terms.len() as u32
        });
        Fact { span, form, terms: terms.into(), ends, fillers: std::mem::take(&mut self.fillers) }
    }
}

impl Fact {
    /// Its ordinary words, sorted.
    pub fn words(&self) -> &[Term] {
        &self.terms[..self.ends[0] as usize]
    }

    /// What must survive exactly: code, paths, URLs and decisive words. Sorted.
    pub fn values(&self) -> &[Term] {
        &self.terms[self.ends[0] as usize..self.ends[1] as usize]
    }

    /// In the order written.
    pub fn numbers(&self) -> &[Term] {
        &self.terms[self.ends[1] as usize..self.ends[2] as usize]
    }

    /// The first word after each negation.
    pub fn negated(&self) -> &[Term] {
        &self.terms[self.ends[2] as usize..self.ends[3] as usize]
    }

    /// Its terms as written.
    fn order(&self) -> &[Term] {
        &self.terms[self.ends[3] as usize..]
    }

    /// Its words, values and numbers.
    pub fn terms(&self) -> &[Term] {
        &self.terms[..self.size()]
    }

    pub fn size(&self) -> usize {
        self.ends[2] as usize
    }

    /// Headings and descriptions only name what a note says.
    pub fn is_body(&self) -> bool {
        !matches!(self.form, Form::Heading | Form::Label)
    }

    pub fn has(&self, term: &Term) -> bool {
        self.words().binary_search(term).is_ok() || self.values().binary_search(term).is_ok()
    }

    /// The share of this fact's words that `other` has too.
    pub fn share_in(&self, other: &Self) -> f32 {
        if self.words().is_empty() {
            return 1.0;
        }
        self.words().iter().filter(|term| other.has(term)).count() as f32 / self.words().len() as f32
    }

    /// Whether `other` has the same values, numbers and negations, and at least `share` of the words.
    pub fn is_said_by(&self, other: &Self, share: f32) -> bool {
        let mut numbers = other.numbers().iter();
        self.values().iter().all(|value| other.has(value))
            && self.numbers().iter().all(|number| numbers.any(|found| found == number))
            && self.share_in(other) >= share
            && !self.is_negated_by(other)
            && ((share < 1.0 && self.is_reworded_in(other)) || self.keeps_order_in(other))
    }

    /// Other words may come in another order, as in "B is deleted by A".
    fn is_reworded_in(&self, other: &Self) -> bool {
        self.fillers != other.fillers || self.terms() != other.terms()
    }

    /// One clause may have moved. Any more, and "A deletes B" could pass for "B deletes A".
    fn keeps_order_in(&self, other: &Self) -> bool {
        let mut twice = other.order().iter().chain(other.order());
        self.order().iter().all(|term| twice.any(|found| found == term))
    }

    /// Whether a word that one of them negates stands plain in the other.
    pub fn is_negated_by(&self, other: &Self) -> bool {
        let dropped = self
            .negated()
            .iter()
            .any(|term| !other.negated().contains(term) && (other.has(term) || other.negated().is_empty()));
        dropped || other.negated().iter().any(|term| self.has(term) && !self.negated().contains(term))
    }

    /// Stricter than `is_negated_by`: one negates a word that the other has, and the other negates nothing.
    pub fn opposes(&self, other: &Self) -> bool {
        let negates =
            |one: &Self, other: &Self| other.negated().is_empty() && one.negated().iter().any(|term| other.has(term));
        negates(self, other) || negates(other, self)
    }

    /// This fact and the next as one, for a sentence that was split in two.
    pub fn joined(&self, next: &Self) -> Self {
        let both = |list: fn(&Self) -> &[Term]| [list(self), list(next)].concat();
        let [words, values, numbers, negated, order] =
            [Self::words, Self::values, Self::numbers, Self::negated, Self::order].map(both);
        let fillers = self.fillers + next.fillers;
        Draft { words, values, numbers, negated, order, fillers }.finish(self.span.start..next.span.end, self.form)
    }
}
