//! The repository that a store's claims are checked against.
//!
//! Each question costs one call to git however many notes ask it, and none if no note does.

mod fate;
mod git;
mod grep;

use std::path::{Path, PathBuf};
use std::sync::{Mutex, OnceLock, PoisonError};

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::note::{NotePath, is_markdown};
use crate::store::{ensure_no_symlink, read_text};
pub use fate::Fate;
pub use git::Commit;
use git::Log;

const COMMITS_SEARCHED: &str = "--max-count=5000";

#[derive(Debug, Default)]
pub struct Project {
    pub root: Option<PathBuf>,
    tracked: OnceLock<Option<ByName>>,
    removals: OnceLock<fate::Shared>,
    commits: OnceLock<Log>,
    holders: Mutex<FxHashMap<String, Option<String>>>,
}

/// Paths under their file names, so that the tail of a path finds them.
type ByName = FxHashMap<String, Vec<String>>;

fn name_of(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

/// The path that is `tail`, else those that end in it.
fn ending_in<'a>(paths: &'a ByName, tail: &str) -> Vec<&'a String> {
    let all = paths.get(name_of(tail)).map_or(&[][..], Vec::as_slice);
    match all.iter().find(|path| *path == tail) {
        Some(exact) => vec![exact],
        None => all.iter().filter(|path| path.strip_suffix(tail).is_some_and(|head| head.ends_with('/'))).collect(),
    }
}

fn by_name(paths: impl Iterator<Item = String>) -> ByName {
    paths.into_group_map_by(|path| name_of(path).to_owned()).into_iter().collect()
}

impl Project {
    pub fn at(root: Option<&PathBuf>) -> Self {
        Self { root: root.cloned(), ..Self::default() }
    }

    fn git(&self, args: &[&str], input: &[u8]) -> Option<Vec<u8>> {
        git::run(self.root.as_ref()?, args, input)
    }

    fn tracked(&self) -> Option<&ByName> {
        self.tracked.get_or_init(|| Some(by_name(git::fields(&self.git(&["ls-files", "-z"], b"")?)))).as_ref()
    }

    pub fn has_git(&self) -> bool {
        self.tracked().is_some()
    }

    /// What cannot be checked here, if anything.
    pub fn blind_spot(&self) -> Option<&'static str> {
        match &self.root {
            None => Some("it has no project, so citations are unchecked; name one with --project"),
            Some(_) if self.has_git() => None,
            Some(_) => {
                Some("git is not installed or the project is not a repository, so moved and deleted files go unnoticed")
            }
        }
    }

    /// The path of a file of the project, from its root.
    pub fn relative(&self, file: &Path) -> Option<NotePath> {
        NotePath::under(self.root.as_ref()?, file)
    }

    /// The files that are there now and that `tail` may mean.
    pub fn live(&self, tail: &str) -> Vec<String> {
        let tracked = self.tracked().map(|tracked| ending_in(tracked, tail)).unwrap_or_default();
        let is_exact = tracked.first().is_some_and(|path| *path == tail);
        if !is_exact && self.root.as_ref().is_some_and(|root| root.join(tail).exists()) {
            return vec![tail.to_owned()];
        }
        tracked.into_iter().cloned().collect()
    }

    /// Those of `paths` that an ignore rule covers, whether or not they are tracked.
    pub fn ignored(&self, paths: &[&str]) -> FxHashSet<String> {
        let Some(root) = self.root.as_ref().filter(|_| !paths.is_empty()) else { return FxHashSet::default() };
        // Git gives up on the whole list at the first path behind a symlink.
        let askable = paths.iter().filter(|path| ensure_no_symlink(root, &root.join(path)).is_ok());
        let input: String = askable.map(|path| format!("./{path}\0")).collect();
        let output = self.git(&["check-ignore", "--no-index", "-z", "--stdin"], input.as_bytes()).unwrap_or_default();
        git::fields(&output).map(|path| path.strip_prefix("./").unwrap_or(&path).to_owned()).collect()
    }

    pub fn tracks(&self, path: &str) -> bool {
        self.tracked().is_some_and(|tracked| ending_in(tracked, path).iter().any(|found| *found == path))
    }

    /// For each symbol, a tracked file that holds it and is not markdown. Ask for all at once.
    pub fn holders(&self, symbols: &[String]) -> Vec<Option<String>> {
        // The lock is not held while searching: a thread that waits for parallel work may take up another search.
        let known = || self.holders.lock().unwrap_or_else(PoisonError::into_inner);
        let new =
            symbols.iter().filter(|symbol| !symbol.is_empty() && !known().contains_key(*symbol)).unique().collect_vec();
        let holders = self.search(&new, |path| !is_markdown(path));
        known().extend(new.into_iter().cloned().zip(holders));
        symbols.iter().map(|symbol| known().get(symbol).cloned().flatten()).collect()
    }

    /// For each of `words`, the first tracked file that `is_wanted` and holds it.
    pub fn search(&self, words: &[&String], is_wanted: impl Fn(&str) -> bool) -> Vec<Option<String>> {
        let root = self.root.as_ref().filter(|_| !words.is_empty());
        let Some((root, tracked)) = root.and_then(|root| Some((root, self.tracked()?))) else {
            return vec![None; words.len()];
        };
        let files = tracked.values().flatten().map(String::as_str).filter(|path| is_wanted(path)).sorted_unstable();
        grep::first_holders(root, &files.collect_vec(), words).into_iter().map(|file| file.map(str::to_owned)).collect()
    }

    /// A file's text, unless a symlink leads it out of the project.
    pub fn read(&self, path: &str) -> Option<String> {
        let root = self.root.as_ref()?;
        read_text(&root.join(path).canonicalize().ok().filter(|file| file.starts_with(root))?).ok()
    }

    /// Recent commits, newest first, with the files that they touch.
    pub fn commits(&self) -> &Log {
        self.commits.get_or_init(|| self.log(&["--no-renames", COMMITS_SEARCHED]))
    }

    pub fn log(&self, args: &[&str]) -> Log {
        self.root.as_ref().and_then(|root| git::log(root, args)).unwrap_or_default()
    }

    pub fn head(&self) -> Option<String> {
        self.commit_id("HEAD")
    }

    pub fn commit_id(&self, name: &str) -> Option<String> {
        let output =
            self.git(&["rev-parse", "--verify", "--quiet", "--end-of-options", &format!("{name}^{{commit}}")], b"")?;
        Some(String::from_utf8_lossy(&output).trim().to_owned()).filter(|id| !id.is_empty())
    }

    /// Each file's text in a commit, or `None` where it has none.
    pub fn contents(&self, commit: &str, paths: &[&str]) -> Vec<Option<String>> {
        let names = paths.iter().map(|path| format!("{commit}:./{path}")).collect_vec();
        let root = self.root.as_ref().filter(|_| !paths.is_empty());
        root.and_then(|root| git::contents(root, &names)).unwrap_or_else(|| vec![None; paths.len()])
    }

    /// A commit's message and the files that it touches.
    pub fn show(&self, commit: &str) -> Option<String> {
        let args = [
            "show",
            "--name-status",
            "--no-ext-diff",
            "--no-textconv",
            "--format=medium",
            &self.commit_id(commit)?,
            "--",
        ];
        Some(String::from_utf8_lossy(&self.git(&args, b"")?).into_owned())
    }

    /// The tracked files that differ from the last commit, and the new ones.
    pub fn uncommitted(&self) -> Vec<String> {
        // Comparing contents would pass them through the filters that the repository configures.
        let filters = self
            .git(&["config", "-z", "--name-only", "--get-regexp", r"^filter\..*\.(clean|process)$"], b"")
            .unwrap_or_default();
        let off = git::fields(&filters).collect_vec();
        if off.iter().any(|name| name.contains('=')) {
            return Vec::new();
        }
        let off = off.iter().flat_map(|name| ["-c".to_owned(), format!("{name}=")]).collect_vec();
        let diff = [
            "diff",
            "-z",
            "--name-only",
            "--relative",
            "--no-ext-diff",
            "--no-textconv",
            "--ignore-submodules",
            "HEAD",
            "--",
        ];
        let changed = self.git(&off.iter().map(String::as_str).chain(diff).collect_vec(), b"").unwrap_or_default();
        let new = self.git(&["ls-files", "-z", "--others", "--exclude-standard"], b"").unwrap_or_default();
        git::fields(&changed).chain(git::fields(&new)).sorted().dedup().collect()
    }
}
