//! The pieces of a change that can be taken or left one by one.
//!
//! A hunk is known by a hash of its file and its lines, so a tick still means the same after other lines have moved.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use itertools::Itertools;

use super::change::{Change, Op};
use crate::analysis::secret;
use crate::diff;
use crate::dream::Edit;
use crate::note::text::clip;
use crate::note::{Note, NotePath, short_id};

/// In characters. No row of a list is wider.
const LONGEST_LABEL: usize = 200;

#[derive(Clone)]
pub struct Hunk {
    pub key: String,
    pub label: String,
    change: Change,
    /// Its place among the hunks of the file's text. `None` stands for making, moving or deleting the file.
    place: Option<usize>,
}

impl Hunk {
    /// What the file would go through for this hunk alone.
    pub fn alone(&self) -> Change {
        let Some(place) = self.place else { return self.change.clone() };
        let [before, after] = self.change.texts();
        let text = diff::with_hunks(before, after, |other| other == place);
        Change { after: Some(Arc::new(Note::new(self.change.path.clone(), text))), ..self.change.clone() }
    }
}

/// The hunks of a file's text, if it has a text both before and after.
pub fn in_text(change: &Change) -> Vec<Hunk> {
    if matches!(change.op(), Op::Create | Op::Delete) {
        return Vec::new();
    }
    let [before, after] = change.texts();
    let mut hunks: Vec<Hunk> = Vec::new();
    let mut twins = HashMap::<String, usize>::new();
    // A hunk may cut through a secret, so its label is taken from the whole text, masked.
    let [masked_before, masked_after] = [before, after].map(secret::mask);
    let [old_lines, new_lines] = [&masked_before, &masked_after].map(|text| text.lines().collect_vec());
    for (place, hunk) in diff::hunks(before, after).into_iter().enumerate() {
        let content = short_id([change.path.as_str(), &hunk.removed, &hunk.added]);
        let copy = twins.entry(content.clone()).and_modify(|copies| *copies += 1).or_default();
        let (sign, lines, first, text) = if hunk.added.trim().is_empty() {
            ('−', &old_lines, hunk.old_line, &hunk.removed)
        } else {
            ('+', &new_lines, hunk.line, &hunk.added)
        };
        let words = &lines.iter().skip(first - 1).take(text.lines().count()).join(" ");
        let label = format!("{}:{} {sign} {}", change.path, hunk.line, clip(words, LONGEST_LABEL));
        hunks.push(Hunk { key: format!("{content}-{copy}"), label, change: change.clone(), place: Some(place) });
    }
    hunks
}

/// The hunks of a plan's `changes`. What only follows from another change is none.
pub fn of_plan<'a>(changes: &[Change], edits: impl Iterator<Item = &'a Edit>) -> Vec<Hunk> {
    let whole_files: BTreeSet<_> = edits.filter_map(whole_file_of).collect();
    let mut hunks = Vec::new();
    for change in changes.iter().filter(|change| !change.derived) {
        let old_path = change.old_path();
        let label = match change.op() {
            Op::Create => format!("create {old_path}"),
            Op::Delete => format!("delete {old_path}"),
            Op::Move | Op::Modify => format!("move {old_path} to {}", change.path),
        };
        if change.op() != Op::Modify && whole_files.contains(old_path) {
            hunks.push(Hunk { key: key_of_file(old_path), label, change: change.clone(), place: None });
        } else {
            hunks.extend(in_text(change));
        }
    }
    hunks
}

/// Whether `edit` makes, moves or deletes a file, and that hunk is among `keys`.
pub(super) fn is_among(edit: &Edit, keys: &BTreeSet<String>) -> bool {
    whole_file_of(edit).is_some_and(|path| keys.contains(&key_of_file(path)))
}

fn whole_file_of(edit: &Edit) -> Option<&NotePath> {
    edit.path().filter(|_| matches!(edit, Edit::Create { .. } | Edit::Delete { .. } | Edit::Move { .. }))
}

fn key_of_file(path: &NotePath) -> String {
    short_id(["file", path.as_str()])
}

/// The file's new text without the hunks that have these `keys`. `None` if it has none of them.
pub fn text_without(change: &Change, keys: &BTreeSet<String>) -> Option<String> {
    let left_out = in_text(change).iter().positions(|hunk| keys.contains(&hunk.key)).collect_vec();
    let [before, after] = change.texts();
    if left_out.is_empty() { None } else { Some(diff::with_hunks(before, after, |place| !left_out.contains(&place))) }
}
