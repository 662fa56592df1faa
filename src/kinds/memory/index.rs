//! Reading a memory index, and writing a line for one.
//!
//! An entry is a link, a separator and a hook, which says when the note is worth opening:
//! `- [Deploys](deploys.md) — how to ship a release`. A new entry has the separator that its index uses most.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::layout::{INDEX, is_index};
use crate::note::entry::{Entry, entry_at};
use crate::note::link::Link;
use crate::note::text::{self, clip};
use crate::note::{Note, NotePath, link, plain};
use crate::store::Snapshot;

/// The length that a new entry aims for, since every character of the index is loaded in every session.
pub const LINE_LENGTH: usize = 150;
/// Where an index's own entries are longer, a new one may be as long as they are, up to this.
const LONGEST_LINE: usize = 300;
/// A title is clipped at this length, to leave room for the hook.
const LONGEST_TITLE: usize = 60;
/// A hook may take this many characters even beside a long link, or it would say nothing.
const LEAST_ROOM_FOR_HOOK: usize = 40;
/// In order of preference. The first is used where an index shows no habit.
const SEPARATORS: [&str; 6] = [" — ", " -- ", " - ", " – ", ": ", " · "];
/// This many entries show an index's habit, and an index may have thousands.
const ENTRIES_TO_SAMPLE: usize = 200;

/// The path of `MEMORY.md`, in the letter case that this store uses. The file may not exist.
pub fn top_path(live: &Snapshot) -> NotePath {
    let path = NotePath::known(INDEX);
    live.find(&path).unwrap_or(path)
}

/// `MEMORY.md`, if it is there and could be read.
pub fn top(live: &Snapshot) -> Option<&Note> {
    live.get(&top_path(live)).map(AsRef::as_ref)
}

/// `from` itself, and the notes that it links to, directly or through other indexes.
pub fn reached(live: &Snapshot, from: Option<&Note>) -> FxHashSet<NotePath> {
    let Some(from) = from else { return FxHashSet::default() };
    let names = live.names();
    let mut reached = FxHashSet::from_iter([from.path.clone()]);
    let mut indexes_to_read = vec![from];
    while let Some(index) = indexes_to_read.pop() {
        for path in shown_links(index).filter_map(|link| names.follow(index, link)) {
            let is_new = reached.insert(path.clone());
            if is_new
                && let Some(note) = live.get(&path)
                && is_index(note)
            {
                indexes_to_read.push(note);
            }
        }
    }
    reached
}

pub fn links_directly(live: &Snapshot, index: &Note, path: &NotePath) -> bool {
    let names = live.names();
    shown_links(index).any(|link| names.leads_to(index, link, path))
}

/// An agent is not shown the comments.
fn shown_links(index: &Note) -> impl Iterator<Item = &Link> {
    index.links().iter().filter(|link| !index.outline().in_comment(link.whole.start))
}

fn sample(index: &Note) -> impl Iterator<Item = Entry<'_>> {
    text::lines(&index.text).filter_map(|(span, _)| entry_at(index, span)).take(ENTRIES_TO_SAMPLE)
}

/// How long a new entry of this index may be: as long as three in four of its own, if those are longer than advised.
pub fn line_length(index: &Note) -> usize {
    let lengths = sample(index).map(|entry| index.at(&entry.span).trim_end().chars().count()).sorted().collect_vec();
    lengths.get(lengths.len() * 3 / 4).map_or(LINE_LENGTH, |length| (*length).clamp(LINE_LENGTH, LONGEST_LINE))
}

/// How this index separates a link from its hook.
pub fn separator(index: &Note) -> &'static str {
    let uses = sample(index).filter_map(|entry| separator_in(index, &entry)).counts();
    let mut commonest = SEPARATORS[0];
    for separator in SEPARATORS {
        if uses.get(separator) > uses.get(commonest) {
            commonest = separator;
        }
    }
    commonest
}

fn separator_in(index: &Note, entry: &Entry) -> Option<&'static str> {
    let after_link = &index.text[entry.links[0].whole.end..];
    SEPARATORS.into_iter().find(|separator| after_link.starts_with(separator))
}

/// One entry for an index, with its line end.
pub fn pointer(title: &str, path: &NotePath, separator: &str, hook: &str) -> String {
    pointer_within(LINE_LENGTH, title, path, separator, hook)
}

pub fn pointer_within(length: usize, title: &str, path: &NotePath, separator: &str, hook: &str) -> String {
    let title = clip(&plain(title), LONGEST_TITLE);
    let link = format!("- {}", link::markdown(&title, path.as_str()));
    let used = link.chars().count() + separator.chars().count();
    let room = length.saturating_sub(used).max(LEAST_ROOM_FOR_HOOK);
    let mut hook = clip(&plain(hook), room);
    // Clipping may leave a code span open, which would swallow the next line's link.
    if hook.matches('`').count() % 2 == 1 {
        hook = hook.replace('`', "");
    }
    if hook.is_empty() { format!("{link}\n") } else { format!("{link}{separator}{hook}\n") }
}
