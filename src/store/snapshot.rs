//! A store's files at one moment, with room to try changes on top.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;
use std::sync::{Arc, OnceLock};
use std::time::SystemTime;

use anyhow::{Context, Result, ensure};
use itertools::Itertools;
use jiff::Timestamp;
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use walkdir::WalkDir;

use super::{Problem, read_text};
use crate::note::link::{Link, Style, Target};
use crate::note::text::fold;
use crate::note::{Note, NotePath};

const DEEPEST: usize = 32;
const MOST_FILES: usize = 500_000;

/// Cloning is cheap: what was read is shared, and only changes are copied.
#[derive(Clone, Debug, Default)]
pub struct Snapshot {
    disk: Arc<Disk>,
    /// `None` is a deletion.
    changed: BTreeMap<NotePath, Option<Arc<Note>>>,
}

#[derive(Debug, Default)]
struct Disk {
    notes: FxHashMap<NotePath, (Arc<Note>, Option<SystemTime>)>,
    /// The same notes, by path.
    in_order: Vec<Arc<Note>>,
    /// Folders, other files and unreadable notes: they exist, and are never edited.
    others: BTreeSet<NotePath>,
    /// Folders that were not entered.
    skipped: Vec<NotePath>,
    problems: Vec<Problem>,
    by_folded_path: OnceLock<FxHashMap<String, NotePath>>,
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
        fs::read_dir(root).with_context(|| format!("cannot read the store {}", root.display()))?;
        let mut disk = Disk::default();
        let mut paths = disk.list(root, wanted)?;
        paths.extend(companions.iter().filter(|path| path.on_disk(root).symlink_metadata().is_ok()).cloned());
        let read = |path: NotePath| {
            let file = path.on_disk(root);
            let modified = fs::symlink_metadata(&file).and_then(|found| found.modified());
            let note = read_text(&file).map(|text| match earlier.disk.notes.get(&path) {
                Some((known, _)) if known.text == text => known.clone(),
                _ => Arc::new(Note::new(path.clone(), text)),
            });
            (path, note, modified.ok())
        };
        for (path, note, modified) in paths.into_par_iter().map(read).collect::<Vec<_>>() {
            match note {
                Ok(note) => drop(disk.notes.insert(path, (note, modified))),
                Err(cause) if cause.kind() == std::io::ErrorKind::NotFound => {}
                Err(cause) => {
                    disk.problems.push(Problem::new(&path, format!("not read, and never edited: {cause}")));
                    disk.others.insert(path);
                }
            }
        }
        disk.in_order =
            disk.notes.values().map(|(note, _)| note.clone()).sorted_unstable_by(|a, b| a.path.cmp(&b.path)).collect();
        disk.problems.sort_by(|a, b| a.path.cmp(&b.path));
        Ok(Self { disk: Arc::new(disk), changed: BTreeMap::new() })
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
        let kept = self.disk.in_order.iter().filter(|note| !self.changed.contains_key(&note.path));
        kept.merge_by(self.changed.values().flatten(), |a, b| a.path <= b.path)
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

    /// The file that `path` means, allowing for another case or accent encoding.
    pub fn find(&self, path: &NotePath) -> Option<NotePath> {
        if self.exists(path) {
            return Some(path.clone());
        }
        let folded = fold(path.as_str());
        let known = self.disk.by_folded_path.get_or_init(|| {
            self.disk
                .in_order
                .iter()
                .map(|note| &note.path)
                .chain(&self.disk.others)
                .map(|path| (fold(path.as_str()), path.clone()))
                .collect()
        });
        let added = self.changed.keys().filter(|added| fold(added.as_str()) == folded);
        known.get(&folded).into_iter().chain(added).find(|path| self.exists(path)).cloned()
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
        Names { snapshot: self, by_name: OnceLock::new() }
    }
}

impl Disk {
    /// The paths to read. All else that is met goes to `others` or `problems`.
    fn list(&mut self, root: &Path, wanted: impl Fn(&NotePath) -> bool) -> Result<Vec<NotePath>> {
        let mut paths = Vec::new();
        let shown = |file: &Path| file.strip_prefix(root).unwrap_or(file).display().to_string();
        let mut walk = WalkDir::new(root).min_depth(1).into_iter();
        while let Some(entry) = walk.next() {
            let entry = match entry {
                Ok(entry) => entry,
                Err(error) => {
                    let cause = error.io_error().map_or(error.to_string(), ToString::to_string);
                    self.problems.push(Problem::new(shown(error.path().unwrap_or(root)), format!("not read: {cause}")));
                    continue;
                }
            };
            let Some(path) = NotePath::under(root, entry.path()) else {
                self.problems
                    .push(Problem::new(shown(entry.path()), "not read: its name is not UTF-8, or holds a backslash"));
                continue;
            };
            let is_wanted = !path.file_name().starts_with('.') && path.file_name() != "node_modules" && wanted(&path);
            if entry.file_type().is_dir() {
                if is_wanted && entry.depth() >= DEEPEST {
                    self.problems.push(Problem::new(&path, format!("not read: folders nest more than {DEEPEST} deep")));
                }
                if !is_wanted || entry.depth() >= DEEPEST {
                    walk.skip_current_dir();
                    self.skipped.push(path.clone());
                }
                self.others.insert(path);
            } else if is_wanted && (path.is_markdown() || (entry.path_is_symlink() && entry.path().is_dir())) {
                paths.push(path);
            } else {
                self.others.insert(path);
            }
            ensure!(
                paths.len() + self.others.len() <= MOST_FILES,
                "cannot read the store {}: it holds more than {MOST_FILES} files; give a smaller folder with --store",
                root.display()
            );
        }
        Ok(paths)
    }
}

/// Follows links within one snapshot.
pub struct Names<'a> {
    snapshot: &'a Snapshot,
    by_name: OnceLock<FxHashMap<String, &'a NotePath>>,
}

impl<'a> Names<'a> {
    pub fn get(&self, path: &NotePath) -> Option<&'a Note> {
        self.snapshot.get(path).map(AsRef::as_ref)
    }

    /// The note with this folded `name`, else with this stem.
    pub fn named(&self, name: &str) -> Option<&NotePath> {
        let by_name = self.by_name.get_or_init(|| {
            let notes = || self.snapshot.notes().filter(|note| !note.path.is_outside());
            let stems = notes().map(|note| (fold(note.path.stem()), &note.path));
            stems.chain(notes().filter_map(|note| Some((fold(note.field("name")?), &note.path)))).collect()
        });
        by_name.get(name).copied()
    }

    pub fn follow(&self, note: &Note, link: &Link) -> Option<NotePath> {
        match link.target(note)? {
            Target::Name(name) => self.named(&name).cloned(),
            Target::Path(path) => self.snapshot.find(&path).or_else(|| {
                let from_top = NotePath::new(note.at(&link.target)).filter(|_| link.style == Style::Key)?;
                self.snapshot.find(&from_top)
            }),
        }
    }
}
