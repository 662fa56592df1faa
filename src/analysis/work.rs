//! What a note says of a piece of work: that it is still to do, or that it is done.
//!
//! These tests rest on word lists, so only git can prove the note wrong.

use super::reading::{Mention, Surroundings};
use crate::note::Note;
use crate::note::outline::list_marker;
use crate::note::text::{self, Span};
use crate::words::citations::NARRATION;
use crate::words::work::{
    ANY_PLAN, DONE, DONE_STATUS, ENDS_ITS_PHRASE, MAKING, OPEN_AFTER, OPEN_BEFORE, OPEN_HEADING, OPEN_LABEL, PLANNED,
    STATUS_LABEL, UNFINISHED, UNMERGED, WISH,
};

const CLAUSE_ENDS: [char; 3] = [';', '；', '|'];
const OPEN_BOX: &str = "[ ]";

/// Whether the note calls the work at `mention` open.
pub fn is_open(note: &Note, mention: &Mention) -> bool {
    let around = Surroundings::of(note, mention);
    let before = around.before.rsplit(CLAUSE_ENDS).next().unwrap_or_default();
    let after = around.after.split(CLAUSE_ENDS).next().unwrap_or_default();
    let leads_its_item =
        !before.contains(char::is_alphanumeric) && around.lead.trim_start_matches(['-', '*', ' ']).is_empty();
    let is_said = (OPEN_BEFORE.is_match(before) && !NARRATION.is_match(before))
        || (OPEN_AFTER.is_match(after) && !DONE.is_match(before));
    let is_listed = || is_listed_as_open(note, mention, &around) && !is_ticked_off(note, mention);
    let is_open = is_said || (leads_its_item && (is_listed() || UNMERGED.is_match(line_of(note, mention))));
    is_open && !mention.is_in_code_block(note)
}

fn line_of<'a>(note: &'a Note, mention: &Mention) -> &'a str {
    note.at(&text::whole_lines(&note.text, mention.span.clone()))
}

fn is_ticked_off(note: &Note, mention: &Mention) -> bool {
    DONE.is_match(line_of(note, mention))
}

fn is_listed_as_open(note: &Note, mention: &Mention, around: &Surroundings) -> bool {
    let line = line_of(note, mention);
    let has_open_box = list_marker(line).is_some_and(|marker| line[marker..].starts_with(OPEN_BOX));
    let mut titles = [&around.own_label].into_iter().chain(&around.introductions).chain(around.headings.first());
    has_open_box || titles.any(|title| OPEN_HEADING.is_match(title.trim().trim_end_matches(['*', ':'])))
}

/// Whether the note says that the file or name at `mention` is yet to be made.
pub fn is_to_be_made(note: &Note, mention: &Mention) -> bool {
    if !may_hold_plans(note) {
        return false;
    }
    let around = Surroundings::of(note, mention);
    let is_planned = PLANNED.is_match(&around.after);
    let is_listed = || {
        is_listed_as_open(note, mention, &around)
            || OPEN_BEFORE.is_match(&around.before)
            || WISH.is_match(&around.before)
    };
    !is_ticked_off(note, mention)
        && (is_planned || (MAKING.is_match(&around.before) && ENDS_ITS_PHRASE.is_match(&around.after) && is_listed()))
}

/// A quick test that rules out most notes.
pub fn may_hold_plans(note: &Note) -> bool {
    ANY_PLAN.is_match(&note.text)
}

/// Whether the file at `mention` is spoken of as one that could or should be there.
pub fn is_wish(note: &Note, mention: &Mention) -> bool {
    let around = Surroundings::of(note, mention);
    let mut texts = around.sentence().into_iter().chain(around.titles());
    MAKING.is_match(&around.before)
        || is_listed_as_open(note, mention, &around)
        || texts.any(|text| WISH.is_match(text))
}

/// Where the note gives its own status as done: in its header, or in its first line that has such a label.
pub fn says_it_is_done(note: &Note) -> Option<Span> {
    let mut fields = note.header().into_iter().flat_map(|header| &header.fields);
    if let Some(status) = fields.find(|field| field.key == "status") {
        return DONE_STATUS.is_match(&status.value).then(|| text::whole_lines(&note.text, status.raw.clone()));
    }
    let opens_its_line = |start: usize| {
        let before = note.body()[..start].trim_end_matches(['#', '>', '*', ' ', '-']);
        before.is_empty() || before.ends_with('\n')
    };
    let labels = STATUS_LABEL.find_iter(note.body()).filter(|label| opens_its_line(label.start()));
    let mut statuses = labels.map(|label| note.body_start() + label.end());
    let start = statuses.next().unwrap_or_else(|| note.text.len() - note.body().trim_start().len());
    let is_only_status = statuses.next().is_none();
    (is_only_status && DONE_STATUS.is_match(&note.text[start..])).then(|| text::whole_lines(&note.text, start..start))
}

pub fn has_open_work(note: &Note) -> bool {
    let body = note.body();
    body.contains(OPEN_BOX)
        || UNFINISHED.is_match(body)
        || body.lines().any(|line| OPEN_LABEL.is_match(line))
        || note.outline().headings.iter().any(|heading| OPEN_HEADING.is_match(&heading.title))
}
