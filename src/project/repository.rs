//! A project, and the questions about its files as they are now.
//!
//! What git has answered is kept for as long as the [`Project`] lives, so a new one is needed to see later commits.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::chronicle::Chronicle;
use super::log::Log;
use super::past::Past;
use super::paths::PathSet;
use super::vocabulary::Vocabulary;
use super::{git, grep};
use crate::note::{NotePath, is_markdown};
use crate::notebook::Notebook;
use crate::store::{ensure_no_symlink, read_text};

/// For each symbol that has been looked for, the first file that holds it, if any does.
type Holders = FxHashMap<String, Option<String>>;

/// Where a name is in the code. A name that is only that of a file or folder is there too.
#[derive(Debug, Default)]
pub struct Presence {
    /// The first file that holds it.
    pub first_file: String,
    /// Whether only strings in tests hold it, such as the title of a test. Those outlive what they speak of.
    pub is_only_quoted_by_tests: bool,
    /// The files that declare it, or that are named for it, in path order.
    pub homes: Vec<String>,
    /// The first of its declarations: the file, and the line in it.
    pub declared_at: Option<(String, usize)>,
}

#[derive(Debug, Default)]
pub struct Project {
    /// `None` for a store that belongs to no project.
    pub root: Option<PathBuf>,
    /// Where what was learned of its history is kept.
    pub(super) notebook: Option<Notebook>,
    /// The files that git tracks. It holds `None` if there is no git to ask.
    tracked: OnceLock<Option<PathSet>>,
    /// The tracked files and the new ones, in path order.
    files: OnceLock<Vec<String>>,
    pub(super) folders: OnceLock<PathSet>,
    pub(super) modules: OnceLock<PathSet>,
    /// For each name that has been looked for in the code, where it is.
    pub(super) presences: Mutex<FxHashMap<String, Option<Arc<Presence>>>>,
    /// For each path that has been asked about, whether an ignore rule covers it.
    ignorings: Mutex<FxHashMap<String, bool>>,
    holders: Mutex<Holders>,
    /// For each file whose committed texts have been asked for, those texts.
    pub(super) versions: Mutex<FxHashMap<String, Arc<[String]>>>,
    pub(super) vocabulary: OnceLock<Arc<Vocabulary>>,
    pub(super) past: OnceLock<Arc<Past>>,
    pub(super) chronicle: OnceLock<Arc<Chronicle>>,
    pub(super) recent_commits: OnceLock<Log>,
    pub(super) unmerged: OnceLock<FxHashSet<String>>,
}

impl Project {
    pub fn at(root: Option<&PathBuf>) -> Self {
        Self { root: root.cloned(), ..Self::default() }
    }

    pub fn remembered_in(self, notebook: &Notebook) -> Self {
        Self { notebook: Some(notebook.clone()), ..self }
    }

    pub fn has_git(&self) -> bool {
        self.tracked().is_some()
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
        let mut known = self.ignorings.lock().unwrap_or_else(PoisonError::into_inner);
        let new = paths.iter().copied().filter(|path| !known.contains_key(*path)).collect_vec();
        let ignored = self.read_ignored(&new);
        known.extend(new.into_iter().map(|path| (path.to_owned(), ignored.contains(path))));
        paths.iter().filter(|path| known[**path]).map(ToString::to_string).collect()
    }

    fn read_ignored(&self, paths: &[&str]) -> FxHashSet<String> {
        let Some(root) = self.root.as_ref().filter(|_| !paths.is_empty() && self.has_git()) else {
            return FxHashSet::default();
        };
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

    pub fn passes_a_symlink(&self, path: &str) -> bool {
        self.root.as_ref().is_some_and(|root| ensure_no_symlink(root, &root.join(path)).is_err())
    }

    /// What git prints when it is run in the project's root. `None` if there is no root, or git is missing or failed.
    pub(super) fn git(&self, args: &[&str]) -> Option<Vec<u8>> {
        let is_known_to_lack_git = self.tracked.get().is_some_and(Option::is_none);
        if is_known_to_lack_git {
            return None;
        }
        git::run(self.root.as_ref()?, args, b"")
    }

    /// The files that git tracks or would add, in path order.
    pub fn files(&self) -> &[String] {
        self.files.get_or_init(|| {
            let tracked = self.tracked_files().map(str::to_owned);
            tracked.chain(self.new_files()).sorted_unstable().collect()
        })
    }

    /// The files that match any of `globs`, without listing the others. `None` if there is no git to ask.
    pub fn files_matching(&self, globs: &[String], with_untracked: bool) -> Option<Vec<String>> {
        let specs = globs.iter().map(|glob| format!(":(glob){glob}")).collect_vec();
        let mut args = vec!["ls-files", "-z", "--cached"];
        if with_untracked {
            args.extend(["--others", "--exclude-standard"]);
        }
        args.push("--");
        args.extend(specs.iter().map(String::as_str));
        Some(git::fields(&self.git(&args)?).collect())
    }

    pub fn tracked_files(&self) -> impl Iterator<Item = &str> {
        self.tracked().into_iter().flat_map(PathSet::iter)
    }

    /// The files that are neither tracked nor ignored.
    pub(super) fn new_files(&self) -> Vec<String> {
        git::fields(&self.git(&["ls-files", "-z", "--others", "--exclude-standard"]).unwrap_or_default()).collect()
    }

    /// The tracked files that have this name, in any folder.
    pub fn files_named(&self, name: &str) -> &[String] {
        self.tracked().map_or(&[], |tracked| tracked.with_file_name_of(name))
    }

    pub(super) fn tracked(&self) -> Option<&PathSet> {
        self.tracked.get_or_init(|| self.read_tracked()).as_ref()
    }

    fn read_tracked(&self) -> Option<PathSet> {
        let output = self.git(&["ls-files", "-z"])?;
        // A file with a merge conflict is listed once for each of its sides.
        Some(PathSet::of(git::fields(&output).dedup()))
    }

    pub fn is_on_disk(&self, path: &str) -> bool {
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
