//! A store's files at one moment, with room to try changes on top.
//!
//! What was read from the disk is never altered. Changes lie over it, and every look-up sees them.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use anyhow::Result;
use jiff::Timestamp;

use super::disk::Disk;
use super::name_table;
use super::problem::Problem;
use super::reach::Reach;
use crate::note::text::fold;
use crate::note::{Note, NotePath};

/// In a smaller store, no run of plans is long enough to be slow.
const FEW_NOTES: usize = 1000;

/// Cloning is cheap: what was read is shared, and only changes are copied.
#[derive(Clone, Debug, Default)]
pub struct Snapshot {
    disk: Arc<Disk>,
    /// The changes on top of `disk`. `None` is a deletion.
    changed: BTreeMap<NotePath, Option<Arc<Note>>>,
}

impl Snapshot {
    /// Reads the markdown within `reach` that `wanted` accepts, and the `companions` that exist.
    /// A note whose text is the same as in `earlier` keeps what was already parsed from it.
    pub fn read(
        reach: Reach,
        wanted: impl Fn(&NotePath) -> bool,
        companions: &[NotePath],
        earlier: &Self,
    ) -> Result<Self> {
        let disk = Disk::read(reach, wanted, companions, &earlier.disk)?;
        Ok(Self { disk: Arc::new(disk), changed: BTreeMap::new() })
    }

    /// Reads just these files.
    pub fn of_files(reach: Reach, files: Vec<NotePath>, earlier: &Self) -> Self {
        Self { disk: Arc::new(Disk::of_files(reach, files, &earlier.disk)), changed: BTreeMap::new() }
    }

    /// The same notes, for the next plan of a long run. A plan's cost grows with the changes that lie over what was
    /// read, so from time to time they become a part of that. It is then no clone of any earlier snapshot.
    pub fn settled(self) -> Self {
        if self.changed.len().pow(2) <= self.disk.notes.len().max(FEW_NOTES) || self.disk.unlisted_root.is_some() {
            return self;
        }
        let disk = self.disk.with_notes(self.notes().cloned().collect());
        Self { disk: Arc::new(disk), changed: BTreeMap::new() }
    }

    pub fn problems(&self) -> &[Problem] {
        &self.disk.problems
    }

    pub fn get(&self, path: &NotePath) -> Option<&Arc<Note>> {
        match self.changed.get(path) {
            Some(changed) => changed.as_ref(),
            None => self.disk.notes.get(path).map(|stored| &stored.note),
        }
    }

    /// Every note, in path order.
    pub fn notes(&self) -> impl Iterator<Item = &Arc<Note>> {
        let as_read = self.disk.in_order.as_slice();
        let after_last_change = match self.changed.last_key_value() {
            Some((last, _)) => &as_read[as_read.partition_point(|note| note.path <= *last)..],
            None => as_read,
        };
        // Between two changes the notes are passed on as one slice, so that their paths need not be compared.
        let mut rest = as_read;
        let changes = self.changed.iter();
        changes
            .flat_map(move |(path, changed)| take_before(&mut rest, path).iter().chain(changed))
            .chain(after_last_change)
    }

    pub(super) fn names_as_read(&self) -> &name_table::Table {
        self.disk.by_name.get_or_init(|| name_table::table_of(self.disk.in_order.iter()))
    }

    pub(super) fn changed_notes(&self) -> impl Iterator<Item = &Arc<Note>> {
        self.changed.values().flatten()
    }

    pub(super) fn has_changed(&self, path: &NotePath) -> bool {
        self.changed.contains_key(path)
    }

    /// The notes that may link to a note by one of these folded names, and perhaps some others.
    pub fn linking_by(&self, names: &[String]) -> BTreeSet<NotePath> {
        if names.is_empty() {
            return BTreeSet::new();
        }
        let as_read = names.iter().flat_map(|name| self.disk.notes_linking_by(name));
        // Only the links of what was read are indexed, so any changed note may hold such a link.
        as_read.chain(self.changed.keys()).cloned().collect()
    }

    /// Whether there is a note, another file or a folder at exactly this path.
    pub fn exists(&self, path: &NotePath) -> bool {
        self.get(path).is_some() || self.disk.has_other(path)
    }

    /// Whether `path` lies behind something that was not read, so that its absence proves nothing.
    pub fn is_unseen(&self, path: &NotePath) -> bool {
        if self.disk.unlisted_root.is_some() {
            return !path.is_markdown() || path.is_outside();
        }
        let unreadable = self.disk.problems.iter().map(|problem| problem.path.as_str());
        let skipped = self.disk.skipped.iter().map(NotePath::as_str);
        !path.is_plain_note() || unreadable.chain(skipped).any(|unread| path.as_str() == unread || path.is_in(unread))
    }

    /// Whether a link to `path` certainly leads nowhere.
    pub fn lacks(&self, path: &NotePath) -> bool {
        self.find(path).is_none() && !self.is_unseen(path)
    }

    /// The file that `path` means, allowing for another case or accent encoding.
    pub fn find(&self, path: &NotePath) -> Option<NotePath> {
        if self.exists(path) {
            return Some(path.clone());
        }
        let folded = fold(path.as_str());
        let as_read = self.disk.path_folding_to(&folded);
        let added = self.changed.keys().filter(|added| fold(added.as_str()) == folded);
        as_read.into_iter().chain(added).find(|candidate| self.exists(candidate)).cloned()
    }

    /// `wanted`, or the first numbered form of it that is free on any file system.
    pub fn free_path(&self, wanted: &NotePath) -> NotePath {
        wanted.numbered().find(|path| self.find(path).is_none()).unwrap_or_else(|| wanted.clone())
    }

    /// When the file that was read from `path` was last written.
    pub fn modified(&self, path: &NotePath) -> Option<Timestamp> {
        let modified = self.disk.notes.get(path)?.modified?;
        modified.try_into().ok()
    }

    /// Gives `path` this text, in the snapshot only.
    pub fn put(&mut self, path: &NotePath, text: impl Into<String>) {
        let note = match self.get(path) {
            Some(old) => old.with_text(text),
            None => Note::new(path.clone(), text),
        };
        self.set(path, Some(Arc::new(note)));
    }

    /// Puts `note` at `path`, or for `None` deletes what is there, in the snapshot only.
    pub fn set(&mut self, path: &NotePath, note: Option<Arc<Note>>) {
        self.changed.insert(path.clone(), note);
    }

    /// The paths whose text differs from `earlier`, a snapshot that this one was cloned from.
    pub fn changed_since(&self, earlier: &Self) -> Vec<NotePath> {
        self.changed.keys().filter(|path| !has_same_text(self.get(path), earlier.get(path))).cloned().collect()
    }
}

/// Splits off the notes that sort before `path`. The note at `path` itself is dropped, since a change replaces it.
fn take_before<'a>(notes: &mut &'a [Arc<Note>], path: &NotePath) -> &'a [Arc<Note>] {
    let (before, from_path) = notes.split_at(notes.partition_point(|note| note.path < *path));
    *notes = match from_path {
        [replaced, after @ ..] if replaced.path == *path => after,
        _ => from_path,
    };
    before
}

fn has_same_text(a: Option<&Arc<Note>>, b: Option<&Arc<Note>>) -> bool {
    match (a, b) {
        (Some(a), Some(b)) => Arc::ptr_eq(a, b) || a.text == b.text,
        (None, None) => true,
        (Some(_), None) | (None, Some(_)) => false,
    }
}
