//! Walking a store's folder to learn what is in it.
//!
//! The walk follows no symlink and is bounded in depth and size. What it leaves out is recorded, so that a note which
//! was not seen is never taken to be missing.

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::{Result, ensure};
use walkdir::{DirEntry, WalkDir};

use super::problem::Problem;
use crate::note::NotePath;

/// No one files notes this deep, so a deeper folder is reported and not entered.
pub(super) const DEEPEST: usize = 32;

/// A folder with more files than this is most likely no store, but a home folder or a whole disk.
const MOST_FILES: usize = 500_000;

#[derive(Default)]
pub struct Listing {
    pub to_read: Vec<NotePath>,
    /// Folders, and files that are not to be read.
    pub others: BTreeSet<NotePath>,
    /// Folders that were not entered.
    pub skipped: Vec<NotePath>,
    pub problems: Vec<Problem>,
}

impl Listing {
    /// Lists `root`, entering only the folders and picking only the notes that `wanted` accepts.
    pub fn of(root: &Path, wanted: impl Fn(&NotePath) -> bool) -> Result<Self> {
        let mut listing = Self::default();
        let mut walk = WalkDir::new(root).min_depth(1).into_iter();
        while let Some(entry) = walk.next() {
            let (entry, path) = match with_note_path(root, entry) {
                Ok(found) => found,
                Err(problem) => {
                    listing.problems.push(problem);
                    continue;
                }
            };
            let is_wanted = !is_never_read(path.file_name()) && wanted(&path);
            if entry.file_type().is_dir() {
                let is_too_deep = entry.depth() >= DEEPEST;
                if is_wanted && is_too_deep {
                    let message = format!("not read: folders nest more than {DEEPEST} deep");
                    listing.problems.push(Problem::new(&path, message));
                }
                if !is_wanted || is_too_deep {
                    walk.skip_current_dir();
                    listing.skipped.push(path.clone());
                }
                listing.others.insert(path);
            } else if is_wanted && may_hold_notes(&entry, &path) {
                listing.to_read.push(path);
            } else {
                listing.others.insert(path);
            }
            listing.ensure_small_enough(root)?;
        }
        Ok(listing)
    }

    fn ensure_small_enough(&self, root: &Path) -> Result<()> {
        ensure!(
            self.to_read.len() + self.others.len() <= MOST_FILES,
            "cannot read the store {}: it holds more than {MOST_FILES} files; give a smaller folder with --store",
            root.display()
        );
        Ok(())
    }
}

/// What the walk met, with its path within the store.
fn with_note_path(root: &Path, entry: Result<DirEntry, walkdir::Error>) -> Result<(DirEntry, NotePath), Problem> {
    let entry = entry.map_err(|error| walk_problem(root, &error))?;
    // Most notes lie at the top, where a file's name is its path already.
    let path = match entry.depth() {
        1 => entry.file_name().to_str().and_then(NotePath::new),
        _ => NotePath::under(root, entry.path()),
    };
    match path {
        Some(path) => Ok((entry, path)),
        None => Err(not_read(root, entry.path(), "its name is not UTF-8, or holds a backslash")),
    }
}

fn walk_problem(root: &Path, error: &walkdir::Error) -> Problem {
    let cause = match error.io_error() {
        Some(cause) => cause.to_string(),
        None => error.to_string(),
    };
    not_read(root, error.path().unwrap_or(root), &cause)
}

fn not_read(root: &Path, file: &Path, cause: &str) -> Problem {
    let within_store = file.strip_prefix(root).unwrap_or(file);
    Problem::new(within_store.display(), format!("not read: {cause}"))
}

pub fn is_never_read(name: &str) -> bool {
    name.starts_with('.') || name == "node_modules"
}

/// A symlink to a folder counts too. Reading it fails, and so the user learns that its notes were left out.
fn may_hold_notes(entry: &DirEntry, path: &NotePath) -> bool {
    path.is_markdown() || (entry.path_is_symlink() && entry.path().is_dir())
}
