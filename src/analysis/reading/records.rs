//! Text that records the past. It stays true when the code changes, so no fix is proposed for it.
//!
//! Dates, commit ids and the numbers of pull requests and tickets are read in any language, and words in English.

use std::sync::LazyLock;

use itertools::Itertools;
use regex::Regex;

use super::surroundings::Surroundings;
use crate::note::Note;
use crate::note::text::pattern;
use crate::store::{KindName, MEMORY_INDEX, MOST_LINES_LOADED};
use crate::words::citations::{
    CLOSED, DATE_LABEL, DATE_STAMP, DECISION, DECISION_CONTEXT, DECISION_NUMBER, FILES_TOUCHED, FINISHED_WORK,
    MONTH_IN_NAME, NAMED_DAY, NARRATION, OCCASION_LABEL, PROVENANCE, PULL_REQUEST, RECORD_LABEL, RECORD_NAME,
    TICKED_OFF,
};
use crate::words::time::PRESENT;
use crate::words::work::{NOT_A_TICKET, NUMBERED_JOB, PIECE_OF_WORK};

/// The title of a note and the labels under it.
const OPENING_LINES: usize = 8;
/// In bytes. An item that gives a date this early gives it for all that follows.
const LONGEST_OPENING: usize = 80;
/// A banner stands first, or under one line that says what the note is.
const LINES_FOR_A_BANNER: usize = 2;
/// In bytes. A shorter line only gives a date.
const SHORTEST_BANNER: usize = 80;
const COMMIT_ID_LENGTHS: std::ops::RangeInclusive<usize> = 7..=40;

/// A year and a month, a day with its year last, or a year after the name of a month in any language.
static DATE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(concat!(
        r"\b20[0-9]{2}(?:[-/.][01]?[0-9]\b|年|년|[01][0-9][0-3][0-9]\b)|\b[0-3]?[0-9][-/.][0-3]?[0-9][-/.]20[0-9]{2}\b",
        r"|\b[0-3]?[0-9]\.? (?:de )?[^\s0-9]{3,12} (?:de )?20[0-9]{2}\b",
    ))
});

/// As `ORC-12` is written in a text, and `orc12` or `orc-12` in the name of a file.
static TICKET: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?i)\b[a-z]{2,6}[- ]?[0-9]+\b"));

/// As `WO13` is. With one digit, it would more likely be a product.
static JOB_WITHOUT_A_HYPHEN: LazyLock<Regex> = LazyLock::new(|| pattern(r"^([A-Z]{2,4})([0-9]{2,3})$"));

fn is_dated(text: &str) -> bool {
    (text.contains("20") && DATE.is_match(text)) || NAMED_DAY.is_match(text)
}

/// The words of a note's file name.
fn name_of(note: &Note) -> String {
    note.path.stem().replace(['_', '-'], " ")
}

/// By its file's name, in which `_` parts words too, or by the `name` in its header.
pub fn is_named_for_a_time(note: &Note) -> bool {
    is_dated(&note.path.stem().replace('_', " "))
        || MONTH_IN_NAME.is_match(&name_of(note))
        || note.field("name").is_some_and(is_dated)
}

pub fn is_named_as_log(note: &Note) -> bool {
    RECORD_NAME.is_match(note.path.stem()) || is_named_for_a_time(note)
}

/// Whether `title` names one ticket, story or pull request, which `note` also writes as a tracker does.
pub fn names_one_job(note: &Note, title: &str) -> bool {
    let mut tickets = TICKET.find_iter(title).filter_map(|found| {
        let (tracker, number) = found.as_str().split_at(found.as_str().find(|c: char| c.is_ascii_digit())?);
        Some(format!("{}-{number}", tracker.trim_end_matches(['-', ' '])))
    });
    let is_ticket = |ticket: String| !NOT_A_TICKET.is_match(&ticket) && note.text.contains(&ticket);
    opens_with_a_job(note, title)
        || NUMBERED_JOB.is_match(title)
        || tickets.any(|ticket| is_ticket(ticket.to_uppercase()))
}

/// Whether the first word of `title` is a job such as `WO13`, which `note` also writes in capitals.
fn opens_with_a_job(note: &Note, title: &str) -> bool {
    let word = title.split(' ').next().unwrap_or_default().to_uppercase();
    let Some(found) = JOB_WITHOUT_A_HYPHEN.captures(&word) else { return false };
    let (_, [tracker, number]) = found.extract();
    !NOT_A_TICKET.is_match(&format!("{tracker}-{number}")) && note.text.contains(&word)
}

/// Whether a heading of `note` stands over what happened on one day, or in one job.
pub fn heads_an_occasion(note: &Note, title: &str) -> bool {
    is_dated(title) || names_one_job(note, title)
}

/// Whether the whole note tells of one day, one review or one job. What the user has laid down outlives its occasion.
pub fn is_about_one_occasion(note: &Note) -> bool {
    let opens_with_its_date = || note.body().lines().take(OPENING_LINES).any(|line| DATE_LABEL.is_match(line));
    is_named_as_log(note) || (!note.is_from_user() && (names_one_job(note, &name_of(note)) || opens_with_its_date()))
}

/// Whether the note looks like the report of one piece of work. Unlike a date, these signs prove nothing.
pub fn may_report_work(note: &Note) -> bool {
    let is_working_paper = note.header().is_none() && !note.path.folder().is_empty();
    is_working_paper || PIECE_OF_WORK.is_match(&name_of(note))
}

/// The first word may be the mark of a heading or an item.
fn starts_with_date(text: &str) -> bool {
    text.split_whitespace().take(2).any(is_dated)
}

fn is_dated_entry(note: &Note, around: &Surroundings) -> bool {
    // In the index, a date after a heading's words only tells when its facts were last looked at.
    let is_loaded = always_loads(note) && note.text[..around.as_written.start].lines().nth(MOST_LINES_LOADED).is_none();
    let dates_its_section = if is_loaded { starts_with_date } else { is_dated };
    let nearby = [&around.own_label, &around.before, around.predicate()];
    nearby.into_iter().any(is_dated)
        || starts_with_date(&around.lead)
        || (!is_loaded && is_dated(&around.lead[..around.lead.floor_char_boundary(LONGEST_OPENING)]))
        || around.introductions.iter().any(|title| is_dated(title))
        || around.headings.iter().any(|title| dates_its_section(title))
        || (!is_loaded && is_in_entry_with_date(note, around.as_written.start))
}

/// As in a log of decisions, each of which gives its day in a line or a subsection of its own.
fn is_in_entry_with_date(note: &Note, offset: usize) -> bool {
    note.outline().above(offset).filter(|heading| heading.level > 1).any(|entry| {
        let lines = note.at(&entry.content()).lines().filter(|line| !line.trim().is_empty());
        let mut opening = lines.take(OPENING_LINES).chain([""]).tuple_windows();
        opening.any(|(line, next)| DATE_LABEL.is_match(&format!("{line} {next}")))
    })
}

pub(super) fn is_record(note: &Note, around: &Surroundings, kind: KindName) -> bool {
    // A wiki puts a date in the name of every page, and a learned doc may be named for any subject.
    let is_log = kind == KindName::Memory && (is_about_one_occasion(note) || has_a_banner(note));
    is_log
        || is_dated_entry(note, around)
        || around.titles().any(names_a_commit)
        || (kind == KindName::Memory && tells_the_occasion(note, around))
        || around.titles().any(|title| DECISION_NUMBER.is_match(title))
        || around.titles().any(|title| RECORD_LABEL.is_match(title))
        || (kind == KindName::Memory && around.titles().any(|title| FILES_TOUCHED.is_match(title)))
        || (around.titles().any(|title| DECISION_CONTEXT.is_match(title)) && records_a_decision(note))
}

/// What is said beside a commit or a pull request is said of the code as that left it.
pub(super) fn is_about_one_change(note: &Note, around: &Surroundings, kind: KindName) -> bool {
    let mut texts = [note.at(&around.as_written)].into_iter().chain(around.titles());
    kind == KindName::Memory && texts.any(|text| names_a_commit(text) || PULL_REQUEST.is_match(text))
}

fn tells_the_occasion(note: &Note, around: &Surroundings) -> bool {
    let introductions = around.introductions.iter().map(String::as_str);
    introductions.chain([note.at(&around.as_written)]).any(|text| OCCASION_LABEL.is_match(text))
}

/// An agent takes all of the index for current, since it is given it in every session.
pub(super) fn always_loads(note: &Note) -> bool {
    note.path.as_str() == MEMORY_INDEX
}

/// Whether the paragraph names a ticket, and so tells what that ticket did or was to do.
fn names_a_ticket(note: &Note, around: &Surroundings) -> bool {
    let words = note.at(&around.as_written).split(|c: char| !c.is_ascii_alphanumeric() && c != '-');
    words.filter(|word| word.contains('-') && !word.contains(char::is_lowercase)).any(|word| names_one_job(note, word))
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
    let mut texts = [around.just_before(), around.predicate()].into_iter().chain(around.titles());
    match kind {
        KindName::Memory => texts.any(|text| FINISHED_WORK.is_match(text)),
        KindName::Instructions => TICKED_OFF.is_match(&around.before),
        _ => false,
    }
}

/// What is told of the past stays true when its code goes.
pub(super) fn is_account_of_the_past(note: &Note, around: &Surroundings, kind: KindName) -> bool {
    let sentence = format!("{}_{}", around.before, around.after);
    let is_narrated = NARRATION.is_match(&sentence) && !PRESENT.is_match(&sentence);
    let is_near_a_date = (is_dated(&around.lead) || is_dated(&around.after)) && !always_loads(note);
    let tells_of_a_job = !always_loads(note) && names_a_ticket(note, around);
    let is_told = is_narrated || tells_of_a_job || is_near_a_date || PROVENANCE.is_match(&around.before);
    is_finished_work(around, kind) || (kind == KindName::Memory && (is_told || is_closed(note)))
}

/// Whether the note opens with a dated notice in bold. An owner adds one, in any language, to say how things have
/// changed, and keeps the old text under it.
fn has_a_banner(note: &Note) -> bool {
    let is_banner = |line: &str| {
        let is_set_off =
            (line.starts_with('>') && line.contains("**")) || (line.starts_with("**") && line.ends_with("**"));
        is_set_off && line.len() >= SHORTEST_BANNER && is_dated(line) && !DATE_STAMP.is_match(line)
    };
    let lines = note.body().lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with('#'));
    !always_loads(note) && !note.is_from_user() && lines.take(LINES_FOR_A_BANNER).any(is_banner)
}

/// Whether the note's description or its opening line says that its subject is over.
pub fn is_closed(note: &Note) -> bool {
    let opening = note.body().lines().find(|line| !line.trim().is_empty() && !line.starts_with('#'));
    !always_loads(note) && note.label().into_iter().chain(opening).any(|text| CLOSED.is_match(text))
}
