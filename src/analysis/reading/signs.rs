//! What a sentence does with a path or a name, other than to say that it is there today.
//!
//! Dates and quotation marks are read in any language, and words in a few. Either only ever adds doubt.

use std::sync::LazyLock;

use regex::Regex;

use super::doubt::Doubt;
use super::mention::Mention;
use super::surroundings::{Surroundings, prose};
use crate::note::Note;
use crate::note::text::pattern;
use crate::store::KindName;
use crate::words::citations::{
    BAD_VALUE, BANNED_LIST, CLOSED, DECISION, DECISION_CONTEXT, DENIED_AFTER, DENIED_BEFORE, DENIED_ELSEWHERE, ENGLISH,
    FILES_TOUCHED, FINISHED_WORK, MADE_BY_A_PROGRAM, NAME_DENIED, NAMED_DAY, NARRATION, RECORD_LABEL, RECORD_NAME,
    REPOSITORY,
};
use crate::words::time::PRESENT;

/// A word that is more characters than this from a mention is probably about something else.
const REACH: usize = 70;
/// How many characters after a mention can still be said of it, as in "is generated".
const PREDICATE_REACH: usize = 24;
/// A text with fewer words of prose has no language to speak of.
const FEWEST_WORDS: usize = 4;
/// A heading with no more words than this, its `#` included, is a label for what stands under it.
const MOST_WORDS_IN_LABEL: usize = 6;
/// How many bytes of a note tell its language.
const LANGUAGE_SAMPLE: usize = 2000;
const QUOTATION_MARKS: [(char, char); 5] = [('“', '”'), ('„', '“'), ('«', '»'), ('「', '」'), ('『', '』')];
const COMMIT_ID_LENGTHS: std::ops::RangeInclusive<usize> = 7..=40;
const CLAUSE_ENDS: [char; 4] = [';', '—', '|', '；'];
/// Claude Code's index. An agent takes all of it for current, since it is given it in every session.
const LOADED_INDEX: &str = "MEMORY.md";

/// A year and a month, a day with its year last, or a year after the name of a month in any language.
static DATE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(concat!(
        r"\b20[0-9]{2}(?:[-/.][01]?[0-9]\b|年|년|[01][0-9][0-3][0-9]\b)|\b[0-3]?[0-9][-/.][0-3]?[0-9][-/.]20[0-9]{2}\b",
        r"|\b[0-3]?[0-9]\.? (?:de )?[^\s0-9]{3,12} (?:de )?20[0-9]{2}\b",
    ))
});

/// A folder outside the project, or what looks like `owner/repository` near the start of a sentence.
static PLACE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(concat!(
        r"(?:^|[ `(])(?:(?:\.\.|~|/home|/Users)(?:/[A-Za-z0-9_-]+)+)/?[ `,:)]",
        r"|^[^ ]{1,4} `?(?<slug>[A-Za-z0-9_-]+/[A-Za-z0-9_-]+)[ `,:]",
    ))
});

/// What has happened to the thing that a note mentions.
#[derive(Clone, Copy, PartialEq)]
pub enum Change {
    Moved,
    Deleted,
}

pub fn doubt_in_text(note: &Note, mention: &Mention, change: Change, kind: KindName) -> Option<Doubt> {
    let around = Surroundings::of(note, mention);
    let is_deleted = change == Change::Deleted;
    if is_denied(&around) {
        Some(Doubt::MayBeDenied)
    } else if is_in_other_repository(&around) || follows_another_folder(note, mention) {
        Some(Doubt::OtherRepository)
    } else if is_generated(&around, change) {
        Some(Doubt::Generated)
    } else if is_quoted(&around) || is_in_message(note, mention) {
        Some(Doubt::Quoted)
    } else if is_record(note, &around, kind) || (is_deleted && is_account_of_the_past(note, &around, kind)) {
        Some(Doubt::Record)
    } else if (note.is_from_user() || (is_deleted && !around.introductions.is_empty())) && is_foreign(note) {
        Some(Doubt::Language)
    } else {
        None
    }
}

/// A name is denied far less often than what it does, as in "never call `flush` twice". So a denial must be right beside it.
pub fn doubt_about_name(note: &Note, mention: &Mention, kind: KindName) -> Option<Doubt> {
    let around = Surroundings::of(note, mention);
    let is_called_bad =
        [just_before(&around), just_after(&around, PREDICATE_REACH)].iter().any(|text| BAD_VALUE.is_match(text));
    if NAME_DENIED.is_match(&around.before) || DENIED_AFTER.is_match(&around.after) {
        Some(Doubt::Denied)
    } else if is_called_bad
        || BANNED_LIST.is_match(&around.before)
        || is_under_a_denial(&around)
        || around.sentence().iter().any(|text| DENIED_ELSEWHERE.is_match(text))
    {
        Some(Doubt::MayBeDenied)
    } else {
        let is_finished = is_account_of_the_past(note, &around, kind).then_some(Doubt::Record);
        let is_unreadable = || (note.is_from_user() && is_foreign(note)).then_some(Doubt::Language);
        doubt_of_place(note, mention, kind).or(is_finished).or_else(is_unreadable)
    }
}

/// The doubts that hold whatever the sentence says of `mention`: it is of another place or time, or is quoted.
pub fn doubt_of_place(note: &Note, mention: &Mention, kind: KindName) -> Option<Doubt> {
    let around = Surroundings::of(note, mention);
    if is_in_other_repository(&around) {
        Some(Doubt::OtherRepository)
    } else if is_quoted(&around) {
        Some(Doubt::Quoted)
    } else {
        is_record(note, &around, kind).then_some(Doubt::Record)
    }
}

/// Whether a ban or a record in this note would have been noticed. What a user has laid down is worded too freely.
pub fn is_plain_to_read(note: &Note) -> bool {
    !note.is_from_user() && !is_foreign(note)
}

fn is_foreign(note: &Note) -> bool {
    let start = note.body_start();
    let sample = prose(note, &(start..note.text.floor_char_boundary(start + LANGUAGE_SAMPLE)));
    let words = sample.split_whitespace().filter(|word| word.chars().any(char::is_alphabetic)).count();
    let has_other_letters = sample.chars().any(|c| c.is_alphabetic() && !c.is_ascii());
    (words >= FEWEST_WORDS || has_other_letters) && !ENGLISH.is_match(&sample)
}

/// The end of the clause that leads up to the mention.
fn just_before(around: &Surroundings) -> &str {
    let clause = around.before.rsplit(CLAUSE_ENDS).next().unwrap_or_default();
    let far = clause.char_indices().rev().nth(REACH);
    far.map_or(clause, |(offset, _)| clause[offset..].trim_start_matches(char::is_alphanumeric))
}

fn just_after(around: &Surroundings, reach: usize) -> &str {
    let far = around.after.char_indices().nth(reach);
    far.map_or(&around.after, |(offset, _)| &around.after[..offset])
}

fn is_denied(around: &Surroundings) -> bool {
    let near = [just_before(around), just_after(around, REACH), &around.own_label];
    DENIED_BEFORE.is_match(just_before(around))
        || DENIED_AFTER.is_match(&around.after)
        || near.iter().any(|text| BAD_VALUE.is_match(text))
        || around.sentence().iter().any(|text| DENIED_ELSEWHERE.is_match(text))
        || is_under_a_denial(around)
}

/// As in a list under "Do not use". A long heading states something of its own.
fn is_under_a_denial(around: &Surroundings) -> bool {
    let heading = around.headings.first().filter(|title| title.split_whitespace().count() <= MOST_WORDS_IN_LABEL);
    let lists = [&DENIED_BEFORE, &BAD_VALUE, &DENIED_ELSEWHERE];
    around.introductions.iter().chain(heading).any(|title| lists.iter().any(|list| list.is_match(title)))
}

fn is_in_other_repository(around: &Surroundings) -> bool {
    let mut texts = around.sentence().into_iter().chain([around.lead.as_str()]).chain(around.titles());
    texts.any(|text| REPOSITORY.captures_iter(text).any(|found| found.name("own").is_none()))
}

/// Whether the sentence has already named a place that the path does not start with, and may be read from.
fn follows_another_folder(note: &Note, mention: &Mention) -> bool {
    let start = mention.sentence_in(note).start.min(mention.outer.start);
    let mut places = PLACE.captures_iter(&note.text[start..mention.outer.start]);
    places.any(|found| found.name("slug").is_none_or(|slug| !note.at(&mention.span).contains(slug.as_str())))
}

fn is_generated(around: &Surroundings, change: Change) -> bool {
    // After the path, "writes" and "builds" tell what the file does, and not what makes it.
    let is_made = |text: &str| MADE_BY_A_PROGRAM.find_iter(text).any(|word| !word.as_str().ends_with('s'));
    if is_made(just_after(around, PREDICATE_REACH)) {
        return true;
    }
    // A file that leaves git when it starts to be generated looks deleted, and never moved.
    change == Change::Deleted && (MADE_BY_A_PROGRAM.is_match(just_before(around)) || around.titles().any(is_made))
}

/// Whether the mention stands in a code span that holds a program's message, such as `error: a.py not found`.
fn is_in_message(note: &Note, mention: &Mention) -> bool {
    mention.is_in_backticks(note) && note.text[mention.outer.start..mention.span.start].contains(": ")
}

fn is_quoted(around: &Surroundings) -> bool {
    let before = format!("{}{}", around.lead, around.before);
    let is_in_marks = |(open, close): (char, char)| before.rfind(open) > before.rfind(close);
    let is_in_single_marks = around.before.contains(" '") && around.after.contains('\'');
    around.is_in_block_quote
        || before.matches('"').count() % 2 == 1
        || is_in_single_marks
        || QUOTATION_MARKS.into_iter().any(is_in_marks)
}

fn is_dated(text: &str) -> bool {
    DATE.is_match(text) || NAMED_DAY.is_match(text)
}

/// By its file's name, in which `_` parts words too, or by the `name` in its header.
fn is_named_as_log(note: &Note) -> bool {
    let stem = note.path.stem();
    RECORD_NAME.is_match(stem) || is_dated(&stem.replace('_', " ")) || note.field("name").is_some_and(is_dated)
}

/// The first word may be the mark of a heading or an item.
fn starts_with_date(text: &str) -> bool {
    text.split_whitespace().take(2).any(is_dated)
}

fn is_dated_entry(note: &Note, around: &Surroundings) -> bool {
    // In the index, a date after a heading's words only tells when its facts were last looked at.
    let dates_its_section = if note.path.as_str() == LOADED_INDEX { starts_with_date } else { is_dated };
    let nearby = [&around.own_label, &around.before, just_after(around, PREDICATE_REACH)];
    nearby.into_iter().any(is_dated)
        || starts_with_date(&around.lead)
        || around.introductions.iter().any(|title| is_dated(title))
        || around.headings.iter().any(|title| dates_its_section(title))
}

fn is_record(note: &Note, around: &Surroundings, kind: KindName) -> bool {
    // A wiki puts a date in the name of every page, and a learned doc may be named for any subject.
    let is_log = kind == KindName::Memory && is_named_as_log(note);
    is_log
        || is_dated_entry(note, around)
        || around.titles().any(names_a_commit)
        || around.titles().any(|title| RECORD_LABEL.is_match(title))
        || (kind == KindName::Memory && around.titles().any(|title| FILES_TOUCHED.is_match(title)))
        || (around.titles().any(|title| DECISION_CONTEXT.is_match(title)) && records_a_decision(note))
}

/// What stands under a commit's id tells what that commit did.
fn names_a_commit(title: &str) -> bool {
    let is_id = |word: &str| {
        let has_both = word.contains(char::is_numeric) && word.contains(char::is_alphabetic);
        COMMIT_ID_LENGTHS.contains(&word.len()) && has_both && word.chars().all(|c| c.is_ascii_hexdigit())
    };
    title.split(|c: char| !c.is_alphanumeric()).any(is_id)
}

fn records_a_decision(note: &Note) -> bool {
    let mut titles = note.outline().headings.iter().map(|heading| &heading.title);
    DECISION.is_match(note.path.as_str()) || titles.any(|title| DECISION.is_match(title))
}

/// A new path still leads to the work that was done. A remark that its file has since gone helps nobody.
///
/// In a learned doc such an account is how the reader finds the code that the lesson is about.
fn is_finished_work(around: &Surroundings, kind: KindName) -> bool {
    let mut texts = [just_before(around), just_after(around, PREDICATE_REACH)].into_iter().chain(around.titles());
    kind == KindName::Memory && texts.any(|text| FINISHED_WORK.is_match(text))
}

/// What is told of the past stays true when its code goes.
fn is_account_of_the_past(note: &Note, around: &Surroundings, kind: KindName) -> bool {
    let sentence = format!("{}_{}", around.before, around.after);
    let is_narrated = NARRATION.is_match(&sentence) && !PRESENT.is_match(&sentence);
    let follows_a_date = is_dated(&around.lead) && note.path.as_str() != LOADED_INDEX;
    is_finished_work(around, kind) || (kind == KindName::Memory && (is_narrated || follows_a_date || is_closed(note)))
}

/// Whether the note's description or its opening line says that its subject is over.
pub fn is_closed(note: &Note) -> bool {
    let opening = note.body().lines().find(|line| !line.trim().is_empty() && !line.starts_with('#'));
    note.path.as_str() != LOADED_INDEX && note.label().into_iter().chain(opening).any(|text| CLOSED.is_match(text))
}
