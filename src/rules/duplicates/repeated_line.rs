//! A sentence that one note says twice. Only a whole line that repeats another of its section is ever removed.

use itertools::Itertools;

use crate::analysis::conflict::Passage;
use crate::dream::{Action, Confidence, Edit, Evidence, Finding, Group, Proposal, Severity};
use crate::note::date;
use crate::note::outline::list_marker;
use crate::note::text::{Span, clip, count, is_lead_in};
use crate::rules::shared::removal;
use crate::rules::shared::sentences::{Repeat, own_line};
use crate::rules::{Context, Output, Pass, Ranking, Rule, Stores};

pub static RULE: Rule = Rule {
    name: "repeated-line",
    summary: "A note says the same sentence twice.",
    why: "An agent that appends to a note often adds what is there already. A repeat in another section or list, in a \
        numbered step or under another date may be meant, and is a minor finding with no fix.",
    fix: Some("`revise` keeps the first copy."),
    example: "\"Flush the filter before the first frost\" is in one list twice.",
    stores: Stores::WithFacts,
    severity: Severity::Warning,
    group: Group::Duplicates,
    ranking: Ranking::COSMETIC,
    check,
};

/// More places than this are only counted.
const MOST_PLACES: usize = 8;

fn check(context: &Context, out: &mut Output) {
    for of_one_note in context.repeats.within_a_note.chunk_by(|a, b| a.later.note.path == b.later.note.path) {
        check_note(context.pass, of_one_note, out);
    }
}

fn check_note(pass: &Pass, repeats: &[Repeat], out: &mut Output) {
    // Repeated pointers have a rule of their own.
    let repeats =
        repeats.iter().filter(|Repeat { later, .. }| !pass.is_entry(later.note, &later.fact.span)).collect_vec();
    let spare = repeats.iter().filter_map(|repeat| Some((*repeat, spare_line(repeat)?))).collect_vec();
    if let Some((first, _)) = spare.first() {
        let places = places_of(first, &repeats);
        out.find(finding(&places));
        let lines = spare.iter().map(|(_, line)| line.clone()).collect_vec();
        out.propose(removal(&places, &lines));
    } else if let Some(first) = repeats.first() {
        out.find(finding(&places_of(first, &repeats)).rated(Severity::Note));
    }
}

/// Every place of the sentence that `repeat` is about, in order. Each repeat refers to the copy just before it.
fn places_of<'a>(repeat: &Repeat<'a>, repeats: &[&Repeat<'a>]) -> Vec<Passage<'a>> {
    let mut places = vec![repeat.first];
    for Repeat { first, later } in repeats {
        if places.last().is_some_and(|last| last.fact.span == first.fact.span) {
            places.push(*later);
        }
    }
    places
}

/// The later copy's line, unless it may be there on purpose: as a label, a step, or part of a dated entry.
fn spare_line(Repeat { first, later }: &Repeat) -> Option<Span> {
    let note = later.note;
    let is_under_other_date = date::all_in(&note.text[first.fact.span.end..later.fact.span.start]).next().is_some();
    if section_of(first) != section_of(later)
        || first.text() != later.text()
        || is_under_other_date
        || is_label(later.text())
    {
        return None;
    }
    let line = own_line(*later)?;
    let is_numbered_or_nested = note.at(&line).starts_with(|c: char| c.is_ascii_digit() || c == ' ');
    let between = note.text.get(first.fact.span.end..line.start)?;
    let has_other_context = between.lines().skip(1).any(|other| starts_a_context(other, note.at(&line)));
    if is_numbered_or_nested || has_other_context { None } else { Some(line) }
}

fn is_label(text: &str) -> bool {
    let text = text.trim_end();
    is_lead_in(text) || (text.starts_with("**") && text.ends_with("**"))
}

/// A label does, and so does any text that parts the list of `repeated` from an earlier one.
fn starts_a_context(line: &str, repeated: &str) -> bool {
    let is_paragraph = line.starts_with(|c: char| !c.is_whitespace()) && list_marker(line).is_none();
    is_paragraph && (is_label(line) || list_marker(repeated).is_some())
}

/// Where the passage's heading starts.
fn section_of(passage: &Passage) -> Option<usize> {
    passage.note.outline().above(passage.fact.span.start).next().map(|heading| heading.span.start)
}

/// `places` are two or more.
fn finding(places: &[Passage]) -> Finding {
    let second = places[1];
    let line_of = |place: &Passage| place.note.line_of(place.fact.span.start);
    let again = match &places[2..] {
        [] => String::new(),
        [third] => format!(", and line {} says it again", line_of(third)),
        more if more.len() <= MOST_PLACES => {
            format!(", and lines {} say it again", more.iter().map(line_of).join(", "))
        }
        more => format!(", and {} more lines say it again", more.len()),
    };
    let message = format!("line {} says this already{again}: “{}”", line_of(&places[0]), clip(second.text(), 80));
    RULE.at(second.note, second.fact.span.start, message)
}

fn removal(places: &[Passage], lines: &[Span]) -> Proposal {
    let note = places[0].note;
    let removed_text = lines.iter().map(|line| note.at(line)).join("");
    let rationale = format!("{} repeats {}. The first stays.", note.path, count(lines.len(), "line"));
    let spans = removal::of_lines(note, lines).into_iter();
    let by_text = spans.into_group_map_by(|span| note.at(span)).into_iter().sorted_by_key(|(text, _)| *text);
    let quotes = places.iter().take(MOST_PLACES).map(|place| Evidence::quoting(note, &place.fact.span));
    Proposal::new(Action::Revise, &[&note.path], &removed_text, rationale)
        .editing(by_text.map(|(_, copies)| Edit::remove_each(note, &copies)))
        .backed(Confidence::High, quotes)
}
