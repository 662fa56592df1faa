//! A store's files at one moment, with room to try changes on top.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::Arc;

use anyhow::Result;
use jiff::Timestamp;

use super::disk::Disk;
use super::{Names, Problem};
use crate::note::text::fold;
use crate::note::{Note, NotePath};

/// Cloning is cheap: what was read is shared, and only changes are copied.
#[derive(Clone, Debug, Default)]
pub struct Snapshot {
    disk: Arc<Disk>,
    /// `None` is a deletion.
    changed: BTreeMap<NotePath, Option<Arc<Note>>>,
}

impl Snapshot {
    /// Reads the markdown under `root` that `wanted` accepts, and the `companions` that exist.
    /// A note whose text is the same as in `earlier` keeps what was already parsed from it.
    pub fn read(
        root: &Path,
        wanted: impl Fn(&NotePath) -> bool,
        companions: &[NotePath],
        earlier: &Self,
    ) -> Result<Self> {
        Ok(Self { disk: Arc::new(Disk::read(root, wanted, companions, &earlier.disk)?), changed: BTreeMap::new() })
    }

    pub fn problems(&self) -> &[Problem] {
        &self.disk.problems
    }

    pub fn get(&self, path: &NotePath) -> Option<&Arc<Note>> {
        match self.changed.get(path) {
            Some(changed) => changed.as_ref(),
            None => self.disk.notes.get(path).map(|(note, _)| note),
        }
    }

    /// In path order.
    pub fn notes(&self) -> impl Iterator<Item = &Arc<Note>> {
        let mut rest = self.disk.in_order.as_slice();
        self.changed.iter().map(Some).chain([None]).flat_map(move |change| {
            let before = change.map_or(rest.len(), |(path, _)| rest.partition_point(|note| note.path < *path));
            let (kept, tail) = rest.split_at(before);
            let is_replaced = tail.first().zip(change).is_some_and(|(note, (path, _))| note.path == *path);
            rest = &tail[usize::from(is_replaced)..];
            kept.iter().chain(change.and_then(|(_, note)| note.as_ref()))
        })
    }

    /// The notes that may link to a note by one of these folded names, and perhaps some others.
    pub fn linking_by(&self, names: &[String]) -> BTreeSet<NotePath> {
        let known = names.iter().filter_map(|name| self.disk.linkers().get(name)).flatten();
        let changed = self.changed.keys().filter(|_| !names.is_empty());
        known.map(|at| &self.disk.in_order[*at].path).chain(changed).cloned().collect()
    }

    pub fn exists(&self, path: &NotePath) -> bool {
        self.get(path).is_some() || self.disk.others.contains(path)
    }

    /// Whether `path` lies behind something that was not read, so that its absence proves nothing.
    pub fn is_unseen(&self, path: &NotePath) -> bool {
        let unread = self.disk.problems.iter().map(|problem| problem.path.as_str());
        let mut unread = unread.chain(self.disk.skipped.iter().map(NotePath::as_str));
        !path.is_plain_note() || unread.any(|unread| path.as_str() == unread || path.is_in(unread))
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
        let added = self.changed.keys().filter(|added| fold(added.as_str()) == folded);
        self.disk.by_folded_path().get(&folded).into_iter().chain(added).find(|path| self.exists(path)).cloned()
    }

    /// `wanted`, or the first numbered form of it that is free on any file system.
    pub fn free_path(&self, wanted: &NotePath) -> NotePath {
        wanted.numbered().find(|path| self.find(path).is_none()).unwrap_or_else(|| wanted.clone())
    }

    pub fn modified(&self, path: &NotePath) -> Option<Timestamp> {
        self.disk.notes.get(path)?.1?.try_into().ok()
    }

    pub fn put(&mut self, path: &NotePath, text: impl Into<String>) {
        self.set(path, Some(Arc::new(Note::new(path.clone(), text))));
    }

    pub fn set(&mut self, path: &NotePath, note: Option<Arc<Note>>) {
        self.changed.insert(path.clone(), note);
    }

    /// The paths whose text differs from `earlier`, a snapshot that this one was cloned from.
    pub fn changed_since(&self, earlier: &Self) -> Vec<NotePath> {
        let differs = |path: &&NotePath| match (self.get(path), earlier.get(path)) {
            (Some(new), Some(old)) => !Arc::ptr_eq(new, old) && new.text != old.text,
            (new, old) => new.is_some() != old.is_some(),
        };
        self.changed.keys().filter(differs).cloned().collect()
    }

    pub fn names(&self) -> Names<'_> {
        Names::of(self)
    }
}
