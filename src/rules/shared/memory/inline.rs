//! Text that lives in a memory store's index instead of a note.
//!
//! Each block of it is one of four things: a standing rule, which only works while it loads; text that a note already
//! holds; a caption or overview, which is left alone; or facts that could move, word for word, into a note.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::sync::LazyLock;

use itertools::Itertools;
use regex::Regex;

use crate::analysis::citation::symbols_in;
use crate::analysis::loss::Homes;
use crate::dream::{Action, Confidence, Edit, Evidence, Proposal};
use crate::kinds::memory::dialect::Dialect;
use crate::kinds::memory::index;
use crate::kinds::memory::items::{Item, items};
use crate::note::fact::Fact;
use crate::note::outline::list_marker;
use crate::note::text::{self, Span, count, pattern};
use crate::note::{Note, NotePath, date, plain};
use crate::rules::Pass;
use crate::store::{Role, Snapshot};
use crate::words::index::{OVERVIEW_HEADING, RULE, RULE_HEADING};

pub const STOPS_LOADING: &str =
    "This text stops loading when a session starts; the agent reads it when it follows the pointer.";

/// In bytes. An overview or an explanation this short costs little to keep loaded.
const SHORT_TEXT: usize = 300;
/// In terms. A smaller block states nothing.
const SMALLEST_STATEMENT: usize = 3;
/// In terms. A smaller block is found in some note by chance.
const SMALLEST_HELD_TEXT: usize = 4;
/// In characters. Longer text with a link in it says more than where to look.
const LONGEST_SIGNPOST: usize = 200;
/// In characters. Longer text under the title says more than what the index is.
const LONGEST_PREAMBLE: usize = 400;
/// In characters, for a section with no heading to take its title from.
const LONGEST_TITLE: usize = 50;
/// In characters, as for an index line.
const LONGEST_DESCRIPTION: usize = 150;

#[derive(Default)]
pub struct InlineText<'a> {
    pub standing_rules: Vec<Item>,
    /// By the path of the note that holds it.
    pub held: Vec<HeldText<'a>>,
    /// The largest first.
    pub extractions: Vec<Extraction<'a>>,
}

/// Blocks of the index that one note already says.
pub struct HeldText<'a> {
    pub note: &'a Note,
    /// Where the note says the first of them.
    pub home: &'a Fact,
    /// Never empty.
    pub items: Vec<Item>,
}

/// The facts under one heading of the index, and the note that they could become.
pub struct Extraction<'a> {
    index: &'a Note,
    /// Never empty.
    pub items: Vec<Item>,
    pub title: String,
    moved_text: String,
    path: NotePath,
    note_text: String,
    pointer: String,
}

impl<'a> InlineText<'a> {
    pub fn of(pass: &Pass<'a>, index: &'a Note, dialect: &Dialect) -> Self {
        let (standing_rules, mut others): (Vec<_>, Vec<_>) =
            items(index).into_iter().partition(|item| is_rule(index, item));
        others.retain(|item| !explains_a_rule(index, item, &standing_rules));
        if others.iter().all(|item| is_caption(index, item)) {
            return Self { standing_rules, ..Self::default() };
        }
        let (held, others) = part_held(pass, index, others);

        let by_section = others.into_iter().chunk_by(|item| item.section);
        let mut sections = by_section.into_iter().map(|(_, items)| items.collect_vec()).collect_vec();
        sections.retain(|items| !items.iter().all(|item| is_caption(index, item)) && !is_overview(index, items));
        sections.sort_by_key(|items| Reverse(length_of(items)));
        let mut taken = pass.live.clone();
        let extractions =
            sections.into_iter().map(|items| Extraction::new(index, items, dialect, &mut taken)).collect();
        Self { standing_rules, held, extractions }
    }
}

fn is_rule(index: &Note, item: &Item) -> bool {
    let mut headings = index.outline().above(item.span.start).filter(|heading| heading.level > 1);
    headings.any(|heading| RULE_HEADING.is_match(&heading.title)) || RULE.is_match(index.at(&item.span))
}

/// A short block on the same code as a rule beside it, which would not be understood alone.
fn explains_a_rule(index: &Note, item: &Item, rules: &[Item]) -> bool {
    if item.span.len() > SHORT_TEXT {
        return false;
    }
    let names = symbols_in(index, &item.span);
    let beside = rules.iter().filter(|rule| rule.section == item.section);
    beside.flat_map(|rule| symbols_in(index, &rule.span)).any(|name| names.contains(&name))
}

/// A line of prose that only introduces or signposts.
fn is_caption(index: &Note, item: &Item) -> bool {
    let written = index.at(&item.span);
    let length = written.chars().count();
    let has_link = !index.links_in(&item.span).is_empty() || written.contains("](");
    let is_signpost = has_link || written.starts_with(['_', '(', '>']);
    if size_of(index, item) < SMALLEST_STATEMENT || (is_signpost && length <= LONGEST_SIGNPOST) {
        return true;
    }
    let is_prose = list_marker(written).is_none() && !written.starts_with(['|', '`']);
    let is_under_title = index.outline().above(item.span.start).all(|heading| heading.level == 1);
    let has_values = item.facts(index).iter().any(|fact| !fact.values().is_empty() || !fact.numbers().is_empty());
    is_prose && is_under_title && length <= LONGEST_PREAMBLE && (is_signpost || !has_values)
}

/// A few lines on what the project is, which every session needs.
fn is_overview(index: &Note, items: &[Item]) -> bool {
    let heading = index.outline().above(items[0].span.start).next();
    length_of(items) <= SHORT_TEXT && heading.is_some_and(|heading| OVERVIEW_HEADING.is_match(&heading.title))
}

/// In terms.
fn size_of(index: &Note, item: &Item) -> usize {
    item.facts(index).iter().map(Fact::size).sum()
}

/// In bytes.
fn length_of(items: &[Item]) -> usize {
    items.iter().map(|item| item.span.len()).sum()
}

/// The blocks that a note already holds, and the rest.
fn part_held<'a>(pass: &Pass<'a>, index: &Note, items: Vec<Item>) -> (Vec<HeldText<'a>>, Vec<Item>) {
    let homes = Homes::of(pass.notes(&[Role::Note]));
    let mut held = BTreeMap::new();
    let mut rest = Vec::new();
    for item in items {
        match holder_of(index, &item, &homes) {
            Some((note, home)) => {
                held.entry(&note.path).or_insert(HeldText { note, home, items: Vec::new() }).items.push(item);
            }
            None => rest.push(item),
        }
    }
    (held.into_values().collect(), rest)
}

/// The one note that says all of a block, with the place of its first fact there.
fn holder_of<'a>(index: &Note, item: &Item, homes: &Homes<'a>) -> Option<(&'a Note, &'a Fact)> {
    if size_of(index, item) < SMALLEST_HELD_TEXT || !index.links_in(&item.span).is_empty() {
        return None;
    }
    let found: Vec<_> = item.facts(index).iter().map(|fact| homes.find(fact, 1.0)).collect::<Option<_>>()?;
    if !found.iter().map(|(note, _)| &note.path).all_equal() {
        return None;
    }
    found.first().copied()
}

impl<'a> Extraction<'a> {
    /// `taken` is the store with the notes of earlier extractions, so that no two get the same name.
    fn new(index: &'a Note, items: Vec<Item>, dialect: &Dialect, taken: &mut Snapshot) -> Self {
        let runs = runs_of(index, &items);
        let moved_text = runs.iter().map(|run| text::append_lines(index.at(run), "")).join(text::line_end(&index.text));
        let first_sentence = Note::new(index.path.clone(), moved_text.as_str()).gist();
        let gist = first_sentence.unwrap_or_else(|| plain(&moved_text.replace('|', " ")));
        let title = match index.outline().section_at(runs[0].start) {
            Some(heading) => plain(&heading.title),
            None => text::clip(&gist, LONGEST_TITLE),
        };
        let path = taken.free_path(&file_name(&title));
        taken.put(&path, "");

        let hook = hook(&moved_text).unwrap_or(gist);
        let note_type = if date::all_in(&moved_text).next().is_some() { "project" } else { "reference" };
        let head = dialect.new_note(&path, &title, &text::clip(&hook, LONGEST_DESCRIPTION), note_type);
        let note_text = text::with_line_ends_of(&index.text, &head) + &moved_text;
        let pointer = index::pointer(&title, &path, index::separator(index), &hook);
        Self { index, items, title, moved_text, path, note_text, pointer }
    }

    /// Where its text starts in the index.
    pub fn start(&self) -> usize {
        self.items[0].span.start
    }

    /// "3 lines"
    pub fn lines(&self) -> String {
        count(self.moved_text.lines().count(), "line")
    }

    /// `None` for a single line whose pointer would say the same at greater length.
    pub fn proposal(&self) -> Option<Proposal> {
        let Self { index, title, path, .. } = self;
        if self.moved_text.lines().count() == 1 && self.moved_text.len() <= self.pointer.len() {
            return None;
        }
        let mut edits = vec![Edit::Create { path: path.clone(), text: self.note_text.clone() }];
        for (place, run) in runs_of(index, &self.items).into_iter().enumerate() {
            edits.push(Edit::replace(index, run, if place == 0 { self.pointer.as_str() } else { "" }));
        }
        let lines = self.lines();
        let rationale = format!(
            "The index holds {lines} of facts on “{title}”. They move word for word into {path} and leave a pointer."
        );
        let proposal = Proposal::new(Action::Extract, &[&index.path], &self.moved_text, rationale)
            .labelled(path.stem())
            .editing(edits)
            .backed(Confidence::Med, [Evidence::at(index, self.start(), format!("{lines} of text under “{title}”"))])
            .with_notice(STOPS_LOADING);
        Some(proposal)
    }
}

/// Blocks with only blank lines between them, as one span.
fn runs_of(index: &Note, items: &[Item]) -> Vec<Span> {
    let mut runs: Vec<Span> = Vec::new();
    for item in items {
        match runs.last_mut() {
            Some(run) if index.text[run.end..item.span.start].trim().is_empty() => run.end = item.span.end,
            _ => runs.push(item.span.clone()),
        }
    }
    runs
}

/// Without the date, which would make the note a log.
fn file_name(title: &str) -> NotePath {
    static DATE: LazyLock<Regex> = LazyLock::new(|| pattern(r"[0-9]{4}[-_/.][0-9]{1,2}[-_/.][0-9]{1,2}"));
    let slug = text::slug(&DATE.replace_all(title, ""));
    let stem = if slug.is_empty() || slug == "memory" { "notes" } else { &slug };
    NotePath::known(&format!("{stem}.md"))
}

/// A table's columns, or the bold labels of a list, say more about what is inside than its first sentence.
fn hook(text: &str) -> Option<String> {
    static LABEL: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?m)^[-*+] \*\*([^*\n]{2,60})\*\*"));
    if let Some(head) = text.lines().next().filter(|first| first.starts_with('|')) {
        let columns = head.split('|').map(str::trim).filter(|cell| !cell.is_empty()).join(", ");
        return Some(format!("Table of {columns}"));
    }
    let labels = LABEL.captures_iter(text).map(|found| found[1].trim_end_matches([':', '.']).to_owned()).collect_vec();
    if labels.len() > 1 { Some(labels.join(", ")) } else { None }
}
