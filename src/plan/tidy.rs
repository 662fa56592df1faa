//! Clearing away what lines leave behind when they go: a gap, an empty heading or table, a definition that nothing uses.
//!
//! Only what the change itself has left without a purpose goes. What the owner left empty or unused stays.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use crate::note::Note;
use crate::note::outline::Heading;
use crate::note::text::{self, Span};
use crate::words::index::RULE;

/// A table's titles, and the dashes under them.
const LINES_IN_TABLE_HEAD: usize = 2;

/// A heading with more words than this may say something of its own.
const MOST_WORDS_IN_LABEL: usize = 3;

/// The text of `new`, less what had a purpose in `old` and has none now. `None` if there is no such thing.
pub fn tidied(old: &Note, new: &Note) -> Option<String> {
    let mut tidy: Option<Note> = None;
    // A section may be empty only once its table or its definitions have gone.
    for leftovers in [orphaned_definitions, emptied_tables, emptied_sections] {
        let current = tidy.as_ref().unwrap_or(new);
        let lines = leftovers(old, current);
        if !lines.is_empty() {
            tidy = Some(Note::new(new.path.clone(), text::splice(&current.text, removals(&current.text, lines))));
        }
    }
    tidy.map(|note| note.text)
}

/// The text of `old` with a blank line for each short heading or table head that `untidy` has and `tidy` has not.
/// Those only labelled the lines under them, so no fact is lost with them.
pub fn without_dropped_labels(old: &Note, untidy: &Note, tidy: &str) -> String {
    let is_label = |heading: &&Heading| {
        heading.title.split_whitespace().count() <= MOST_WORDS_IN_LABEL && !RULE.is_match(&heading.title)
    };
    let labels = sections(untidy).filter(is_label).map(|heading| &heading.span).chain(empty_tables(untidy));
    let mut dropped: FxHashSet<_> = labels.flat_map(|span| untidy.at(span).lines()).collect();
    for kept in tidy.lines() {
        dropped.remove(kept);
    }
    let lines = text::lines(&old.text).map(|(span, line)| (span.start, line.trim_end_matches(['\r', '\n'])));
    let blanks =
        lines.filter(|(_, line)| dropped.contains(line)).map(|(at, line)| (at..at + line.len(), String::new()));
    text::splice(&old.text, blanks.collect())
}

/// The replacements that take whole `lines` out of `text`, and leave no more blank lines in a row than there were.
pub fn removals(text: &str, mut lines: Vec<Span>) -> Vec<(Span, String)> {
    lines.sort_by_key(|span| span.start);
    let mut runs: Vec<Span> = Vec::new();
    for span in lines {
        match runs.last_mut() {
            Some(run) if span.start <= run.end || is_blank(&text[run.end..span.start]) => {
                run.end = run.end.max(span.end);
            }
            _ => runs.push(span),
        }
    }
    runs.into_iter().map(|run| (with_gap(text, run), String::new())).collect()
}

/// `run`, with the blank lines on one side of it if it has some on both.
fn with_gap(text: &str, run: Span) -> Span {
    let before = &text[..run.start];
    let after = &text[run.end..];
    let blank_before: usize = before.split_inclusive('\n').rev().take_while(|line| is_blank(line)).map(str::len).sum();
    let blank_after: usize = after.split_inclusive('\n').take_while(|line| is_blank(line)).map(str::len).sum();
    if blank_after == after.len() {
        run.start - blank_before..text.len()
    } else if blank_before > 0 || run.start == text::bom_len(text) {
        run.start..run.end + blank_after
    } else {
        run
    }
}

fn is_blank(text: &str) -> bool {
    text.trim_start().is_empty()
}

fn orphaned_definitions(old: &Note, new: &Note) -> Vec<Span> {
    if old.outline().markup.definitions.is_empty() {
        return Vec::new();
    }
    let used_before = old.outline().markup.used_ids();
    let used_now = new.outline().markup.used_ids();
    let mut lines = Vec::new();
    for definition in &new.outline().markup.definitions {
        if used_before.contains(definition.id.as_str()) && !used_now.contains(definition.id.as_str()) {
            lines.push(text::whole_lines(&new.text, definition.whole.clone()));
        }
    }
    lines
}

fn emptied_tables(old: &Note, new: &Note) -> Vec<Span> {
    if old.outline().tables.is_empty() {
        return Vec::new();
    }
    let empty_before: FxHashSet<_> = empty_tables(old).map(|table| old.at(table)).collect();
    empty_tables(new).filter(|table| !empty_before.contains(new.at(table))).cloned().collect()
}

fn empty_tables(note: &Note) -> impl Iterator<Item = &Span> {
    note.outline().tables.iter().filter(|table| note.at(table).lines().nth(LINES_IN_TABLE_HEAD).is_none())
}

/// The headings of `new` that have nothing under them, and had something in `old`.
pub fn emptied_sections(old: &Note, new: &Note) -> Vec<Span> {
    let (filled, empty): (Vec<_>, Vec<_>) = sections(old).partition(|heading| has_text(old, heading));
    if filled.is_empty() {
        return Vec::new();
    }
    let filled_before: FxHashSet<_> = filled.iter().map(|heading| &heading.title).collect();
    let empty_before: FxHashSet<_> = empty.iter().map(|heading| &heading.title).collect();
    let was_filled =
        |heading: &Heading| filled_before.contains(&heading.title) && !empty_before.contains(&heading.title);
    let mut lines = Vec::new();
    for heading in sections(new).filter(|heading| was_filled(heading) && !has_text(new, heading)) {
        if subsections(new, heading).iter().all(was_filled) {
            lines.push(heading.span.clone());
        }
    }
    lines
}

/// Every heading but the title.
fn sections(note: &Note) -> impl Iterator<Item = &Heading> {
    let headings = &note.outline().headings;
    let has_title = headings.first().is_some_and(|first| first.level == 1);
    headings.iter().dropping(usize::from(has_title))
}

fn subsections<'a>(note: &'a Note, heading: &Heading) -> &'a [Heading] {
    let headings = &note.outline().headings;
    let first = headings.partition_point(|other| other.span.start <= heading.span.start);
    let end = headings.partition_point(|other| other.span.start < heading.end);
    &headings[first..end.max(first)]
}

/// Whether the section holds more than headings, and the definitions that stand at the end of a file.
fn has_text(note: &Note, heading: &Heading) -> bool {
    let content = heading.content();
    let outline = note.outline();
    text::lines(note.at(&content)).any(|(span, line)| {
        let start = content.start + span.start + text::indent_len(line);
        !is_blank(line) && outline.heading_at(start).is_none() && !outline.in_definition(start)
    })
}
