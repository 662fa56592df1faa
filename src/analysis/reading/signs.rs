//! What a sentence does with a path or a name, other than to say that it is there today.
//!
//! Quotation marks are read in any language, and words in a few. Either only ever adds doubt.

use std::sync::LazyLock;

use regex::Regex;

use super::doubt::Doubt;
use super::mention::Mention;
use super::records::{always_loads, is_about_one_change, is_account_of_the_past, is_record};
use super::surroundings::{Surroundings, prose};
use crate::note::Note;
use crate::note::text::pattern;
use crate::store::KindName;
use crate::words::citations::{
    AND_SO_ON, BAD_VALUE, BANNED_LIST, BRANCH, DENIED_AFTER, DENIED_BEFORE, DENIED_ELSEWHERE, ENGLISH, GIVES_WAY,
    ILLUSTRATION, MADE_BY_A_PROGRAM, NAME_DENIED, NAMING_STYLE, REPOSITORY,
};

/// A text with fewer words of prose has no language to speak of.
const FEWEST_WORDS: usize = 4;
/// A heading with no more words than this, its `#` included, is a label for what stands under it.
const MOST_WORDS_IN_LABEL: usize = 6;
/// How many bytes of a note tell its language.
const LANGUAGE_SAMPLE: usize = 2000;
const QUOTATION_MARKS: [(char, char); 5] = [('“', '”'), ('„', '“'), ('«', '»'), ('「', '」'), ('『', '』')];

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
    } else if is_name_of_a_branch(note, mention, &around) {
        Some(Doubt::Example)
    } else if is_generated(&around, change) {
        Some(Doubt::Generated)
    } else if is_quoted(&around) || is_in_message(note, mention) {
        Some(Doubt::Quoted)
    } else if is_record(note, &around, kind)
        || (is_deleted && is_account_of_the_past(note, &around, kind))
        // A pointer that always loads has to lead somewhere, whatever change it tells of.
        || ((is_deleted || !always_loads(note)) && is_about_one_change(note, &around, kind))
    {
        Some(Doubt::Record)
    } else if GIVES_WAY.is_match(&around.after) {
        Some(Doubt::NamesSuccessor)
    } else if is_deleted && (AND_SO_ON.is_match(&around.after) || shows_a_naming_style(note, mention, &around)) {
        Some(Doubt::Example)
    } else if (note.is_from_user() || (is_deleted && !around.introductions.is_empty())) && is_foreign(note) {
        Some(Doubt::Language)
    } else {
        None
    }
}

/// A name is denied far less often than what it does, as in "never call `flush` twice". So a denial must be right beside it.
pub fn doubt_about_name(note: &Note, mention: &Mention, kind: KindName) -> Option<Doubt> {
    let around = Surroundings::of(note, mention);
    let is_called_bad = [around.just_before(), around.predicate()].iter().any(|text| BAD_VALUE.is_match(text));
    if NAME_DENIED.is_match(&around.before) || DENIED_AFTER.is_match(&around.after) {
        Some(Doubt::Denied)
    } else if is_called_bad
        || BANNED_LIST.is_match(&around.before)
        || is_under_a_denial(&around)
        || around.sentence().iter().any(|text| DENIED_ELSEWHERE.is_match(text))
    {
        Some(Doubt::MayBeDenied)
    } else if ILLUSTRATION.is_match(&around.before) || shows_a_naming_style(note, mention, &around) {
        Some(Doubt::Example)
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
        (is_record(note, &around, kind) || is_about_one_change(note, &around, kind)).then_some(Doubt::Record)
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

fn shows_a_naming_style(note: &Note, mention: &Mention, around: &Surroundings) -> bool {
    NAMING_STYLE.is_match(&note.text[around.as_written.start..mention.outer.start])
}

fn is_denied(around: &Surroundings) -> bool {
    let near = [around.just_before(), around.just_after(), &around.own_label];
    DENIED_BEFORE.is_match(around.just_before())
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
    let start = mention.sentence_in(note).start;
    let mut places = PLACE.captures_iter(&note.text[start..mention.outer.start]);
    places.any(|found| found.name("slug").is_none_or(|slug| !note.at(&mention.span).contains(slug.as_str())))
}

/// `feature/*` is written as a folder is, and a project may once have had one of that name.
fn is_name_of_a_branch(note: &Note, mention: &Mention, around: &Surroundings) -> bool {
    let is_prefix = note.at(&mention.span).split_once('/').is_some_and(|(_, rest)| ["", "*", "**"].contains(&rest));
    is_prefix && around.sentence().into_iter().chain(around.titles()).any(|text| BRANCH.is_match(text))
}

fn is_generated(around: &Surroundings, change: Change) -> bool {
    // After the path, "writes" and "builds" tell what the file does, and not what makes it.
    let is_made = |text: &str| MADE_BY_A_PROGRAM.find_iter(text).any(|word| !word.as_str().ends_with('s'));
    if is_made(around.predicate()) {
        return true;
    }
    // A file that leaves git when it starts to be generated looks deleted, and never moved.
    change == Change::Deleted && (MADE_BY_A_PROGRAM.is_match(around.just_before()) || around.titles().any(is_made))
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
