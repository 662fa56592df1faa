//! What can be taken out of a note with a stale claim, and where a remark on one can stand.
//!
//! Text is only removed unasked where the layout shows that it is about that claim and nothing else.

use std::cmp::Reverse;

use itertools::Itertools;

use super::claim::{Claim, Remedy};
use crate::analysis::reading::{Mention, Surroundings, file_names, prose};
use crate::note::entry::entry_at;
use crate::note::fact::Form;
use crate::note::outline::{holding, list_marker};
use crate::note::text::{self, Span};
use crate::note::{Note, word};
use crate::words::citations::DENIED_BEFORE;
use crate::words::grammar::NUMBERS;
use crate::words::lessons::{FOLLOWS_ON, LESSON, ORDER, REASON};

/// A longer row says more than what its subject is.
const LONGEST_ROW: usize = 200;
/// What parts a row's subject from what is said of it.
const SEPARATORS: [char; 10] = [':', '：', '—', '–', '-', '|', '(', '（', '#', '→'];
/// What may follow a path in plain text, or any mention without a space, and still leave room for a remark.
const PUNCTUATION: &str = ".,;:!?)*|。、，；：）";

/// The whole lines that go with the dropped claims among `all` of one note, the longest part first.
pub fn removals(all: &[Claim]) -> Vec<Span> {
    let Some(Claim { note, .. }) = all.first() else { return Vec::new() };
    let dropped = || all.iter().filter(|claim| is_dropped(claim));
    let mut parts = dropped().filter_map(|claim| part_about_nothing_else(claim, all)).collect_vec();
    spare_whole_lists(note, &mut parts);
    spare_rows_beside(note, &dropped().map(|claim| claim.mention.span.start).collect_vec(), &mut parts);
    parts.sort_by_key(|part| Reverse(part.len()));
    parts
}

fn is_dropped(claim: &Claim) -> bool {
    matches!(claim.remedy(), Some(Remedy::Drop { .. }))
}

/// The whole lines of the section, item or row that is about nothing but `claim`, and others among `all` of its note.
fn part_about_nothing_else(claim: &Claim, all: &[Claim]) -> Option<Span> {
    let note = claim.note;
    if note.is_from_user() || claim.mention.span.start < note.body_start() {
        return None;
    }
    let part = if claim.mention.is_in_code_block(note) {
        branch_of_tree(claim)?
    } else {
        section_about(claim).or_else(|| row_about(claim))?
    };
    let goes_too = |offset: usize| all.iter().any(|other| is_dropped(other) && other.mention.outer.contains(&offset));
    let code_spans = note.outline().code_spans.iter().filter(|code| part.contains(&code.start)).map(|code| code.start);
    let links = note.links_in(&part).iter().map(|link| link.whole.start);
    let files = file_names::find(&note.text[..part.end], part.start).into_iter().map(|name| name.start);
    let others = all.iter().map(|other| other.mention.span.start).filter(|start| part.contains(start));
    let words = prose(note, &part);
    let says_more = [&LESSON, &ORDER, &REASON, &DENIED_BEFORE].iter().any(|list| list.is_match(&words));
    (!says_more && code_spans.chain(links).chain(files).chain(others).all(goes_too)).then_some(part)
}

/// Takes out of `parts` those that together are all of a list which a colon announces. They are in the note's order.
fn spare_whole_lists(note: &Note, parts: &mut Vec<Span>) {
    let runs = parts.chunk_by(|one, next| one.end >= next.start).map(|run| run[0].start..run[run.len() - 1].end);
    let is_whole_list = |run: &Span| {
        let next = note.text[run.end..].trim_start();
        text::is_lead_in(&note.text[..run.start]) && list_marker(note.at(run)).is_some() && list_marker(next).is_none()
    };
    let lists: Vec<_> = runs.filter(is_whole_list).collect();
    parts.retain(|part| !lists.iter().any(|list| list.contains(&part.start)));
}

/// Takes out of `parts` the rows of a list or tree in which the reviewer has other `open` claims to settle. With only
/// those rows gone, the rest would look checked.
fn spare_rows_beside(note: &Note, open: &[usize], parts: &mut Vec<Span>) {
    let is_in_same_block = |part: &Span, at: usize| {
        let between = if at < part.start { at..part.start } else { part.end.min(at)..at };
        let mut lines = note.text[between].split_inclusive('\n');
        lines.all(|line| !line.ends_with('\n') || !line.trim().is_empty())
    };
    let still_open = open.iter().filter(|at| !parts.iter().any(|part| part.contains(at))).copied().collect::<Vec<_>>();
    parts.retain(|part| {
        let next = still_open.partition_point(|at| *at < part.start);
        let nearest = &still_open[next.saturating_sub(1)..still_open.len().min(next + 1)];
        note.at(part).lines().count() > 1 || !nearest.iter().any(|at| is_in_same_block(part, *at))
    });
}

fn is_only_markup(text: &str) -> bool {
    !text.contains(char::is_alphanumeric)
}

/// A section whose heading is the claim alone, and whose sentences each mention it.
fn section_about(claim: &Claim) -> Option<Span> {
    let note = claim.note;
    let heading = note.outline().section_at(claim.mention.span.start)?;
    let whole = heading.span.start..heading.end;
    let mut sentences = note.facts().iter().filter(|fact| heading.content().contains(&fact.span.start));
    let is_about_it = |sentence: &str| sentence.contains(&claim.subject) || FOLLOWS_ON.is_match(sentence);
    let is_titled_for_it =
        heading.title.contains(&claim.subject) && is_only_markup(&heading.title.replace(&claim.subject, ""));
    let opening = sentences.next()?;
    (is_titled_for_it && opening.form == Form::Sentence && sentences.all(|fact| is_about_it(note.at(&fact.span))))
        .then_some(whole)
}

/// An item or a row of one line that opens with the claim, and goes on to say what that is.
fn row_about(claim: &Claim) -> Option<Span> {
    let Claim { note, mention, .. } = claim;
    let line = text::whole_lines(&note.text, mention.outer.clone());
    let written = note.at(&line);
    let marker = if written.starts_with('|') { Some(0) } else { list_marker(written) }?;
    let lead = note.text.get(line.start + marker..mention.outer.start)?;
    let rest = note.text[mention.outer.end..line.end].trim_start_matches(['*', ' ']).trim_end();
    let is_one_sentence = note.facts().iter().filter(|fact| line.contains(&fact.span.start)).count() == 1;
    let opens_with_it = is_only_markup(lead) && (rest.is_empty() || rest.starts_with(SEPARATORS));
    let is_short = written.chars().count() <= LONGEST_ROW && !rest.contains(';');
    let can_go = stands_alone(note, &line) && !is_counted(note, mention);
    (opens_with_it && is_one_sentence && is_short && can_go).then_some(line)
}

/// Whether what leads up to the list says how long it is, as in "Three files must agree:".
fn is_counted(note: &Note, mention: &Mention) -> bool {
    let around = Surroundings::of(note, mention);
    let mut words = around.introductions.iter().take(1).flat_map(|lead| lead.split([' ', '(', ')', '*']));
    words.any(|word| NUMBERS.iter().any(|(name, digits)| word.eq_ignore_ascii_case(name) || word == *digits))
}

/// A line of a drawn tree that opens with the claim, and has others after it and none under it.
/// Without it the drawing is still whole.
fn branch_of_tree(Claim { note, mention, .. }: &Claim) -> Option<Span> {
    let line = text::whole_lines(&note.text, mention.span.clone());
    let (above, stroke) = note.text[line.start..mention.span.start].split_once('├')?;
    if !is_only_markup(stroke) {
        return None;
    }
    note.text[line.end..].strip_prefix(above)?.starts_with(['├', '└']).then_some(line)
}

/// Whether `lines` can go without leaving lines that depend on them, or a gap in a count.
fn stands_alone(note: &Note, lines: &Span) -> bool {
    let first = note.at(lines);
    let next = note.text[lines.end..].lines().next().unwrap_or_default();
    let is_continued = !next.trim().is_empty() && text::indent_len(next) > text::indent_len(first);
    let is_head_of_table = next.starts_with('|') && is_only_markup(next);
    let is_numbered = list_marker(first).is_some() && first.trim_start().starts_with(|c: char| c.is_ascii_digit());
    !is_continued && !is_head_of_table && !is_numbered && entry_at(note, lines.clone()).is_none()
}

/// What goes with the sentence or row of `mention`. `None` where that would break a heading, a list or the header.
pub fn sentence(note: &Note, mention: &Mention) -> Option<Span> {
    let fact = holding(note.facts(), |fact| &fact.span, mention.span.start)?;
    let lines = text::whole_lines(&note.text, fact.span.clone());
    let is_in_pointer = note
        .links_in(&fact.span)
        .iter()
        .any(|link| entry_at(note, lines.clone()).is_some_and(|entry| entry.links[0].whole == link.whole));
    let sentence = note.at(&fact.span);
    let splits_markup =
        sentence.matches("**").count() % 2 == 1 || sentence.matches('(').count() != sentence.matches(')').count();
    if !matches!(fact.form, Form::Sentence | Form::Row) || is_in_pointer || splits_markup || sentence.ends_with(':') {
        return None;
    }
    with_spacing(note, &fact.span)
}

/// One cut for two of [`sentence`]'s that both take the space between them.
pub fn joined(note: &Note, first: &Span, second: &Span) -> Option<Span> {
    let words = note.text[first.start..second.end].trim();
    let start = first.start + text::indent_len(note.at(first));
    with_spacing(note, &(start..start + words.len()))
}

/// Whole sentences, with the space or the line that they would leave behind.
fn with_spacing(note: &Note, words: &Span) -> Option<Span> {
    // A note with nothing left in it is better archived.
    note.facts().iter().find(|other| other.is_body() && !text::overlap(&other.span, words))?;
    let lines = text::whole_lines(&note.text, words.clone());
    let before = &note.text[lines.start..words.start];
    let after = &note.text[words.end..lines.end];
    let opens_its_line = before[list_marker(before).unwrap_or(0)..].trim().is_empty();
    let rest = &note.text[words.end..];
    let goes_on_below = list_marker(before).is_some() && !stands_alone(note, &lines);
    match (opens_its_line, after.trim().is_empty()) {
        (true, true) if goes_on_below => None,
        (true, true) => Some(lines),
        (_, false) => Some(words.start..words.end + rest.len() - rest.trim_start().len()),
        (false, true) => Some(lines.start + before.trim_end().len()..words.end),
    }
}

/// Whether a remark after `mention` would leave its heading, command or word whole.
pub fn has_room_for_remark(note: &Note, mention: &Mention) -> bool {
    let line = note.at(&text::whole_lines(&note.text, mention.outer.clone()));
    let rest = &note.text[mention.outer.end..];
    let is_plain_text = mention.outer == mention.span;
    let is_command_line = is_plain_text && (line.starts_with("    ") || line.starts_with(['\t', '$']));
    let outline = note.outline();
    let start = mention.span.start;
    let is_in_body = start >= note.body_start() && !mention.is_in_code_block(note);
    if !is_in_body || is_command_line || outline.in_definition(start) || outline.heading_at(start).is_some() {
        return false;
    }
    // After a path in plain text, the next word may be an argument.
    let is_path = is_plain_text && note.at(&mention.span).contains('/');
    let next = if is_path { rest.trim_start_matches(' ') } else { rest };
    let is_name_within =
        next.starts_with(['.', ':']) && next[1..].starts_with(|c: char| c.is_alphanumeric() || "`:".contains(c));
    let is_free = |c: char| c.is_whitespace() || PUNCTUATION.contains(c) || word::is_cjk(c);
    !is_name_within && (next.starts_with("-->") || next.chars().next().is_none_or(is_free))
}
