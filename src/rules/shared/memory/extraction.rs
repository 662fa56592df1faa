//! Moving one topic of a memory index into a note of its own. The text moves word for word, and a pointer stays.

use std::sync::LazyLock;

use itertools::Itertools;
use jiff::civil::Date;
use regex::Regex;

use super::hook;
use crate::dream::{Action, Confidence, Edit, Evidence, Proposal};
use crate::kinds::memory::dialect::Dialect;
use crate::kinds::memory::index;
use crate::kinds::memory::items::Item;
use crate::kinds::memory::load::MOST_LINES;
use crate::note::outline::Heading;
use crate::note::text::{self, Span, count, pattern};
use crate::note::{Note, NotePath, date, plain};
use crate::store::Snapshot;

pub const STOPS_LOADING: &str =
    "This text stops loading when a session starts; the agent reads it when it follows the pointer.";

/// The title of text that stands under no heading.
const UNTITLED: &str = "General notes";

/// Facts that stand under one heading of the index.
pub struct Topic<'a> {
    /// `None` above the first heading, and under the title.
    pub heading: Option<&'a Heading>,
    /// Never empty.
    pub items: Vec<Item>,
    /// The text that would move, with any subheadings. Never empty.
    pub runs: Vec<Span>,
}

impl<'a> Topic<'a> {
    /// Just these `items`. Those with only blank lines between them are one run.
    pub fn of_items(index: &Note, heading: Option<&'a Heading>, items: Vec<Item>) -> Self {
        let mut runs: Vec<Span> = Vec::new();
        for item in &items {
            match runs.last_mut() {
                Some(run) if index.text[run.end..item.span.start].trim().is_empty() => run.end = item.span.end,
                _ => runs.push(item.span.clone()),
            }
        }
        Self { heading, items, runs }
    }

    pub fn title(&self) -> String {
        self.heading.map_or_else(|| UNTITLED.to_owned(), |heading| plain(&heading.title))
    }

    /// The date in its title.
    pub fn day(&self) -> Option<Date> {
        date::all_in(&self.heading?.title).max()
    }

    pub fn start(&self) -> usize {
        self.runs[0].start
    }

    pub fn lines(&self, index: &Note) -> usize {
        self.runs.iter().map(|run| index.at(run).lines().count()).sum()
    }

    pub fn bytes(&self) -> usize {
        self.runs.iter().map(Span::len).sum()
    }
}

/// A topic, and the note that it is to become.
pub struct Extraction<'a> {
    index: &'a Note,
    pub topic: Topic<'a>,
    moved_text: String,
    path: NotePath,
    note_text: String,
    pointer: String,
}

impl<'a> Extraction<'a> {
    /// `taken` is the store with the notes of earlier extractions, so that no two get the same name.
    pub fn new(index: &'a Note, topic: Topic<'a>, dialect: &Dialect, taken: &mut Snapshot) -> Self {
        let runs = topic.runs.iter().map(|run| text::append_lines(index.at(run), ""));
        let moved_text = runs.collect_vec().join(text::line_end(&index.text));
        let title = topic.title();
        let path = taken.free_path(&file_name(&title));
        taken.put(&path, "");

        let hook = match hook::cues(&Note::new(path.clone(), moved_text.as_str())) {
            Some(cues) => format!("covers {cues}"),
            None => "read it before any work on this".to_owned(),
        };
        let description = text::clip(&format!("{title} — {hook}"), index::LINE_LENGTH);
        let note_type = if date::all_in(&moved_text).next().is_some() { "project" } else { "reference" };
        let head = dialect.new_note(&path, &title, &description, note_type);
        let note_text = text::with_line_ends_of(&index.text, &head) + &moved_text;
        let pointer = index::pointer(&title, &path, index::separator(index), &hook);
        Self { index, topic, moved_text, path, note_text, pointer }
    }

    pub fn proposal(&self) -> Proposal {
        let Self { index, topic, path, .. } = self;
        let mut edits = vec![Edit::Create { path: path.clone(), text: self.note_text.clone() }];
        for (place, run) in topic.runs.iter().enumerate() {
            edits.push(Edit::replace(index, run.clone(), if place == 0 { self.pointer.as_str() } else { "" }));
        }
        let lines = count(topic.lines(index), "line");
        let title = topic.title();
        let rationale = format!(
            "The index holds {lines} of facts on “{title}”, which count towards its limit of {MOST_LINES} \
            lines. They move word for word into {path} and leave a pointer."
        );
        Proposal::new(Action::Extract, &[&index.path], &self.moved_text, rationale)
            .labelled(path.stem())
            .editing(edits)
            .backed(Confidence::Med, [Evidence::at(index, topic.start(), format!("{lines} of text under “{title}”"))])
            .with_notice(STOPS_LOADING)
    }
}

/// Without the date, which would make the note a log.
fn file_name(title: &str) -> NotePath {
    static DATE: LazyLock<Regex> = LazyLock::new(|| pattern(r"[0-9]{4}[-_/.][0-9]{1,2}[-_/.][0-9]{1,2}"));
    let slug = text::slug(&DATE.replace_all(title, ""));
    let stem = if slug.is_empty() || slug == "memory" { "notes" } else { &slug };
    NotePath::known(&format!("{stem}.md"))
}
