//! A sentence that one note says twice. Only a whole line that repeats another of its section is ever removed.

use itertools::Itertools;

use crate::analysis::conflict::Passage;
use crate::dream::{Action, Confidence, Edit, Evidence, Finding, Group, Proposal, Severity};
use crate::note::date;
use crate::note::text::{Span, clip, count};
use crate::rules::shared::sentences::{Repeat, own_line};
use crate::rules::{Context, Harm, Output, Pass, Ranking, Rule, Stores};

pub static RULE: Rule = Rule {
    name: "repeated-line",
    summary: "A note says the same sentence twice.",
    why: "An agent that appends to a note often adds what is there already. A repeat in another section, in a \
        numbered step or under another date may be meant, and is a minor finding with no fix.",
    fix: Some("`revise` keeps the first copy."),
    example: "\"Flush the filter before the first frost\" is in one list twice.",
    stores: Stores::WithFacts,
    severity: Severity::Warning,
    group: Group::Duplicates,
    ranking: Ranking::batched(Harm::Duplicate, 3, "note", "say the same line twice in one section. The first stays."),
    check,
};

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
        out.mend(finding(first), removal(first, spare.iter().map(|(_, line)| line.clone()).collect()));
    } else if let Some(first) = repeats.first() {
        out.find(finding(first).rated(Severity::Note));
    }
}

/// The later copy's line, unless it may be there on purpose: as a label, a step, or part of a dated entry.
fn spare_line(Repeat { first, later }: &Repeat) -> Option<Span> {
    let note = later.note;
    let is_under_other_date = date::all_in(&note.text[first.fact.span.end..later.fact.span.start]).next().is_some();
    let is_label = later.text().trim_end_matches('*').ends_with(':');
    if section_of(first) != section_of(later) || first.text() != later.text() || is_under_other_date || is_label {
        return None;
    }
    let line = own_line(*later)?;
    let is_numbered_or_nested = note.at(&line).starts_with(|c: char| c.is_ascii_digit() || c == ' ');
    if is_numbered_or_nested { None } else { Some(line) }
}

/// Where the passage's heading starts.
fn section_of(passage: &Passage) -> Option<usize> {
    passage.note.outline().above(passage.fact.span.start).next().map(|heading| heading.span.start)
}

fn finding(Repeat { first, later }: &Repeat) -> Finding {
    let line = first.note.line_of(first.fact.span.start);
    RULE.at(later.note, later.fact.span.start, format!("line {line} says this already: “{}”", clip(later.text(), 80)))
}

fn removal(Repeat { first, later }: &Repeat, lines: Vec<Span>) -> Proposal {
    let note = later.note;
    let removed_text = lines.iter().map(|line| note.at(line)).join("");
    let rationale = format!("{} repeats {}. The first stays.", note.path, count(lines.len(), "line"));
    let by_text =
        lines.into_iter().into_group_map_by(|line| note.at(line)).into_iter().sorted_by_key(|(text, _)| *text);
    Proposal::new(Action::Revise, &[&note.path], &removed_text, rationale)
        .editing(by_text.map(|(_, copies)| Edit::remove_each(note, &copies)))
        .backed(
            Confidence::High,
            [Evidence::quoting(note, &first.fact.span), Evidence::quoting(note, &later.fact.span)],
        )
}
