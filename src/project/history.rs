//! The questions about a project's commits, and about what has changed since the last one.
//!
//! A commit's name may come from a dream that someone else wrote, so git is never left to read one as an option.

use itertools::Itertools;

use super::git;
use super::log::{self, Log};
use super::removals::{Removals, Revision};
use super::repository::Project;

/// How far back [`Project::commits`] looks, to bound the time that a long history takes.
const RECENT_COMMITS: &str = "--max-count=5000";
/// Lists the tracked files that differ from the last commit.
const CHANGED_FILES: [&str; 9] =
    ["diff", "-z", "--name-only", "--relative", "--no-ext-diff", "--no-textconv", "--ignore-submodules", "HEAD", "--"];
/// Lists the files that are neither tracked nor ignored.
const NEW_FILES: [&str; 4] = ["ls-files", "-z", "--others", "--exclude-standard"];
/// Lists the settings that name a program through which git passes a file before comparing it.
const FILTER_SETTINGS: [&str; 5] = ["config", "-z", "--name-only", "--get-regexp", r"^filter\..*\.(clean|process)$"];

impl Project {
    /// Recent commits, newest first, with the files that they touch.
    pub fn commits(&self) -> &Log {
        self.recent_commits.get_or_init(|| self.log(&["--no-renames", RECENT_COMMITS]))
    }

    /// The commits that these arguments of `git log` select, with the files that they touch.
    pub fn log(&self, args: &[&str]) -> Log {
        let Some(root) = &self.root else { return Log::new() };
        log::read(root, args).unwrap_or_default()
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

    /// Each file's text in a commit, or `None` where it has none.
    pub fn contents(&self, commit: &str, paths: &[&str]) -> Vec<Option<String>> {
        self.contents_at(&paths.iter().map(|path| (commit, *path)).collect_vec())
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

    /// A commit's message and the files that it touches.
    pub fn show(&self, commit: &str) -> Option<String> {
        let id = self.commit_id(commit)?;
        let args = ["show", "--name-status", "--no-ext-diff", "--no-textconv", "--format=medium", &id, "--"];
        Some(String::from_utf8_lossy(&self.git(&args)?).into_owned())
    }

    /// The tracked files that differ from the last commit, and the new ones, in path order.
    pub fn uncommitted(&self) -> Vec<String> {
        let Some(filters_off) = self.args_that_turn_filters_off() else { return Vec::new() };
        let args = filters_off.iter().map(String::as_str).chain(CHANGED_FILES).collect_vec();
        let changed = self.git(&args).unwrap_or_default();
        let new = self.git(&NEW_FILES).unwrap_or_default();
        git::fields(&changed).chain(git::fields(&new)).sorted().dedup().collect()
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
        }
        Some(args)
    }

    pub(super) fn removals(&self) -> &Removals {
        let cell =
            self.removals.get_or_init(|| Removals::shared(Revision { root: self.root.clone(), head: self.head() }));
        cell.get_or_init(|| match &self.root {
            Some(root) if self.has_git() && self.head().is_some() => Removals::read(root),
            _ => Removals::default(),
        })
    }
}
