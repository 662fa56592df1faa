//! What a store's folder held when it was read, and the look-ups that are built on that.
//!
//! Nothing in it changes after the reading, so every snapshot of that moment shares it.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};
use std::time::SystemTime;
use std::{fs, io};

use anyhow::{Context, Result};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::listing::Listing;
use super::name_table;
use super::problem::Problem;
use super::reach::Reach;
use super::read::{DatedText, read_dated};
use crate::note::text::fold;
use crate::note::{Note, NotePath};

#[derive(Debug)]
pub struct StoredNote {
    pub note: Arc<Note>,
    pub modified: Option<SystemTime>,
}

/// For each folded name that links use, the places in [`Disk::in_order`] of the notes that hold such a link.
type LinkIndex = FxHashMap<String, Vec<usize>>;

#[derive(Debug, Default)]
pub struct Disk {
    pub notes: FxHashMap<NotePath, StoredNote>,
    /// The same notes, sorted by path.
    pub in_order: Vec<Arc<Note>>,
    pub by_name: OnceLock<name_table::Table>,
    /// Folders, other files and unreadable notes: they exist, and are never edited.
    pub others: BTreeSet<NotePath>,
    /// Folders that were not entered.
    pub skipped: Vec<NotePath>,
    /// Sorted by path.
    pub problems: Vec<Problem>,
    /// Set if only some files under this root were read, and it was not listed. The disk then tells what else is there.
    pub unlisted_root: Option<PathBuf>,
    by_folded_path: OnceLock<FxHashMap<String, NotePath>>,
    link_index: OnceLock<LinkIndex>,
}

impl Disk {
    /// The arguments are those of `Snapshot::read`.
    pub fn read(
        reach: Reach,
        wanted: impl Fn(&NotePath) -> bool,
        companions: &[NotePath],
        earlier: &Self,
    ) -> Result<Self> {
        let root = reach.root;
        let mut listing = match fs::read_dir(root) {
            Ok(_) => Listing::of(root, wanted)?,
            // A store that has been deleted is empty, so its notes can be restored.
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => Listing::default(),
            Err(cause) => return Err(cause).with_context(|| format!("cannot read the store {}", root.display())),
        };
        listing.to_read.extend(companions.iter().filter(|path| path.on_disk(root).symlink_metadata().is_ok()).cloned());
        Ok(Self::of_listing(reach, listing, earlier))
    }

    pub fn of_files(reach: Reach, to_read: Vec<NotePath>, earlier: &Self) -> Self {
        let listing = Listing { to_read, ..Listing::default() };
        Self { unlisted_root: Some(reach.root.to_owned()), ..Self::of_listing(reach, listing, earlier) }
    }

    fn of_listing(reach: Reach, Listing { mut to_read, others, skipped, problems }: Listing, earlier: &Self) -> Self {
        to_read.par_sort_unstable();
        to_read.dedup();
        let outcomes: Vec<_> = to_read.par_iter().map(|path| read_note(reach, path, earlier)).collect();
        let mut disk = Self { others, skipped, problems, ..Self::default() };
        disk.notes.reserve(to_read.len());
        for (path, outcome) in to_read.into_iter().zip(outcomes) {
            disk.add(path, outcome);
        }
        disk.problems.sort_by(|a, b| a.path.cmp(&b.path));
        disk
    }

    /// The same folder, as if it held these notes.
    pub fn with_notes(&self, in_order: Vec<Arc<Note>>) -> Self {
        let stored = |note: &Arc<Note>| {
            let modified = self.notes.get(&note.path).and_then(|stored| stored.modified);
            (note.path.clone(), StoredNote { note: note.clone(), modified })
        };
        Self {
            notes: in_order.iter().map(stored).collect(),
            in_order,
            others: self.others.clone(),
            skipped: self.skipped.clone(),
            problems: self.problems.clone(),
            ..Self::default()
        }
    }

    /// Whether there is a folder, or a file that was not read, at `path`.
    pub fn has_other(&self, path: &NotePath) -> bool {
        let is_on_disk =
            |root: &PathBuf| !self.notes.contains_key(path) && path.on_disk(root).symlink_metadata().is_ok();
        self.others.contains(path) || (!path.is_outside() && self.unlisted_root.as_ref().is_some_and(is_on_disk))
    }

    fn add(&mut self, path: NotePath, outcome: io::Result<StoredNote>) {
        match outcome {
            Ok(stored) => {
                self.in_order.push(stored.note.clone());
                self.notes.insert(path, stored);
            }
            // Someone has deleted the file since it was listed.
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => {}
            Err(cause) => {
                self.problems.push(Problem::new(&path, format!("not read, and never edited: {cause}")));
                self.others.insert(path);
            }
        }
    }

    /// The note, other file or folder whose path is `folded` once it is folded.
    pub fn path_folding_to(&self, folded: &str) -> Option<&NotePath> {
        self.by_folded_path.get_or_init(|| self.index_folded_paths()).get(folded)
    }

    fn index_folded_paths(&self) -> FxHashMap<String, NotePath> {
        let paths = self.in_order.iter().map(|note| &note.path).chain(&self.others);
        paths.map(|path| (fold(path.as_str()), path.clone())).collect()
    }

    /// The notes that hold a link by this folded name, once for each such link.
    pub fn notes_linking_by(&self, name: &str) -> impl Iterator<Item = &NotePath> {
        let places = self.link_index().get(name).into_iter().flatten();
        places.map(|place| &self.in_order[*place].path)
    }

    fn link_index(&self) -> &LinkIndex {
        // The links are parsed before the cell is entered. A thread that waits for parallel work takes up other work,
        // and if that asked for the same cell, the thread would wait for itself.
        if self.link_index.get().is_none() {
            self.in_order.par_iter().for_each(|note| {
                note.links();
            });
        }
        self.link_index.get_or_init(|| self.index_links())
    }

    fn index_links(&self) -> LinkIndex {
        let mut index = LinkIndex::default();
        for (place, note) in self.in_order.iter().enumerate() {
            for target in note.links().iter().filter_map(|link| link.to.as_ref()) {
                index.entry(target.name()).or_default().push(place);
            }
        }
        index
    }
}

/// If `earlier` has the same text at `path`, its note is reused, with all that was parsed from it.
fn read_note(reach: Reach, path: &NotePath, earlier: &Disk) -> io::Result<StoredNote> {
    let DatedText { text, modified } =
        read_dated(&path.on_disk(reach.root)).or_else(|cause| read_dated(&reach.linked_in(path).ok_or(cause)?))?;
    let note = match earlier.notes.get(path) {
        Some(known) if known.note.text == text => known.note.clone(),
        _ => Arc::new(Note::new(path.clone(), text)),
    };
    Ok(StoredNote { note, modified })
}
