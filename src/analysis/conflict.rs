//! Two passages that say the same thing but for one detail.

use std::sync::LazyLock;

use regex::Regex;

use super::loss::Homes;
use crate::note::fact::{Fact, Form};
use crate::note::text::pattern;
use crate::note::word::{self, Term};
use crate::note::{Note, date};

static CHOICE: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?i-u)\b(?:uses?|using|prefers?|default|always|with)\b"));
static COUNTER_EXAMPLES: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?i-u)anti-?pattern|\b(?:wrong|bad|mistakes?|pitfalls?|when not|examples?)\b"));

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, strum::Display)]
pub enum Difference {
    #[strum(to_string = "a negation")]
    Negation,
    #[strum(to_string = "a number")]
    Number,
    #[strum(to_string = "a value")]
    Value,
    /// It may be a value, or only another word for the same thing.
    #[strum(to_string = "one word")]
    Word,
    /// They share a form and have different subjects or dates, so both can be true.
    #[strum(to_string = "their subject")]
    Subject,
}

#[derive(Clone, Copy, Debug)]
pub struct Passage<'a> {
    pub note: &'a Note,
    pub fact: &'a Fact,
}

#[derive(Clone, Copy, Debug)]
pub struct Clash<'a> {
    pub a: Passage<'a>,
    pub b: Passage<'a>,
    pub difference: Difference,
}

impl Clash<'_> {
    /// Whether the two are long enough to mean something, and have the same plain words but for one.
    pub fn is_word_for_word(&self) -> bool {
        let (a, b) = (self.a.fact, self.b.fact);
        a.size() >= 4 && a.words().len() + b.words().len() <= 2 * word::shared(a.words(), b.words()) + 1
    }
}

impl<'a> Passage<'a> {
    pub fn text(&self) -> &'a str {
        self.note.at(&self.fact.span)
    }

    /// Comments, signposts, lead-ins and counter-examples claim nothing.
    fn is_statement(&self) -> bool {
        let (text, outline, start) = (self.text().trim_end_matches('*'), self.note.outline(), self.fact.span.start);
        let is_signpost = text.starts_with("See ")
            || self.note.links_in(&self.fact.span).first().is_some_and(|link| link.whole.start <= start + 2);
        self.fact.form == Form::Sentence
            && !is_signpost
            && !text.ends_with([':', '?'])
            && !outline.in_comment(start)
            && !outline.above(start).any(|heading| heading.level > 1 && COUNTER_EXAMPLES.is_match(&heading.title))
    }

    /// The terms of what the passage stands under: the note's names and its headings.
    fn subject(&self) -> Vec<Term> {
        let headings = self.note.outline().above(self.fact.span.start).map(|heading| heading.title.as_str());
        word::terms(&headings.chain([self.note.title(), self.note.path.as_str()]).collect::<Vec<_>>().join(" "))
    }
}

fn only_in(a: &[Term], b: &[Term]) -> Vec<Term> {
    a.iter().filter(|term| !b.contains(term)).copied().collect()
}

/// How two passages differ, if they are otherwise the same statement.
pub fn compare<'a>(a: Passage<'a>, b: Passage<'a>) -> Option<Clash<'a>> {
    let (x, y) = (a.fact, b.fact);
    let common = word::shared(x.words(), y.words());
    let in_common = common + word::shared(x.values(), y.values());
    let longer = x.words().len().max(y.words().len());
    if in_common < 2 || (common * 3 < longer * 2 && common + 1 < longer) || !a.is_statement() || !b.is_statement() {
        return None;
    }
    let swapped =
        |x: &[Term], y: &[Term]| Some((only_in(x, y), only_in(y, x))).filter(|(x, y)| !x.is_empty() && !y.is_empty());
    let (numbers, values, words) =
        (swapped(x.numbers(), y.numbers()), swapped(x.values(), y.values()), swapped(x.words(), y.words()));
    let is_negated = x.opposes(y);
    let has_same_names = x.values() == y.values();
    let difference = match (&numbers, &values, is_negated) {
        (None, None, false)
            if words.is_some() && common + 1 == longer && x.words().len() == y.words().len() && in_common >= 3 =>
        {
            Difference::Word
        }
        (None, None, true) if has_same_names => Difference::Negation,
        (None, None, _) => return None,
        (Some(_), None, false) if !date::all_in(a.text()).eq(date::all_in(b.text())) => Difference::Subject,
        (Some(_), None, false) if has_same_names && x.numbers().len() == y.numbers().len() => Difference::Number,
        (None, Some((x, y)), false) if x.len() == 1 && y.len() == 1 && words.is_none() => Difference::Value,
        (Some(_), Some(_), _) | (_, Some(_), false) if common * 4 >= longer * 3 => Difference::Subject,
        _ => return None,
    };
    let (ours, theirs) = (a.subject(), b.subject());
    let names = |terms: &[Term], subject: &[Term], other: &[Term]| {
        terms.iter().any(|term| subject.contains(term) && !other.contains(term))
    };
    let is_sibling = swapped(&word::terms(a.text()), &word::terms(b.text()))
        .is_some_and(|(x, y)| names(&x, &ours, &theirs) && names(&y, &theirs, &ours));
    // When a name is all that differs, as in "use npm" and "use pnpm", titles carry it as their answer, not their subject.
    let has_two_changes = words.is_some() && difference != Difference::Word;
    let names_its_subject = matches!(difference, Difference::Value | Difference::Word) && !CHOICE.is_match(a.text());
    let is_other_subject = is_sibling && (has_two_changes || names_its_subject);
    Some(Clash { a, b, difference: if is_other_subject { Difference::Subject } else { difference } })
}

/// The passages of one note that the other says differently and nowhere alike, surest first.
pub fn between<'a>(in_a: &Homes<'a>, in_b: &Homes<'a>) -> Vec<Clash<'a>> {
    let unsaid = in_a.facts().filter(|(_, fact)| fact.form == Form::Sentence && in_b.find(fact, 1.0).is_none());
    let clashes = unsaid.filter_map(|(note, fact)| {
        let clashes = in_b
            .candidates(fact)
            .filter_map(|(b, other)| compare(Passage { note, fact }, Passage { note: b, fact: other }));
        clashes.filter(|clash| in_a.find(clash.b.fact, 1.0).is_none()).min_by_key(|clash| clash.difference)
    });
    let mut clashes: Vec<_> = clashes.collect();
    clashes.sort_by_key(|clash| clash.difference);
    clashes
}
