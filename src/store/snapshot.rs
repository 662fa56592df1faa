//! A store's files at one moment, with room to try changes on top.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;
use std::sync::{Arc, OnceLock};
use std::time::SystemTime;

use anyhow::{Context, Result, ensure};
use jiff::Timestamp;
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use walkdir::WalkDir;

use super::Problem;
use super::read::read_dated;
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
    /// For each name that links use, the places in `in_order` of the notes that hold such a link.
    linkers: OnceLock<FxHashMap<String, Vec<usize>>>,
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
        paths.par_sort_unstable();
        paths.dedup();
        let read = |path: NotePath| {
            let note = read_dated(&path.on_disk(root)).map(|(text, modified)| match earlier.disk.notes.get(&path) {
                Some((known, _)) if known.text == text => (known.clone(), modified),
                _ => (Arc::new(Note::new(path.clone(), text)), modified),
            });
            (path, note)
        };
        disk.notes.reserve(paths.len());
        for (path, note) in paths.into_par_iter().map(read).collect::<Vec<_>>() {
            match note {
                Ok(dated) => {
                    disk.in_order.push(dated.0.clone());
                    disk.notes.insert(path, dated);
                }
                Err(cause) if cause.kind() == std::io::ErrorKind::NotFound => {}
                Err(cause) => {
                    disk.problems.push(Problem::new(&path, format!("not read, and never edited: {cause}")));
                    disk.others.insert(path);
                }
            }
        }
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
    fn linkers(&self) -> &FxHashMap<String, Vec<usize>> {
        // Not within the cell: a thread that waits for parallel work takes up other work, which may ask for it too.
        if self.linkers.get().is_none() {
            self.in_order.par_iter().for_each(|note| _ = note.links());
        }
        self.linkers.get_or_init(|| {
            let mut linkers = FxHashMap::<_, Vec<_>>::default();
            for (at, note) in self.in_order.iter().enumerate() {
                let targets = note.links().iter().filter_map(|link| link.to.as_ref());
                targets.for_each(|target| linkers.entry(target.name()).or_default().push(at));
            }
            linkers
        })
    }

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

    pub fn leads_to(&self, note: &Note, link: &Link, path: &NotePath) -> bool {
        // An index has thousands of links, and their spelling rules out nearly all.
        let is_other = |own: &NotePath| {
            let (own, wanted) = (own.as_str(), path.as_str());
            link.style != Style::Key && own.is_ascii() && wanted.is_ascii() && !own.eq_ignore_ascii_case(wanted)
        };
        !link.path().is_some_and(is_other) && self.follow(note, link).as_ref() == Some(path)
    }

    pub fn follow(&self, note: &Note, link: &Link) -> Option<NotePath> {
        match link.to.as_ref()? {
            Target::Name(name) => self.named(name).cloned(),
            Target::Path(path) => self.snapshot.find(path).or_else(|| {
                let from_top = NotePath::new(note.at(&link.target)).filter(|_| link.style == Style::Key)?;
                self.snapshot.find(&from_top)
            }),
        }
    }
}
