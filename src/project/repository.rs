//! A project, and the questions about its files as they are now.
//!
//! What git has answered is kept for as long as the [`Project`] lives, so a new one is needed to see later commits.

use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::log::Log;
use super::paths::PathSet;
use super::removals::{Gap, SharedRemovals};
use super::{git, grep};
use crate::note::{NotePath, is_markdown};
use crate::store::{ensure_no_symlink, read_text};

/// For each symbol that has been looked for, the first file that holds it, if any does.
type Holders = FxHashMap<String, Option<String>>;

#[derive(Debug, Default)]
pub struct Project {
    /// `None` for a store that belongs to no project.
    pub root: Option<PathBuf>,
    /// The files that git tracks. It holds `None` if there is no git to ask.
    tracked: OnceLock<Option<PathSet>>,
    holders: Mutex<Holders>,
    pub(super) removals: OnceLock<SharedRemovals>,
    pub(super) recent_commits: OnceLock<Log>,
    pub(super) unmerged: OnceLock<FxHashSet<String>>,
}

impl Project {
    pub fn at(root: Option<&PathBuf>) -> Self {
        Self { root: root.cloned(), ..Self::default() }
    }

    pub fn has_git(&self) -> bool {
        self.tracked().is_some()
    }

    /// What cannot be checked here, if anything.
    pub fn blind_spot(&self) -> Option<&'static str> {
        let Some(root) = &self.root else {
            return Some("it has no project, so citations are unchecked; name one with --project");
        };
        if !self.has_git() {
            return Some(if git::refuses(root) {
                "git refuses this repository, which another user owns, so moved and deleted files go unnoticed; see \
                git's safe.directory"
            } else {
                "git is not installed or the project is not a repository, so moved and deleted files go unnoticed"
            });
        }
        // If no question has needed the history, its gaps have hidden nothing.
        Some(match self.removals.get()?.get()?.gap? {
            Gap::Shallow => {
                "this is a shallow clone, so files that were moved or deleted before its first commit go unnoticed; \
                `git fetch --unshallow` gets the rest"
            }
            Gap::Unreadable => {
                "git cannot read the history, as in a treeless partial clone, so moved and deleted files go unnoticed"
            }
        })
    }

    /// The path of a file of the project, from its root.
    pub fn relative(&self, file: &Path) -> Option<NotePath> {
        NotePath::under(self.root.as_ref()?, file)
    }

    /// Whether git tracks a file at exactly this path.
    pub fn tracks(&self, path: &str) -> bool {
        self.tracked().is_some_and(|tracked| tracked.contains(path))
    }

    /// Whether git tracks a folder above `path` as one entry, which makes it a submodule or a symlink.
    pub fn is_in_submodule(&self, path: &str) -> bool {
        path.match_indices('/').any(|(slash, _)| self.tracks(&path[..slash]))
    }

    /// The files that are there now and that `tail` may mean. One at exactly that path wins, tracked or not.
    pub fn live(&self, tail: &str) -> Vec<String> {
        if self.tracks(tail) || self.is_on_disk(tail) {
            return vec![tail.to_owned()];
        }
        let Some(tracked) = self.tracked() else { return Vec::new() };
        tracked.ending_in(tail).into_iter().cloned().collect()
    }

    /// Those of `paths` that an ignore rule covers, whether or not they are tracked.
    pub fn ignored(&self, paths: &[&str]) -> FxHashSet<String> {
        let Some(root) = &self.root else { return FxHashSet::default() };
        if paths.is_empty() {
            return FxHashSet::default();
        }
        // Git gives up on the whole list at the first path behind a symlink.
        let askable = paths.iter().filter(|path| ensure_no_symlink(root, &root.join(path)).is_ok());
        let input: String = askable.map(|path| format!("./{path}\0")).collect();
        let output = git::run(root, &["check-ignore", "--no-index", "-z", "--stdin"], input.as_bytes());
        let output = output.unwrap_or_default();
        git::fields(&output).map(|path| path.strip_prefix("./").unwrap_or(&path).to_owned()).collect()
    }

    /// For each symbol, a tracked file that holds it and is not markdown.
    ///
    /// Ask for all at once: a call with any new symbol reads every file, and the answers are kept.
    pub fn holders(&self, symbols: &[String]) -> Vec<Option<String>> {
        let new_symbols = self.not_yet_looked_for(symbols);
        // The lock is not held while searching: a thread that waits for parallel work may take up another search.
        let new_holders = self.search(&new_symbols, |path| !is_markdown(path));
        let mut known = self.known_holders();
        known.extend(new_symbols.into_iter().cloned().zip(new_holders));
        symbols.iter().map(|symbol| known.get(symbol).cloned().flatten()).collect()
    }

    /// For each of `words`, the first tracked file in path order that `is_wanted` and holds it.
    pub fn search(&self, words: &[&String], is_wanted: impl Fn(&str) -> bool) -> Vec<Option<String>> {
        if words.is_empty() {
            return Vec::new();
        }
        let (Some(root), Some(tracked)) = (&self.root, self.tracked()) else { return vec![None; words.len()] };
        let files = tracked.iter().filter(|path| is_wanted(path)).sorted_unstable().collect_vec();
        grep::first_holders(root, &files, words).into_iter().map(|file| file.map(str::to_owned)).collect()
    }

    /// A file's text, unless a symlink leads it out of the project.
    pub fn read(&self, path: &str) -> Option<String> {
        let root = self.root.as_ref()?;
        let file = root.join(path).canonicalize().ok()?;
        if !file.starts_with(root) {
            return None;
        }
        read_text(&file).ok()
    }

    /// What git prints when it is run in the project's root. `None` if there is no root, or git is missing or failed.
    pub(super) fn git(&self, args: &[&str]) -> Option<Vec<u8>> {
        git::run(self.root.as_ref()?, args, b"")
    }

    fn tracked(&self) -> Option<&PathSet> {
        self.tracked.get_or_init(|| self.read_tracked()).as_ref()
    }

    fn read_tracked(&self) -> Option<PathSet> {
        let output = self.git(&["ls-files", "-z"])?;
        Some(PathSet::of(git::fields(&output)))
    }

    fn is_on_disk(&self, path: &str) -> bool {
        self.root.as_ref().is_some_and(|root| root.join(path).exists())
    }

    fn not_yet_looked_for<'a>(&self, symbols: &'a [String]) -> Vec<&'a String> {
        let known = self.known_holders();
        symbols.iter().filter(|symbol| !symbol.is_empty() && !known.contains_key(*symbol)).unique().collect()
    }

    fn known_holders(&self) -> MutexGuard<'_, Holders> {
        self.holders.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
