//! The folders of a project, and patterns over its paths: which are there, and what became of those that are not.
//!
//! Git tracks no folders, so a folder is wherever most of its files are.

use std::cell::LazyCell;

use globset::Glob;
use itertools::Itertools;
use rustc_hash::FxHashSet;
use walkdir::{DirEntry, WalkDir};

use super::fate::Fate;
use super::paths::PathSet;
use super::repository::Project;

/// How many of the files that left a folder are followed.
const MOST_FOLLOWED: usize = 200;
const LITTER: [&str; 2] = ["__pycache__", ".DS_Store"];

impl Project {
    /// The folders that are there now and that `tail` may mean, without their last slash.
    pub fn live_folders(&self, tail: &str) -> Vec<String> {
        if self.tracks(tail) || self.holds_a_file(tail) {
            return vec![tail.to_owned()];
        }
        let folders = self.folders.get_or_init(|| folders_of(self.files().iter().map(String::as_str)));
        let folders = folders.ending_in(tail);
        if folders.is_empty() { self.modules_named(tail) } else { folders.into_iter().cloned().collect() }
    }

    /// A move often leaves an empty folder behind, or one with only a cache in it.
    fn holds_a_file(&self, folder: &str) -> bool {
        let Some(root) = &self.root else { return false };
        let is_litter = |entry: &DirEntry| LITTER.iter().any(|name| entry.file_name() == *name);
        let entries = WalkDir::new(root.join(folder)).follow_root_links(false).into_iter();
        entries.filter_entry(|entry| !is_litter(entry)).flatten().any(|entry| !entry.file_type().is_dir())
    }

    /// An import gives a file's path without its extension.
    fn modules_named(&self, tail: &str) -> Vec<String> {
        let without_extensions = || self.files().iter().filter_map(|file| Some(file.rsplit_once('.')?.0.to_owned()));
        self.modules.get_or_init(|| PathSet::of(without_extensions())).ending_in(tail).into_iter().cloned().collect()
    }

    /// The files that are directly in `folder`.
    pub fn files_in(&self, folder: &str) -> impl Iterator<Item = &str> {
        let (files, folder) = (self.files(), format!("{folder}/"));
        let from_folder_on = files[files.partition_point(|file| *file < folder)..].iter();
        from_folder_on.map_while(move |file| file.strip_prefix(&folder)).filter(|name| !name.contains('/'))
    }

    pub fn has_had_folder(&self, tail: &str) -> bool {
        !self.live_folders(tail).is_empty() || !self.former_folders().ending_in(tail).is_empty()
    }

    fn former_folders(&self) -> &PathSet {
        self.removals().folders.get_or_init(|| folders_of(self.removed_paths()))
    }

    /// The first file that `pattern` matches, from any folder.
    pub fn first_match(&self, pattern: &str) -> Option<String> {
        let matches = matcher_for(pattern);
        self.files().iter().find(|file| matches(file)).cloned()
    }

    /// The last removal of a file that `pattern` matched, as a deletion.
    pub fn pattern_fate(&self, pattern: &str) -> Option<Fate> {
        let matches = matcher_for(pattern);
        let matched = self.removals().by_path.iter().filter(|(path, _)| matches(path));
        let (was, removal) = matched.min_by_key(|(_, removal)| removal.age)?;
        Some(Fate { was: was.clone(), commit: removal.commit.clone(), now: None, folder: None })
    }

    /// What became of each folder that `tail` may mean, and that has lost all its files. Paths end in a slash.
    pub fn folder_fates(&self, tail: &str) -> Vec<Fate> {
        self.former_folders()
            .ending_in(tail)
            .into_iter()
            .filter_map(|folder| self.folder_fate(format!("{folder}/")))
            .collect()
    }

    fn folder_fate(&self, was: String) -> Option<Fate> {
        let removals = self.removals();
        // The commit that took its last files away is the one that ended it.
        let departures = removals.paths_under(&was).filter_map(|path| Some((path, removals.by_path.get(path)?)));
        let departures = departures.collect_vec();
        let commit = &departures.iter().min_by_key(|(_, removal)| removal.age)?.1.commit;
        let last_files = departures.iter().filter(|(_, removal)| removal.commit == *commit).take(MOST_FOLLOWED);
        let fates = last_files.filter_map(|(path, _)| self.fate_of(path)).collect_vec();
        let new_folders = fates.iter().filter_map(|fate| fate.now.as_ref()?.strip_suffix(&fate.was[was.len()..]));
        let most_taken =
            new_folders.filter(|folder| folder.ends_with('/')).counts().into_iter().max_by_key(|new| new.1);
        let now = most_taken.filter(|(_, files)| files * 2 > fates.len()).map(|(folder, _)| folder.to_owned());
        Some(Fate { was, commit: commit.clone(), now, folder: None })
    }
}

fn folders_of<'a>(files: impl Iterator<Item = &'a str>) -> PathSet {
    let above = files.flat_map(|file| file.match_indices('/').map(|(slash, _)| &file[..slash]));
    PathSet::of(above.collect::<FxHashSet<_>>().into_iter().sorted_unstable().map(str::to_owned))
}

/// A pattern may also match a folder. Its `*` may cross a slash, since people often write it so.
fn matcher_for(pattern: &str) -> impl Fn(&str) -> bool {
    // Compiling is slow, so it waits for a path that has the plain text at both ends of the pattern.
    let is_special = |c| "*?[]{}\\".contains(c);
    let ends = [pattern.split(is_special).next(), pattern.rsplit(is_special).next()];
    let ends = ends.map(|end| end.unwrap_or_default().trim_matches('/'));
    let matcher = LazyCell::new(move || Glob::new(&format!("**/{pattern}*")).ok().map(|glob| glob.compile_matcher()));
    move |path| ends.iter().all(|end| path.contains(end)) && matcher.as_ref().is_some_and(|glob| glob.is_match(path))
}
