//! How much a line of an index is needed in every session.
//!
//! A line may go only on a positive sign: its work is finished, or it points to a log or to a project note. It must stay
//! on any sign that it is a rule, a warning or open work. Those signs are structural first, so that they hold in any
//! language: the type of its note, its marks, its emphasis, and the company that it keeps. Words only add to them.

use std::sync::LazyLock;

use jiff::civil::Date;
use regex::Regex;
use rustc_hash::FxHashMap;

use super::items::section_start;
use super::pins;
use crate::analysis::reading::records;
use crate::note::entry::{Entry, entries, entry_at};
use crate::note::outline::Heading;
use crate::note::text::{self, Span, pattern};
use crate::note::{Note, date};
use crate::store::{Names, Snapshot};
use crate::words::index::{FINISHED, OPEN_HEADING, PAST_HEADING, RULE, RULE_HEADING, STILL_OPEN};
use crate::words::pinned::PINNED;

/// Stars, pins and warning signs, or an exclamation mark that ends a sentence.
static WARNING_MARK: LazyLock<Regex> = LazyLock::new(|| pattern(r"[★☆⭐🌟📌⚠❗❕‼🚨⛔🚫🛑🔴🔥☠！]|[\pL!]!(?:[\s*]|$)"));
/// An unticked box, or a sign for a fault or for work under way.
static OPEN_MARK: LazyLock<Regex> = LazyLock::new(|| pattern(r"^\s*(?:[-*+]|[0-9]+\.) \[ \]|[☐🐛🐞🚧⏳]"));
/// A ticked box, a tick, or a line that is struck out.
static DONE_MARK: LazyLock<Regex> = LazyLock::new(|| pattern(r"^\s*(?:[-*+]|[0-9]+\.) (?:\[[xX]\]|~~)|[✅✔✓☑]"));
/// Bold words that only name what a line is about, as in `- **Fuse**: blue`.
static BOLD_LABEL: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^[\s|>0-9.*+-]*?\*\*[^*\[]+(?:[:：]\*\*|\*\*\s*(?:[:：—–|(]|-+ ))"));
static BOLD: LazyLock<Regex> = LazyLock::new(|| pattern(r"\*\*([^*\s][^*]*)\*\*"));
static CODE_SPAN: LazyLock<Regex> = LazyLock::new(|| pattern("`[^`]*`"));

/// Claude Code's types, which also start the names of the files that it writes.
const TYPES: [&str; 4] = ["user", "feedback", "project", "reference"];
const USERS_TYPES: [&str; 2] = ["user", "feedback"];
/// Fewer pointers say nothing about what their section is for.
const FEWEST_TO_MARK_A_SECTION: usize = 2;
/// Fewer bold lines are no habit, however short the index is.
const FEWEST_FOR_A_HABIT: usize = 10;

/// In bytes. A longer line is an account, and a mark or a word far into it is about one of its details.
const LONGEST_OPENING: usize = 400;

/// Least needed first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Need {
    Finished,
    /// It points to a record of this day. The older, the less it is needed.
    Log(Date),
    /// It is one of many that are about to be added, so the agent has done without it so far.
    New,
    /// The same, but it would have to stay if it loaded already.
    NewRule,
    /// It points to a project note, and tells of this day.
    Dated(Date),
    /// It points to a project note.
    Project,
    /// Nothing shows either that it may go or that it must stay.
    Unknown,
    Stays(Reason),
}

/// Why a line must go on loading.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, strum::Display)]
pub enum Reason {
    #[strum(to_string = "an emphasised line")]
    Emphasis,
    #[strum(to_string = "open work")]
    OpenWork,
    #[strum(to_string = "a standing rule or warning")]
    Rule,
}

impl Need {
    pub fn must_stay(self) -> bool {
        matches!(self, Self::Stays(_))
    }
}

/// An index, with what has to be known of it as a whole to judge one line.
pub struct Needs<'a> {
    index: &'a Note,
    names: Names<'a>,
    /// For the start of each heading, the need that it gives the lines under it.
    by_heading: FxHashMap<usize, Need>,
    /// Where most lines have bold words, those single nothing out.
    bold_is_habit: bool,
}

impl<'a> Needs<'a> {
    pub fn of(live: &'a Snapshot, index: &'a Note) -> Self {
        let lines = index.body().lines().filter(|line| !line.trim().is_empty() && !line.starts_with('#'));
        let bold_lines = lines.clone().filter(|line| is_emphasised(line)).count();
        let bold_is_habit = bold_lines >= FEWEST_FOR_A_HABIT && bold_lines * 2 > lines.count();
        let mut needs = Self { index, names: live.names(), by_heading: FxHashMap::default(), bold_is_habit };
        for heading in index.outline().headings.iter().filter(|heading| !is_title(index, heading)) {
            if let Some(need) = need_under(&heading.title) {
                needs.by_heading.insert(heading.span.start, need);
            }
        }
        for section in needs.sections_of_users_words() {
            needs.by_heading.insert(section, Need::Stays(Reason::Rule));
        }
        needs
    }

    /// The need of the entry or block at `span`, which covers whole lines.
    pub fn at(&self, span: &Span) -> Need {
        let first_line = text::whole_lines(&self.index.text, span.start..span.start);
        let entry = entry_at(self.index, first_line);
        let note_type = entry.as_ref().and_then(|entry| self.type_of(entry));
        let above = self.index.outline().above(span.start);
        let by_heading = above.filter_map(|heading| self.by_heading.get(&heading.span.start)).max().copied();
        let lines = self.prose_of(span, entry.as_ref());
        let any_line = |is_so: &dyn Fn(&str) -> bool| lines.iter().any(|line| is_so(line));

        let is_users_word = note_type.is_some_and(|name| USERS_TYPES.contains(&name));
        let is_pinned = pins::is_pinned(self.index.at(span));
        if is_pinned || is_users_word || any_line(&is_rule) || by_heading == Some(Need::Stays(Reason::Rule)) {
            return Need::Stays(Reason::Rule);
        }
        let is_finished = any_line(&says_finished);
        // "BUG in the meter, FIXED" is over, but "FIXED here, still open there" is not.
        let is_open = any_line(&|line| OPEN_MARK.is_match(line) || ends_open(line));
        if is_open || (by_heading == Some(Need::Stays(Reason::OpenWork)) && !is_finished) {
            return Need::Stays(Reason::OpenWork);
        }
        if is_finished || by_heading == Some(Need::Finished) {
            return Need::Finished;
        }
        // In the account of a day or a job, bold marks what mattered then.
        let mut sections = self.index.outline().above(span.start).filter(|heading| !is_title(self.index, heading));
        let mut is_in_account = || sections.any(|heading| records::heads_an_occasion(self.index, &heading.title));
        if !self.bold_is_habit && any_line(&is_emphasised) && !is_in_account() {
            return Need::Stays(Reason::Emphasis);
        }
        if let Some(day) = entry.and_then(|entry| self.target_of(&entry)).and_then(Note::log_date) {
            return Need::Log(day);
        }
        match (note_type, date::all_in(self.index.at(span)).max()) {
            (Some("project"), Some(day)) => Need::Dated(day),
            (Some("project"), None) => Need::Project,
            _ => Need::Unknown,
        }
    }

    /// The note that `entry` points to, if it is there.
    pub fn target_of(&self, entry: &Entry) -> Option<&'a Note> {
        self.names.follow(self.index, entry.links[0]).and_then(|path| self.names.get(&path))
    }

    /// The type of the note that `entry` points to. Of a note that is gone, only the name is left to tell.
    pub fn type_of(&self, entry: &Entry) -> Option<&'a str> {
        match self.target_of(entry) {
            Some(note) => type_of(note),
            None => type_in_name(entry.links[0].path()?.stem()),
        }
    }

    /// The lines at `span` without their code, and the label and hook of its entry, each as if it began a line.
    fn prose_of(&self, span: &Span, entry: Option<&Entry>) -> Vec<String> {
        let mut lines = Vec::new();
        for (line, written) in text::lines(self.index.at(span)) {
            if self.index.outline().code_block_at(span.start + line.start).is_none() {
                lines.push(written.trim_end());
            }
        }
        if let Some(entry) = entry {
            lines.extend([self.index.at(&entry.links[0].label), entry.hook(self.index)]);
        }
        let openings = lines.into_iter().map(|line| &line[..line.floor_char_boundary(LONGEST_OPENING)]);
        openings.map(|line| CODE_SPAN.replace_all(line, "`").into_owned()).collect()
    }

    /// The starts of the headings under which all pointers lead to what the user said, whatever their titles are.
    fn sections_of_users_words(&self) -> Vec<usize> {
        let mut sections = Vec::new();
        let entries = entries(self.index);
        let section_of = |entry: &Entry| section_start(self.index, entry.span.start);
        for of_a_section in entries.chunk_by(|a, b| section_of(a) == section_of(b)) {
            let Some(heading) = self.index.outline().section_at(of_a_section[0].span.start) else { continue };
            let types = of_a_section.iter().filter_map(|entry| self.type_of(entry)).collect::<Vec<_>>();
            if types.len() >= FEWEST_TO_MARK_A_SECTION && types.iter().all(|name| USERS_TYPES.contains(name)) {
                sections.push(heading.span.start);
            }
        }
        sections
    }
}

/// The type in a note's header, or else the one that starts its file name.
pub fn type_of(note: &Note) -> Option<&str> {
    note.field("type").or_else(|| type_in_name(note.path.stem()))
}

/// The type that starts a name or a title, as in `feedback_tabs` or "Projects".
pub fn type_in_name(name: &str) -> Option<&'static str> {
    let first_word = name.split(['_', '-', ' ']).next()?.trim_end_matches('s');
    TYPES.into_iter().find(|known| known.eq_ignore_ascii_case(first_word))
}

/// Whether `heading` names the whole index rather than a section of it.
pub fn is_title(index: &Note, heading: &Heading) -> bool {
    heading.level == 1 && index.outline().headings.first().is_some_and(|first| first.span == heading.span)
}

pub fn is_over_the_past(title: &str) -> bool {
    PAST_HEADING.is_match(title) || says_finished(title)
}

fn need_under(title: &str) -> Option<Need> {
    if WARNING_MARK.is_match(title) || PINNED.is_match(title) || RULE_HEADING.is_match(title) {
        Some(Need::Stays(Reason::Rule))
    } else if is_over_the_past(title) {
        Some(Need::Finished)
    } else if OPEN_MARK.is_match(title) || OPEN_HEADING.is_match(title) {
        Some(Need::Stays(Reason::OpenWork))
    } else {
        None
    }
}

fn is_rule(line: &str) -> bool {
    WARNING_MARK.is_match(line) || PINNED.is_match(line) || RULE.is_match(line)
}

fn says_finished(line: &str) -> bool {
    DONE_MARK.is_match(line) || FINISHED.is_match(line)
}

/// Whether the last status that `line` gives is an open one.
fn ends_open(line: &str) -> bool {
    let Some(open) = STILL_OPEN.find_iter(line).last() else { return false };
    !FINISHED.is_match(&line[open.end()..])
}

fn is_emphasised(line: &str) -> bool {
    line.contains("**") && BOLD.is_match(&BOLD_LABEL.replace(line, ""))
}
