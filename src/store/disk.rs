//! Reading a store's folder, and the look-ups that are built on what it held.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;
use std::sync::{Arc, OnceLock};
use std::time::SystemTime;

use anyhow::{Context, Result, ensure};
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use walkdir::WalkDir;

use super::Problem;
use super::read::read_dated;
use crate::note::text::fold;
use crate::note::{Note, NotePath};

const DEEPEST: usize = 32;
const MOST_FILES: usize = 500_000;

#[derive(Debug, Default)]
pub struct Disk {
    pub notes: FxHashMap<NotePath, (Arc<Note>, Option<SystemTime>)>,
    /// The same notes, by path.
    pub in_order: Vec<Arc<Note>>,
    /// Folders, other files and unreadable notes: they exist, and are never edited.
    pub others: BTreeSet<NotePath>,
    /// Folders that were not entered.
    pub skipped: Vec<NotePath>,
    pub problems: Vec<Problem>,
    by_folded_path: OnceLock<FxHashMap<String, NotePath>>,
    /// For each name that links use, the places in `in_order` of the notes that hold such a link.
    linkers: OnceLock<FxHashMap<String, Vec<usize>>>,
}

impl Disk {
    pub fn read(
        root: &Path,
        wanted: impl Fn(&NotePath) -> bool,
        companions: &[NotePath],
        earlier: &Self,
    ) -> Result<Self> {
        fs::read_dir(root).with_context(|| format!("cannot read the store {}", root.display()))?;
        let mut disk = Self::default();
        let mut paths = disk.list(root, wanted)?;
        paths.extend(companions.iter().filter(|path| path.on_disk(root).symlink_metadata().is_ok()).cloned());
        paths.par_sort_unstable();
        paths.dedup();
        let read = |path: NotePath| {
            let note = read_dated(&path.on_disk(root)).map(|(text, modified)| match earlier.notes.get(&path) {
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
        Ok(disk)
    }

    pub fn by_folded_path(&self) -> &FxHashMap<String, NotePath> {
        let paths = self.in_order.iter().map(|note| &note.path).chain(&self.others);
        self.by_folded_path.get_or_init(|| paths.map(|path| (fold(path.as_str()), path.clone())).collect())
    }

    pub fn linkers(&self) -> &FxHashMap<String, Vec<usize>> {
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
