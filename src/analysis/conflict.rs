//! Two passages that say the same thing but for one detail.
//!
//! Two passages are compared only if both are statements and most of their words are the same. A difference is then a
//! swap, where each has a term that the other lacks, or a negation. One that only says more contradicts nothing.

use std::cell::LazyCell;

use itertools::Itertools;

use super::homes::{Homes, WORD_FOR_WORD};
use super::series;
use crate::note::fact::{Fact, Form};
use crate::note::word::{self, Term};
use crate::note::{Note, date};
use crate::words::statements::{CHOICE, COUNTER_EXAMPLES, SEE_ELSEWHERE};

/// Any two sentences may share one word or value by chance.
const FEWEST_SHARED_TERMS: usize = 2;
/// One swapped plain word is a weak sign, so more of the rest must be the same.
const FEWEST_SHARED_AROUND_A_WORD: usize = 3;
/// Two passages that share less of their words than this are different statements.
const SAME_STATEMENT: Share = Share { parts: 2, out_of: 3 };
/// Two passages that share this much of their words, and name other things, follow one template.
const SAME_TEMPLATE: Share = Share { parts: 3, out_of: 4 };
/// A passage with fewer terms says too little for its wording to be a sign of anything.
const SHORTEST_WORD_FOR_WORD: usize = 4;
/// A link still opens its sentence after this many bytes, which leaves room for the `**` of bold text.
const OPENING_MARKUP: usize = 2;

/// What two passages differ in. The surest contradiction comes first, and callers compare by that order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, strum::Display)]
pub enum Difference {
    #[strum(to_string = "a negation")]
    Negation,
    #[strum(to_string = "a number")]
    Number,
    #[strum(to_string = "a value")]
    Value,
    /// The word may be a value, or only another word for the same thing.
    #[strum(to_string = "one word")]
    Word,
    /// Some other small change, which may be harmless or may turn the sentence round.
    #[strum(to_string = "the wording of one sentence")]
    Wording,
    /// They share a form and have different subjects or dates, so both can be true.
    #[strum(to_string = "their subject")]
    Subject,
}

/// A fact, with the note in which it stands.
#[derive(Clone, Copy, Debug)]
pub struct Passage<'a> {
    pub note: &'a Note,
    pub fact: &'a Fact,
}

/// Two passages that are the same statement but for their `difference`.
#[derive(Clone, Copy, Debug)]
pub struct Clash<'a> {
    pub a: Passage<'a>,
    pub b: Passage<'a>,
    pub difference: Difference,
}

impl<'a> Clash<'a> {
    /// For two passages that are known to be nearly the same, whatever their words mean.
    pub fn of_variants(a: Passage<'a>, b: Passage<'a>) -> Self {
        let comparison = Comparison::of(a, b, Overlap::of(a.fact, b.fact));
        let has_other_numbers = Swap::between(a.fact.numbers(), b.fact.numbers()).is_some();
        let are_records = has_other_numbers && comparison.are_of_different_times();
        let have_own_subjects = !CHOICE.is_match(a.text()) && comparison.each_names_its_own_subject();
        let difference = if are_records || have_own_subjects { Difference::Subject } else { Difference::Wording };
        Self { a, b, difference }
    }

    /// Whether the two are long enough to mean something, and have the same plain words but for one.
    pub fn is_word_for_word(&self) -> bool {
        let words_of_a = self.a.fact.words();
        let words_of_b = self.b.fact.words();
        let shared = word::shared(words_of_a, words_of_b);
        let unshared = (words_of_a.len() - shared) + (words_of_b.len() - shared);
        self.a.fact.size() >= SHORTEST_WORD_FOR_WORD && unshared <= 1
    }
}

impl<'a> Passage<'a> {
    pub fn text(&self) -> &'a str {
        self.note.at(&self.fact.span)
    }

    /// Whether it claims something. Signposts, lead-ins, questions, comments and counter-examples do not.
    fn is_statement(&self) -> bool {
        self.fact.form == Form::Sentence
            && !self.is_signpost()
            && !self.is_lead_in_or_question()
            && !self.note.outline().in_comment(self.fact.span.start)
            && !self.is_counter_example()
    }

    /// Whether it only sends the reader elsewhere.
    pub fn is_signpost(&self) -> bool {
        let first_link = self.note.links_in(&self.fact.span).first();
        let opens_with_link = first_link.is_some_and(|link| link.whole.start <= self.fact.span.start + OPENING_MARKUP);
        opens_with_link || self.text().starts_with(SEE_ELSEWHERE)
    }

    fn is_lead_in_or_question(&self) -> bool {
        self.text().trim_end_matches('*').ends_with([':', '?'])
    }

    fn is_counter_example(&self) -> bool {
        let mut sections = self.note.outline().above(self.fact.span.start).filter(|heading| heading.level > 1);
        sections.any(|heading| COUNTER_EXAMPLES.is_match(&heading.title))
    }

    /// The terms of what the passage stands under: its headings, and its note's title and path.
    fn subject(&self) -> Vec<Term> {
        let headings = self.note.outline().above(self.fact.span.start).map(|heading| heading.title.as_str());
        word::terms(&headings.chain([self.note.title(), self.note.path.as_str()]).join(" "))
    }
}

/// The passages of one note that the other says differently and nowhere alike, surest first.
pub fn between<'a>(in_a: &Homes<'a>, in_b: &Homes<'a>) -> Vec<Clash<'a>> {
    let mut clashes = Vec::new();
    for (note, fact) in in_a.facts() {
        if fact.form != Form::Sentence || in_b.find(fact, WORD_FOR_WORD).is_some() {
            continue;
        }
        let passage = Passage { note, fact };
        let surest = in_b
            .candidates(fact)
            .filter_map(|(note, fact)| compare(passage, Passage { note, fact }))
            .filter(|clash| in_a.find(clash.b.fact, WORD_FOR_WORD).is_none())
            .min_by_key(|clash| clash.difference);
        clashes.extend(surest);
    }
    clashes.sort_by_key(|clash| clash.difference);
    clashes
}

/// How two passages differ, if they are otherwise the same statement.
pub fn compare<'a>(a: Passage<'a>, b: Passage<'a>) -> Option<Clash<'a>> {
    let overlap = Overlap::of(a.fact, b.fact);
    if overlap.shares_too_few_words() || !a.is_statement() || !b.is_statement() {
        return None;
    }
    let comparison = Comparison::of(a, b, overlap);
    let difference = comparison.difference()?;
    if comparison.may_be_about_two_things(difference) && comparison.each_names_its_own_subject() {
        return Some(Clash { a, b, difference: Difference::Subject });
    }
    Some(Clash { a, b, difference })
}

/// A fraction, kept in whole numbers so that comparing with it is exact.
struct Share {
    parts: usize,
    out_of: usize,
}

/// How much two facts have in common.
struct Overlap {
    shared_words: usize,
    /// The shared words and the shared values.
    shared_terms: usize,
    /// How many words the longer of the two has.
    most_words: usize,
}

impl Overlap {
    fn of(a: &Fact, b: &Fact) -> Self {
        let shared_words = word::shared(a.words(), b.words());
        Self {
            shared_words,
            shared_terms: shared_words + word::shared(a.values(), b.values()),
            most_words: a.words().len().max(b.words().len()),
        }
    }

    /// One word may always differ, since in a short sentence even that is a large share.
    fn shares_too_few_words(&self) -> bool {
        if self.shared_terms < FEWEST_SHARED_TERMS {
            return true;
        }
        self.unshared_words() > 1 && !self.reaches(SAME_STATEMENT)
    }

    /// How many words of the longer fact the other lacks.
    fn unshared_words(&self) -> usize {
        self.most_words - self.shared_words
    }

    /// Whether at least `share` of the longer fact's words are in the other too.
    fn reaches(&self, share: Share) -> bool {
        self.shared_words * share.out_of >= self.most_words * share.parts
    }
}

/// The terms that each of two lists has and the other lacks. Neither side is empty.
struct Swap {
    only_in_a: Vec<Term>,
    only_in_b: Vec<Term>,
}

impl Swap {
    /// `None` if one list has all that the other has.
    fn between(a: &[Term], b: &[Term]) -> Option<Self> {
        let only_in_a = a.iter().filter(|term| !b.contains(term)).copied().collect_vec();
        let only_in_b = b.iter().filter(|term| !a.contains(term)).copied().collect_vec();
        if only_in_a.is_empty() || only_in_b.is_empty() {
            return None;
        }
        Some(Self { only_in_a, only_in_b })
    }

    fn is_one_for_one(&self) -> bool {
        self.only_in_a.len() == 1 && self.only_in_b.len() == 1
    }
}

/// Two statements that have most of their words in common.
struct Comparison<'a> {
    a: Passage<'a>,
    b: Passage<'a>,
    overlap: Overlap,
    swapped_words: Option<Swap>,
}

impl<'a> Comparison<'a> {
    fn of(a: Passage<'a>, b: Passage<'a>, overlap: Overlap) -> Self {
        Self { a, b, overlap, swapped_words: Swap::between(a.fact.words(), b.fact.words()) }
    }

    /// `None` if they agree, or differ in too many ways to be one statement.
    fn difference(&self) -> Option<Difference> {
        let a = self.a.fact;
        let b = self.b.fact;
        let swapped_numbers = Swap::between(a.numbers(), b.numbers());
        let swapped_values = Swap::between(a.values(), b.values());
        let is_negated = a.opposes(b);
        let has_same_values = a.values() == b.values();
        match (swapped_numbers, swapped_values) {
            (None, None) if is_negated && has_same_values => Some(Difference::Negation),
            (Some(_), Some(_)) if self.overlap.reaches(SAME_TEMPLATE) => Some(Difference::Subject),
            // "Use port 80" and "do not use port 81" can both hold.
            _ if is_negated => None,
            (None, None) if self.swaps_one_word() => Some(Difference::Word),
            (Some(_), None) if self.are_of_different_times() => Some(Difference::Subject),
            (Some(_), None) if has_same_values && self.have_numbers_of_one_kind() => Some(Difference::Number),
            (None, Some(values)) if values.is_one_for_one() && self.swapped_words.is_none() => Some(Difference::Value),
            (None, Some(_)) if self.overlap.reaches(SAME_TEMPLATE) => Some(Difference::Subject),
            _ => None,
        }
    }

    /// A count says nothing against a share.
    fn have_numbers_of_one_kind(&self) -> bool {
        let kinds = |passage: Passage| (passage.fact.numbers().len(), passage.text().matches('%').count());
        kinds(self.a) == kinds(self.b)
    }

    fn swaps_one_word(&self) -> bool {
        self.swapped_words.as_ref().is_some_and(Swap::is_one_for_one)
            && self.overlap.shared_terms >= FEWEST_SHARED_AROUND_A_WORD
    }

    fn are_of_different_times(&self) -> bool {
        let Self { a, b, .. } = self;
        !date::all_in(a.text()).eq(date::all_in(b.text())) || series::are_readings((a.note, a.fact), (b.note, b.fact))
    }

    /// Whether something that was swapped could be what the passages are about, rather than what they say of it.
    fn may_be_about_two_things(&self, difference: Difference) -> bool {
        let also_swaps_words = self.swapped_words.is_some() && difference != Difference::Word;
        if also_swaps_words {
            return true;
        }
        // In a choice such as "use npm" against "use pnpm", the name is the answer, even if the titles carry it too.
        let swaps_a_name = matches!(difference, Difference::Value | Difference::Word);
        swaps_a_name && !CHOICE.is_match(self.a.text())
    }

    /// Whether each passage has a term that the other lacks, and that only its own headings, title or path have.
    fn each_names_its_own_subject(&self) -> bool {
        let Some(swap) = Swap::between(&word::terms(self.a.text()), &word::terms(self.b.text())) else { return false };
        let subject_of_a = self.a.subject();
        let subject_of_b = LazyCell::new(|| self.b.subject());
        swap.only_in_a.iter().any(|term| subject_of_a.contains(term) && !subject_of_b.contains(term))
            && swap.only_in_b.iter().any(|term| subject_of_b.contains(term) && !subject_of_a.contains(term))
    }
}
