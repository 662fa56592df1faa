//! The repository that a store's claims are checked against.
//!
//! Each question costs one call to git however many notes ask it, and none if no note does.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::git::{self, Commit, Touch};
use super::grep;
use crate::note::{NotePath, is_markdown};
use crate::store::{ensure_no_symlink, read_text};

const LONGEST_RENAME_CHAIN: usize = 64;
const COMMITS_SEARCHED: &str = "--max-count=5000";

#[derive(Debug, Default)]
pub struct Project {
    pub root: Option<PathBuf>,
    tracked: OnceLock<Option<ByName<()>>>,
    removals: OnceLock<Removals>,
    commits: OnceLock<Vec<(Commit, Vec<Touch>)>>,
    holders: Mutex<FxHashMap<String, Option<String>>>,
}

/// Paths under their file names, so that the tail of a path finds them.
type ByName<T> = FxHashMap<String, Vec<(String, T)>>;

type Removals = Arc<OnceLock<ByName<Removal>>>;

/// The latest commit that took a path away.
#[derive(Clone, Debug)]
struct Removal {
    commit: Commit,
    renamed_to: Option<String>,
}

/// What became of a file that git once tracked.
#[derive(Debug)]
pub struct Fate {
    pub was: String,
    pub commit: Commit,
    /// Where it is now, unless it was deleted.
    pub now: Option<String>,
}

fn name_of(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

/// The entries whose path is `tail`, else those whose path ends in it.
fn ending_in<'a, T>(paths: &'a ByName<T>, tail: &str) -> Vec<&'a (String, T)> {
    let all = paths.get(name_of(tail)).map_or(&[][..], Vec::as_slice);
    match all.iter().find(|(path, _)| path == tail) {
        Some(exact) => vec![exact],
        None => {
            all.iter().filter(|(path, _)| path.strip_suffix(tail).is_some_and(|head| head.ends_with('/'))).collect()
        }
    }
}

impl Project {
    pub fn at(root: Option<&PathBuf>) -> Self {
        Self { root: root.cloned(), ..Self::default() }
    }

    fn git(&self, args: &[&str], input: &[u8]) -> Option<Vec<u8>> {
        git::run(self.root.as_ref()?, args, input)
    }

    fn tracked(&self) -> Option<&ByName<()>> {
        let list = || {
            Some(
                git::fields(&self.git(&["ls-files", "-z"], b"")?)
                    .map(|path| (name_of(&path).to_owned(), (path, ())))
                    .collect_vec(),
            )
        };
        self.tracked.get_or_init(|| Some(list()?.into_iter().into_group_map().into_iter().collect())).as_ref()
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
        let is_exact = tracked.first().is_some_and(|(path, _)| path == tail);
        if !is_exact && self.root.as_ref().is_some_and(|root| root.join(tail).exists()) {
            return vec![tail.to_owned()];
        }
        tracked.into_iter().map(|(path, _)| path.clone()).collect()
    }

    pub fn has_folder(&self, path: &str) -> bool {
        self.root.as_ref().is_some_and(|root| root.join(path).is_dir())
    }

    /// What became of each removed file that `tail` may mean.
    pub fn fates(&self, tail: &str) -> Vec<Fate> {
        let removals = self.removals.get_or_init(|| self.shared_removals()).get_or_init(|| self.read_removals());
        let exactly = |path: &str| ending_in(removals, path).into_iter().find(|found| found.0 == path);
        let follow = |(was, first): &(String, Removal)| {
            let mut removal = first;
            for _ in 0..LONGEST_RENAME_CHAIN {
                match &removal.renamed_to {
                    Some(next) if !self.live(next).contains(next) => removal = &exactly(next)?.1,
                    now => return Some(Fate { was: was.clone(), commit: removal.commit.clone(), now: now.clone() }),
                }
            }
            None
        };
        ending_in(removals, tail).into_iter().filter_map(follow).collect()
    }

    /// Reading the history is the slow question, and its answer holds for every store until the next commit.
    fn shared_removals(&self) -> Removals {
        type ByHead = BTreeMap<(Option<PathBuf>, Option<String>), Removals>;
        static KNOWN: Mutex<ByHead> = Mutex::new(BTreeMap::new());
        let key = (self.root.clone(), self.head());
        KNOWN.lock().unwrap_or_else(PoisonError::into_inner).entry(key).or_default().clone()
    }

    fn read_removals(&self) -> ByName<Removal> {
        let Some(root) = self.root.as_ref().filter(|_| self.has_git()) else { return ByName::default() };
        // A partial clone lacks the contents that inexact renames need.
        let log = ["-M", "-M100%"].iter().find_map(|renames| git::log(root, &[renames, "--diff-filter=DR"]));
        let mut removals = ByName::<Removal>::default();
        let mut seen = FxHashSet::default();
        for (commit, touches) in log.unwrap_or_default() {
            for Touch { path, renamed_to, .. } in touches.into_iter().filter(|touch| seen.insert(touch.path.clone())) {
                removals
                    .entry(name_of(&path).to_owned())
                    .or_default()
                    .push((path, Removal { commit: commit.clone(), renamed_to }));
            }
        }
        removals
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
        self.tracked().is_some_and(|tracked| ending_in(tracked, path).iter().any(|found| found.0 == path))
    }

    /// For each symbol, a tracked file that holds it and is not markdown. Ask for all at once.
    pub fn holders(&self, symbols: &[String]) -> Vec<Option<String>> {
        // The lock is not held while searching: a thread that waits for parallel work may take up another search.
        let known = || self.holders.lock().unwrap_or_else(PoisonError::into_inner);
        let new =
            symbols.iter().filter(|symbol| !symbol.is_empty() && !known().contains_key(*symbol)).unique().collect_vec();
        if let Some((root, tracked)) =
            self.root.as_ref().filter(|_| !new.is_empty()).and_then(|root| Some((root, self.tracked()?)))
        {
            let code = tracked.values().flatten().map(|(path, _)| path.as_str()).filter(|path| !is_markdown(path));
            let holders = grep::first_holders(root, &code.sorted_unstable().collect_vec(), &new);
            known().extend(new.into_iter().cloned().zip(holders.into_iter().map(|file| file.map(str::to_owned))));
        }
        symbols.iter().map(|symbol| known().get(symbol).cloned().flatten()).collect()
    }

    /// A file's text, unless a symlink leads it out of the project.
    pub fn read(&self, path: &str) -> Option<String> {
        let root = self.root.as_ref()?;
        read_text(&root.join(path).canonicalize().ok().filter(|file| file.starts_with(root))?).ok()
    }

    /// Recent commits, newest first, with the files that they touch.
    pub fn commits(&self) -> &[(Commit, Vec<Touch>)] {
        self.commits.get_or_init(|| self.log(&["--no-renames", COMMITS_SEARCHED]))
    }

    pub fn log(&self, args: &[&str]) -> Vec<(Commit, Vec<Touch>)> {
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
