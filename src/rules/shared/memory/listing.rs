//! The pointers of a memory store's index: which are missing or repeated, and how many of them load.
//!
//! The fixes for missing and repeated lines are made here, since an index that is too long takes them in one proposal
//! with the change that makes it fit.

use itertools::Itertools;

use crate::analysis::succession::{self, Succession};
use crate::analysis::sync_copy;
use crate::dream::{Action, Confidence, Evidence, IndexEdit, Proposal};
use crate::kinds::Step;
use crate::kinds::memory::layout::is_index;
use crate::kinds::memory::{index, load};
use crate::note::Note;
use crate::note::entry::{Entry, entries};
use crate::note::link::Style;
use crate::note::text::{self, clip};
use crate::rules::Pass;
use crate::store::{Load, Role, Snapshot};

/// In characters. A note with no more text than this beside its one link only says where to look, in any language.
const LONGEST_SIGNPOST: usize = 30;
/// With the blank line above it.
const LINES_OF_A_HEADING: usize = 2;

#[derive(Default)]
pub struct Listing<'a> {
    /// `None` without an index.
    pub load: Option<Load>,
    /// How long a new line of the index may be.
    line_length: usize,
    /// The notes that no index line leads to, second indexes first.
    pub unlisted: Vec<&'a Note>,
    pub repeated: Vec<RepeatedEntry<'a>>,
    pub successions: Vec<Succession<'a>>,
}

/// The second copy of an index line.
pub struct RepeatedEntry<'a> {
    pub index: &'a Note,
    pub entry: Entry<'a>,
}

impl<'a> Listing<'a> {
    pub fn of(pass: &Pass<'a>, index: Option<&'a Note>, topics: &[&'a Note]) -> Self {
        let is_unreadable = index.is_none() && pass.live.exists(&index::top_path(pass.live));
        if is_unreadable {
            return Self::default();
        }
        let successions = succession::all(pass.live);
        Self {
            load: index.map(load::measure),
            line_length: index.map_or(index::LINE_LENGTH, index::line_length),
            unlisted: unlisted(pass, index, topics, &successions),
            repeated: index.map(repeated).unwrap_or_default(),
            successions,
        }
    }

    /// The first line of the index that does not load.
    pub fn cut_at(&self) -> Option<usize> {
        self.load?.cut_at
    }

    /// Whether lines may be about to move to a second index, where another proposal's edit could not find them.
    pub fn is_crowded(&self) -> bool {
        self.load.is_some_and(|load| load.is_nearly_full() || self.would_outgrow(load))
    }

    /// Whether the missing lines might not fit, with a heading of their own.
    fn would_outgrow(&self, load: Load) -> bool {
        let lines = self.unlisted.len() + LINES_OF_A_HEADING;
        load.lines + lines > load.most_lines || load.units + lines * self.line_length > load.most_units
    }
}

/// A second index stands for the notes that it lists, and a successor for those that it replaced.
fn unlisted<'a>(pass: &Pass<'a>, top: Option<&Note>, topics: &[&'a Note], successions: &[Succession]) -> Vec<&'a Note> {
    let mut covered = index::reached(pass.live, top);
    covered.extend(successions.iter().filter(|found| found.new.is_some()).map(|found| found.old.path.clone()));
    let mut unlisted = Vec::new();
    for note in pass.notes(&[Role::Index]).into_iter().chain(topics.iter().copied()) {
        if covered.contains(&note.path) || note.text.trim().is_empty() || is_signpost(note) {
            continue;
        }
        if sync_copy::original_of(&note.path, pass.live).is_some() {
            continue;
        }
        if is_index(note) {
            covered.extend(index::reached(pass.live, Some(note)));
        }
        unlisted.push(note);
    }
    unlisted
}

/// A short note that was left behind to say where its text went. The agent need not be sent there.
fn is_signpost(note: &Note) -> bool {
    let [link] = note.links_in(&(note.body_start()..note.text.len())) else { return false };
    let around = [&note.text[note.body_start()..link.whole.start], &note.text[link.whole.end..]];
    let names_a_note = link.is_markdown() || link.style == Style::Wiki;
    names_a_note && around.iter().map(|text| text.trim().chars().count()).sum::<usize>() <= LONGEST_SIGNPOST
}

fn repeated(index: &Note) -> Vec<RepeatedEntry<'_>> {
    let whole_entries = entries(index).into_iter().filter(|entry| !entry.continued);
    let copies = whole_entries.duplicates_by(|entry| text::one_line(index.at(&entry.span)));
    copies.map(|entry| RepeatedEntry { index, entry }).collect()
}

/// The store as it would be after `edits` to its index.
pub fn rehearse(pass: &Pass, edits: &[IndexEdit]) -> Snapshot {
    let Pass { store, project, today, live, .. } = *pass;
    let mut after = live.clone();
    let edits = &edits.iter().collect_vec();
    pass.kind.derive(&mut Step { store, project, today, before: live, after: &mut after, edits, takes_back: false });
    after
}

/// The proposal that gives `note` a line in the index.
pub fn listing_proposal(note: &Note) -> Proposal {
    let rationale = format!("{} has no line in the index, so the agent does not know of it.", note.path);
    Proposal::new(Action::Reindex, &[&note.path], "list", rationale)
        .editing([IndexEdit::List(note.path.clone()).into()])
        .backed(Confidence::High, [Evidence::on(&note.path, format!("not listed: {}", clip(note.title(), 80)))])
}

impl RepeatedEntry<'_> {
    /// The proposal that drops every copy but the first.
    pub fn proposal(&self) -> Proposal {
        let Self { index, entry } = self;
        let line = text::one_line(index.at(&entry.span));
        let rationale = "The index has the same line more than once. The first stays.";
        Proposal::new(Action::Reindex, &[&index.path], &line, rationale)
            .labelled(index.at(&entry.links[0].target))
            .editing([IndexEdit::Dedupe(line).into()])
            .backed(Confidence::High, [Evidence::quoting(index, &entry.span)])
    }
}
