//! The questions about a project's commits, and about what has changed since the last one.
//!
//! A commit's name may come from a dream that someone else wrote, so git is never left to read one as an option.

use std::sync::{Arc, Mutex, PoisonError};

use anyhow::Result;
use itertools::Itertools;

use super::cache::{CODE, Cache, NAMES, PATHS};
use super::chronicle::{Chronicle, OnProgress};
use super::git;
use super::log::{self, Commit, Log};
use super::past::{Past, Revision};
use super::removals::{Gap, Removals};
use super::repository::Project;

/// Git abbreviates a commit's id to no less.
const SHORTEST_COMMIT_ID: usize = 7;
/// A file such as an index may be committed in every session.
const RECENT_VERSIONS: &str = "--max-count=100";
/// How far back [`Project::commits`] looks, to bound the time that a long history takes.
const RECENT_COMMITS: &str = "--max-count=5000";
/// Lists the tracked files that differ from the last commit.
const CHANGED_FILES: [&str; 9] =
    ["diff", "-z", "--name-only", "--relative", "--no-ext-diff", "--no-textconv", "--ignore-submodules", "HEAD", "--"];
/// Lists the settings that name a program through which git passes a file before comparing it.
const FILTER_SETTINGS: [&str; 5] = ["config", "-z", "--name-only", "--get-regexp", r"^filter\..*\.(clean|process)$"];

impl Project {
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
        if self.removals_if_read().is_none() && self.chronicle.get().is_none() {
            return None;
        }
        Some(match self.removals().gap? {
            Gap::Shallow => {
                "this is a shallow clone, so files and names that went before its first commit go unnoticed; \
                `git fetch --unshallow` gets the rest"
            }
            Gap::Unreadable => {
                "git cannot read the history, as in a treeless partial clone, so moved and deleted files go unnoticed"
            }
        })
    }

    /// Recent commits, newest first, with the files that they touch.
    pub fn commits(&self) -> &Log {
        self.recent_commits.get_or_init(|| self.log(&["--no-renames", RECENT_COMMITS]))
    }

    /// Every commit, newest first.
    pub fn all_commits(&self) -> &[Commit] {
        self.past().commits.get_or_init(|| self.root.as_deref().and_then(log::read_commits).unwrap_or_default())
    }

    /// What each commit did to the names in the code. The stores of one project share the reading of one revision.
    pub fn chronicle(&self, on_progress: OnProgress) -> Result<&Chronicle> {
        static LATEST: Mutex<Option<(Revision, Arc<Chronicle>)>> = Mutex::new(None);
        let latest = || LATEST.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(chronicle) = self.chronicle.get() {
            return Ok(chronicle);
        }
        let revision = self.past().revision.clone();
        let shared = latest().clone().filter(|(known, _)| *known == revision);
        let chronicle = match (shared, self.cache(NAMES)) {
            (Some((_, chronicle)), _) => chronicle,
            (None, Some(cache)) => {
                // The first commit of a shallow clone has no parent yet, and would seem to add every name.
                let commits = self.all_commits().iter().filter(|commit| commit.parents == 1).collect_vec();
                Arc::new(Chronicle::read(&commits, cache, on_progress)?)
            }
            (None, None) => Arc::default(),
        };
        *latest() = Some((revision, chronicle.clone()));
        Ok(self.chronicle.get_or_init(|| chronicle))
    }

    /// `None` if no question has needed it.
    pub fn chronicle_if_read(&self) -> Option<&Chronicle> {
        self.chronicle.get().map(AsRef::as_ref)
    }

    /// Writes what was learned of the history and the code into the notebook. Call this with the lock held.
    pub fn keep_what_was_learned(&self) -> Result<()> {
        if let Some((chronicle, cache)) = self.chronicle.get().zip(self.cache(NAMES)) {
            chronicle.keep(cache)?;
        }
        if let Some((removals, cache)) = self.removals_if_read().zip(self.cache(PATHS)) {
            removals.keep(cache)?;
        }
        if let Some((vocabulary, cache)) = self.vocabulary.get().zip(self.cache(CODE)) {
            vocabulary.keep(cache)?;
        }
        Ok(())
    }

    pub(super) fn cache(&self, name: &'static str) -> Option<Cache<'_>> {
        Some(Cache { notebook: self.notebook.as_ref(), root: self.root.as_ref()?, name })
    }

    /// The commits that these arguments of `git log` select, with the files that they touch.
    pub fn log(&self, args: &[&str]) -> Log {
        let Some(root) = &self.root else { return Log::new() };
        log::read(root, args).unwrap_or_default()
    }

    /// The commits with these `ids`, with the files that they touch. Those of a merge are the ones that it brought.
    pub fn touching(&self, ids: &[String]) -> Log {
        let args = ["--no-renames", "--diff-merges=first-parent"];
        self.root.as_ref().and_then(|root| log::read_only(root, &args, ids)).unwrap_or_default()
    }

    /// The ids of the commits that changed which submodules there are.
    pub fn commits_to_submodules(&self) -> Vec<String> {
        const LIST: &str = ".gitmodules";
        let ids = if self.tracks(LIST) { self.git(&["log", "--format=%H", "--", LIST]) } else { None };
        String::from_utf8_lossy(&ids.unwrap_or_default()).lines().map(str::to_owned).collect()
    }

    /// The id of the commit that is checked out.
    pub fn head(&self) -> Option<String> {
        self.commit_id("HEAD")
    }

    /// The full id of the commit that `name` means, if there is one.
    pub fn commit_id(&self, name: &str) -> Option<String> {
        let as_commit = format!("{name}^{{commit}}");
        let output = self.git(&["rev-parse", "--verify", "--quiet", "--end-of-options", &as_commit])?;
        let id = String::from_utf8_lossy(&output).trim().to_owned();
        if id.is_empty() { None } else { Some(id) }
    }

    /// As [`Self::commit_id`], for the start of an id only. A name such as `HEAD` would mean another commit tomorrow.
    pub fn commit_with_id(&self, start: &str) -> Option<String> {
        if start.len() < SHORTEST_COMMIT_ID || !start.bytes().all(|byte| byte.is_ascii_hexdigit()) {
            return None;
        }
        self.commit_id(start)
    }

    /// The latest commit that those with these two ids share.
    pub fn merge_base(&self, one: &str, other: &str) -> Option<String> {
        self.commit_id(String::from_utf8_lossy(&self.git(&["merge-base", "--end-of-options", one, other])?).trim())
    }

    /// The paths of the files in the commit with this `id`.
    pub fn files_in_commit(&self, id: &str) -> Vec<String> {
        git::fields(&self.git(&["ls-tree", "-r", "-z", "--name-only", "--end-of-options", id]).unwrap_or_default())
            .collect()
    }

    /// Each file's text in a commit, or `None` where it has none.
    pub fn contents(&self, commit: &str, paths: &[&str]) -> Vec<Option<String>> {
        self.contents_at(&paths.iter().map(|path| (commit, *path)).collect_vec())
    }

    /// The texts that a file had in the last commits that changed it, newest first. Git is asked once a file.
    pub fn versions_of(&self, path: &str) -> Arc<[String]> {
        let known = || self.versions.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(versions) = known().get(path) {
            return versions.clone();
        }
        let commits = self.log(&["--no-renames", RECENT_VERSIONS, "--", path]);
        let wanted = commits.iter().map(|(commit, _)| (commit.id.as_str(), path)).collect_vec();
        let versions: Arc<[String]> = self.contents_at(&wanted).into_iter().flatten().collect();
        known().insert(path.to_owned(), versions.clone());
        versions
    }

    /// For each commit and path, the file's text in that commit, if it has the file. It takes one call for them all.
    pub fn contents_at(&self, wanted: &[(&str, &str)]) -> Vec<Option<String>> {
        if wanted.is_empty() {
            return Vec::new();
        }
        let names = wanted.iter().map(|(commit, path)| format!("{commit}:./{path}")).collect_vec();
        let texts = self.root.as_ref().and_then(|root| git::contents(root, &names));
        texts.unwrap_or_else(|| vec![None; wanted.len()])
    }

    /// A commit's message, with what it did to `file`, or else with the names of the files that it touches.
    pub fn show(&self, commit: &str, file: Option<&str>) -> Option<String> {
        let id = self.commit_id(commit)?;
        let detail = if file.is_some() { "--patch" } else { "--name-status" };
        let mut args =
            vec!["--literal-pathspecs", "show", detail, "--no-ext-diff", "--no-textconv", "--format=medium", &id, "--"];
        args.extend(file);
        Some(String::from_utf8_lossy(&self.git(&args)?).into_owned())
    }

    /// The tracked files that differ from the last commit, and the new ones, in path order.
    pub fn uncommitted(&self) -> Vec<String> {
        let Some(filters_off) = self.args_that_turn_filters_off() else { return Vec::new() };
        let args = filters_off.iter().map(String::as_str).chain(CHANGED_FILES).collect_vec();
        let changed = self.git(&args).unwrap_or_default();
        git::fields(&changed).chain(self.new_files()).sorted().dedup().collect()
    }

    /// Comparing contents would run the filters that the repository configures. `None` if one cannot be turned off.
    fn args_that_turn_filters_off(&self) -> Option<Vec<String>> {
        let settings = self.git(&FILTER_SETTINGS).unwrap_or_default();
        let mut args = Vec::new();
        for setting in git::fields(&settings) {
            // Git would take the first `=` for the end of the name, and so leave this filter on.
            if setting.contains('=') {
                return None;
            }
            args.extend(["-c".to_owned(), format!("{setting}=")]);
            // Git fails if a filter that it is told to require, as that of LFS, is off.
            let (filter, _) = setting.rsplit_once('.')?;
            args.extend(["-c".to_owned(), format!("{filter}.required=false")]);
        }
        Some(args)
    }

    pub(super) fn removals(&self) -> &Removals {
        let past = self.past();
        past.removals.get_or_init(|| match self.cache(PATHS) {
            Some(cache) if past.revision.head.is_some() => Removals::read(self.all_commits(), cache),
            _ => Removals::default(),
        })
    }

    fn removals_if_read(&self) -> Option<&Removals> {
        self.past.get()?.removals.get()
    }

    fn past(&self) -> &Past {
        self.past.get_or_init(|| Past::shared(Revision { root: self.root.clone(), head: self.head() }))
    }
}
