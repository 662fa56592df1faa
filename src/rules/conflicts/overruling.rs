//! What becomes of the passage that loses a conflict.
//!
//! Only the clause that lost is changed. What is left reads as whole: no stub of a sentence, no gap in a numbered list,
//! and no heading over nothing.

use super::clauses;
use crate::analysis::conflict::Passage;
use crate::analysis::contrast::{self, Wording};
use crate::dream::Edit;
use crate::note::Note;
use crate::note::entry::entry_at;
use crate::note::fact::Form;
use crate::note::link::rerouted;
use crate::note::outline::list_marker;
use crate::note::text::{self, Span, is_lead_in};
use crate::rules::Pass;
use crate::rules::shared::disputes::Remedy;
use crate::rules::shared::removal;
use crate::rules::shared::sentences::own_line;
use crate::store::Role;

pub fn edit(pass: &Pass, loser: &Passage, winner: &Passage, remedy: &Remedy) -> Edit {
    let statement = statement(pass, loser);
    let part = match remedy {
        Remedy::Mark(remark) => return marking(loser, remark),
        Remedy::Swap => clauses::without_stop(loser, &statement),
        Remedy::SwapClause => clauses::in_dispute(loser, &statement, winner),
        Remedy::Remove => match clauses::denied(loser, &statement, winner) {
            Some(clause) => return removal_of_clause(loser.note, clause, &statement),
            None => clauses::without_stop(loser, &statement),
        },
    };
    let loses_all = part == clauses::without_stop(loser, &statement);
    if loses_all && has_nothing_else(pass, loser, winner) {
        return Edit::delete(loser.note, pass.is(winner.note, Role::Note).then_some(&winner.note.path));
    }
    let winning = self::statement(pass, winner);
    match remedy {
        Remedy::Remove => removal(loser, statement.clone()).unwrap_or_else(|| swap(loser, statement, winner, &winning)),
        Remedy::SwapClause => swap(loser, part, winner, &clauses::in_dispute(winner, &winning, loser)),
        _ => swap(loser, statement, winner, &winning),
    }
}

fn swap(loser: &Passage, losing: Span, winner: &Passage, winning: &Span) -> Edit {
    let new = rerouted(winner.note, winning, &loser.note.path);
    // The winner's line breaks and indents were made for another place. In a header they are syntax.
    let new = if loser.fact.form == Form::Label { new } else { text::one_line(&new) };
    Edit::replace(loser.note, losing, new)
}

/// Whether the winner's note says all else that the loser's does, so that the loser's can go.
fn has_nothing_else(pass: &Pass, loser: &Passage, winner: &Passage) -> bool {
    // A note does not give way to an index, but nor is it left with no text.
    let said = contrast::wordings(pass.is(winner.note, Role::Note).then_some(winner.note));
    let mut rest = loser.note.facts().iter().filter(|fact| fact.span != loser.fact.span && fact.is_body());
    pass.is(loser.note, Role::Note) && rest.all(|fact| said.contains(&Wording::of_fact(loser.note, fact)))
}

/// The part of a passage that makes the claim. On an index line, that is the hook without the link.
fn statement(pass: &Pass, Passage { note, fact }: &Passage) -> Span {
    match entry_at(note, text::whole_lines(&note.text, fact.span.clone())) {
        Some(entry) if !pass.is(note, Role::Note) => {
            let line_end = entry.span.start + note.at(&entry.span).trim_end().len();
            let hook_start = line_end - entry.hook(note).len();
            hook_start.clamp(fact.span.start, fact.span.end)..fact.span.end
        }
        _ => fact.span.clone(),
    }
}

/// If the clause opened the sentence with a capital, the next one takes that over.
fn removal_of_clause(note: &Note, clause: Span, statement: &Span) -> Edit {
    let had_capital = clause.start == statement.start && !note.at(&clause).starts_with(char::is_lowercase);
    match note.text[clause.end..].chars().next() {
        Some(next) if had_capital && next.is_lowercase() => {
            Edit::replace(note, clause.start..clause.end + next.len_utf8(), next.to_uppercase().to_string())
        }
        _ => Edit::replace(note, clause, ""),
    }
}

/// `None` if other lines lean on the statement, so that the winner's has to take its place.
fn removal(loser: &Passage, statement: Span) -> Option<Edit> {
    let note = loser.note;
    let lines = text::whole_lines(&note.text, statement.clone());
    let ahead = &note.text[lines.start..statement.start];
    let rest = note.text[statement.end..lines.end].trim_start_matches(' ');
    if !rest.trim().is_empty() {
        return Some(Edit::replace(note, statement.start..lines.end - rest.len(), ""));
    }
    if ahead.len() > list_marker(ahead).unwrap_or(0) && !ahead.trim().is_empty() {
        let kept = ahead.trim_end_matches([' ', '—', '–', '-', ':', '·']);
        return Some(Edit::replace(note, lines.start + kept.len()..statement.end, ""));
    }
    let line = own_line(*loser)?;
    let next = note.text[line.end..].lines().next().unwrap_or_default();
    let is_numbered = ahead.trim_start().starts_with(|c: char| c.is_ascii_digit());
    let ends_its_list = is_lead_in(&note.text[..line.start]) && list_marker(next).is_none();
    if is_numbered || ends_its_list || is_lead_in(loser.text()) {
        return None;
    }
    Some(Edit::replace(note, removal::of_lines(note, &[line]).pop()?, ""))
}

/// The remark goes after the sentence, or ahead of the colon with which it leads on.
fn marking(Passage { note, fact }: &Passage, remark: &str) -> Edit {
    let mut sentence = fact.span.clone();
    for next in note.facts().iter().filter(|next| next.span.start >= fact.span.end) {
        if !goes_on(note.at(&sentence), &note.text[sentence.end..next.span.start], note.at(&next.span)) {
            break;
        }
        sentence.end = next.span.end;
    }
    let written = note.at(&sentence);
    let marked = match written.strip_suffix(':') {
        Some(lead_in) => format!("{lead_in} {}:", remark.replace(".)", ")")),
        None => format!("{written} {remark}"),
    };
    Edit::replace(note, sentence, marked)
}

/// A line that opens in bold is read as a fact of its own, though it may only be where a sentence was wrapped.
fn goes_on(sentence: &str, gap: &str, next: &str) -> bool {
    let has_ended = sentence.trim_end_matches(['*', '"', ')', '”']).ends_with(['.', '!', '?', ':', '。']);
    let is_label = next.contains(":**") || next.contains("**:");
    !has_ended && gap.trim().is_empty() && gap.matches('\n').count() == 1 && next.starts_with("**") && !is_label
}
