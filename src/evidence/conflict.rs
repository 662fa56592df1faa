//! Two passages that say the same thing but for one detail.

use crate::note::Note;
use crate::note::date;
use crate::note::fact::{Fact, Form};
use crate::note::word::{self, Term};

use super::loss::Homes;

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

impl<'a> Passage<'a> {
    pub fn text(&self) -> &'a str {
        self.note.at(&self.fact.span)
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
    let common = word::shared(&x.words, &y.words);
    let in_common = common + word::shared(&x.values, &y.values);
    let (shorter, longer) = (x.words.len().min(y.words.len()), x.words.len().max(y.words.len()));
    if x.form != Form::Sentence
        || y.form != Form::Sentence
        || in_common < 2
        || common + 1 + shorter / 5 < shorter
        || common * 2 < longer
    {
        return None;
    }
    let swapped =
        |x: &[Term], y: &[Term]| Some((only_in(x, y), only_in(y, x))).filter(|(x, y)| !x.is_empty() && !y.is_empty());
    let (numbers, values, words) =
        (swapped(&x.numbers, &y.numbers), swapped(&x.values, &y.values), swapped(&x.words, &y.words));
    let is_negated = x.negated.is_empty() != y.negated.is_empty() && (x.is_negated_by(y) || y.is_negated_by(x));
    let names_subject = |swap: &Option<(Vec<Term>, Vec<Term>)>| {
        let (ours, theirs) = (a.subject(), b.subject());
        let within = |terms: &[Term], subject: &[Term], other: &[Term]| {
            terms.iter().any(|term| subject.contains(term) && !other.contains(term))
        };
        swap.as_ref().is_some_and(|(x, y)| within(x, &ours, &theirs) && within(y, &theirs, &ours))
    };
    let is_close = common * 4 >= longer * 3;
    let difference = match (&numbers, &values, is_negated) {
        (None, None, false) if words.is_some() && common + 1 == longer && shorter == longer && in_common >= 3 => {
            Difference::Word
        }
        (None, None, false) => return None,
        _ if !is_close && words.is_some() => return None,
        (None, None, true) => Difference::Negation,
        (Some(_), None, false) if !date::all_in(a.text()).eq(date::all_in(b.text())) => Difference::Subject,
        (Some(_), None, false) => Difference::Number,
        (None, Some((x, y)), false) if x.len() == 1 && y.len() == 1 => Difference::Value,
        _ => Difference::Subject,
    };
    let is_sibling = names_subject(&words)
        || names_subject(&numbers)
        || names_subject(&swapped(&word::terms(a.text()), &word::terms(b.text())));
    Some(Clash { a, b, difference: if is_sibling { Difference::Subject } else { difference } })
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
