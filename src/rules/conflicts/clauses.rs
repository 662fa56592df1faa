//! Which part of a sentence is in dispute, so that the rest of it can stay.
//!
//! Clauses are told by their punctuation. A clause is only cut out if what remains can stand as a sentence.

use crate::analysis::conflict::Passage;
use crate::note::text::Span;
use crate::note::word::{self, Term};

/// What follows one of these can stand by itself.
const STRONG_MARKS: [&str; 2] = ["; ", "；"];
const WEAK_MARKS: [&str; 8] = [", ", ",\n", " — ", " – ", " -- ", " (", "、", "，"];
const STOPS: [char; 5] = ['.', '!', '。', '！', ' '];
/// A clause with fewer terms, such as "however", says nothing of its own.
const SMALLEST_CLAUSE: usize = 2;

struct Clause {
    /// The mark that sets it off from the clause before. Empty for the first.
    mark: Span,
    span: Span,
}

/// `statement` without the clauses at its start and its end that have nothing to do with `other`.
pub fn in_dispute(passage: &Passage, statement: &Span, other: &Passage) -> Span {
    let terms = word::terms(other.text());
    let clauses = clauses(passage, statement);
    let mut disputed = clauses.iter().filter(|clause| {
        let own = word::terms(passage.note.at(&clause.span));
        own.len() < SMALLEST_CLAUSE || word::shared(&own, &terms) * 2 >= own.len()
    });
    let Some(first) = disputed.next() else { return without_stop(passage, statement) };
    let last = disputed.next_back().unwrap_or(first);
    let part = first.span.start..last.span.end;
    if is_balanced(passage.note.at(&part)) { part } else { without_stop(passage, statement) }
}

/// The clause of `statement` that `winner` denies, with its punctuation. `None` if the whole statement has to go.
pub fn denied(loser: &Passage, statement: &Span, winner: &Passage) -> Option<Span> {
    let note = loser.note;
    let clauses = clauses(loser, statement);
    let negated = [loser.fact.negated(), winner.fact.negated()].concat();
    let terms = word::terms(winner.text());
    let weights = clauses.iter().map(|clause| weight(note.at(&clause.span), &negated, &terms));
    let (place, _) = weights.enumerate().rev().max_by_key(|(_, weight)| *weight)?;
    let Clause { mark, span } = &clauses[place];

    let ahead = note.at(&(statement.start..span.start));
    if ahead.matches('(').count() > ahead.matches(')').count() {
        let closing = span.start + note.text[span.start..statement.end].find(')')?;
        let cut = if note.at(mark) == " (" { mark.start..closing + 1 } else { mark.start..closing.min(span.end) };
        return Some(cut).filter(|cut| is_balanced(note.at(cut)));
    }
    // The clauses that follow a weak mark lean on the one before, and go with it.
    let is_strong = |clause: &&Clause| STRONG_MARKS.contains(&note.at(&clause.mark));
    let next_strong = clauses[place + 1..].iter().find(is_strong);
    let end = next_strong.map_or(without_stop(loser, statement).end, |next| next.mark.start);
    let is_afterthought = place > 0 && ahead.len() > end - span.start;
    let cut = match clauses[..=place].iter().rfind(is_strong) {
        _ if is_afterthought => mark.start..end,
        Some(opening) => opening.mark.start..end,
        None => statement.start..next_strong?.span.start,
    };
    Some(cut).filter(|cut| is_balanced(note.at(cut)))
}

/// A clause is the denied one if it has the term that is negated, and else if it has most in common with the winner.
fn weight(clause: &str, negated: &[Term], terms_of_winner: &[Term]) -> (bool, usize) {
    let own = word::terms(clause);
    let is_negated = negated.iter().any(|term| own.contains(term) && terms_of_winner.contains(term));
    (is_negated, word::shared(&own, terms_of_winner))
}

fn clauses(passage: &Passage, statement: &Span) -> Vec<Clause> {
    let note = passage.note;
    let whole = without_stop(passage, statement);
    let mut clauses = Vec::new();
    let mut mark = whole.start..whole.start;
    for at in note.at(&whole).char_indices().map(|(at, _)| whole.start + at) {
        let rest = &note.text[at..whole.end];
        let Some(next) = STRONG_MARKS.iter().chain(&WEAK_MARKS).find(|mark| rest.starts_with(**mark)) else { continue };
        if at > mark.end && !note.outline().in_code_span(at) {
            clauses.push(Clause { span: mark.end..at, mark });
            mark = at..at + next.len();
        }
    }
    clauses.push(Clause { span: mark.end..whole.end, mark });
    clauses
}

pub fn without_stop(passage: &Passage, statement: &Span) -> Span {
    statement.start..statement.start + passage.note.at(statement).trim_end_matches(STOPS).len()
}

/// Whether it closes all the brackets and emphasis that it opens, and no others.
fn is_balanced(text: &str) -> bool {
    let closes = |open, close| text.matches(open).count() == text.matches(close).count();
    closes('(', ')') && closes('[', ']') && text.matches("**").count().is_multiple_of(2)
}
