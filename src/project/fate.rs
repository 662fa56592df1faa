//! What became of the files that git no longer tracks.
//!
//! A file is followed through its renames to a deletion, or to a path that exists. A trail that ends in neither gives
//! no fate at all.

use std::collections::HashMap;

use itertools::Itertools;

use super::log::Commit;
use super::paths::last_part;
use super::removals::Removal;
use super::repository::Project;

/// A longer chain of renames is taken to run in a circle.
const LONGEST_RENAME_CHAIN: usize = 64;
/// How many of the files that left a folder are followed, to see where the folder went.
const MOST_FOLLOWED: usize = 8;

#[derive(Debug)]
pub struct Fate {
    /// The path that the file had.
    pub was: String,
    /// The last commit that moved or deleted it.
    pub commit: Commit,
    /// Where it is now, unless it was deleted.
    pub now: Option<String>,
    pub folder: Option<SuccessorFolder>,
}

/// A folder that has taken over a file's name, as `auth/` does from `auth.rs`.
#[derive(Debug)]
pub struct SuccessorFolder {
    /// Where the folder is now, with its last slash.
    pub path: String,
    /// The commit that removed the file to make way for it.
    pub commit: Commit,
}

impl Fate {
    /// Whether two files ended up in the same place, or both in none.
    pub fn ends_like(&self, other: &Self) -> bool {
        self.now == other.now && self.folder_path() == other.folder_path()
    }

    fn folder_path(&self) -> Option<&str> {
        self.folder.as_ref().map(|folder| folder.path.as_str())
    }
}

/// One path that a file has had, and how it lost it.
struct Step<'a> {
    path: &'a str,
    removal: &'a Removal,
}

impl Project {
    /// What became of each removed file that `tail` may mean, the most recently removed first.
    pub fn fates(&self, tail: &str) -> Vec<Fate> {
        self.removals().paths.ending_in(tail).into_iter().filter_map(|path| self.fate_of(path)).collect()
    }

    /// The commit that took away the path that `tail` means. Its file may have moved again since.
    pub fn departure_of(&self, tail: &str) -> Option<&Commit> {
        let removals = self.removals();
        let path = removals.paths.ending_in(tail).into_iter().next()?;
        Some(&removals.by_path.get(path)?.commit)
    }

    /// The latest commit that put a file at `path`.
    pub fn arrival_of(&self, path: &str) -> Option<&Commit> {
        self.removals().arrival_of(path)
    }

    /// Whether the file at `path` came in an older commit than `commit`.
    pub fn was_there_before(&self, path: &str, commit: &Commit) -> bool {
        self.removals().came_before(path, commit)
    }

    /// For each of `tails`, the first and the last text that its file had before it lost that path.
    pub fn texts_before_removal<'t>(&self, tails: impl Iterator<Item = &'t str>) -> HashMap<String, Vec<String>> {
        let mut versions = Vec::new();
        for tail in tails.unique() {
            let Some(path) = self.removals().paths.ending_in(tail).into_iter().next() else { continue };
            let first = self.arrival_of(path).map(|commit| commit.id.clone());
            let last = self.departure_of(tail).map(|commit| format!("{}^", commit.id));
            versions.extend(first.into_iter().chain(last).map(|revision| (tail, revision, path.as_str())));
        }
        let texts =
            self.contents_at(&versions.iter().map(|(_, revision, path)| (revision.as_str(), *path)).collect_vec());
        versions.iter().zip(texts).filter_map(|((tail, ..), text)| Some((tail.to_string(), text?))).into_group_map()
    }

    /// Every path that a commit took away, in path order.
    pub fn removed_paths(&self) -> impl Iterator<Item = &str> {
        self.removals().by_path.keys().map(String::as_str)
    }

    /// Those of them under `folder`, which ends in a slash.
    pub fn removed_under(&self, folder: &str) -> impl Iterator<Item = &String> {
        self.removals().paths_under(folder)
    }

    /// Whether the commit that ended the file which was at `path` added another of the same name, which is still there.
    pub fn gave_way_to_namesake(&self, path: &str) -> bool {
        let namesake = self.steps_from(path).and_then(|steps| steps.last()?.removal.namesake.as_deref());
        namesake.is_some_and(|namesake| self.tracks(namesake))
    }

    /// `path`, and the paths that its file had before, the latest first.
    pub fn paths_of<'a>(&'a self, path: &'a str) -> impl Iterator<Item = &'a str> {
        let renamed_from = &self.removals().renamed_from;
        let paths = std::iter::successors(Some(path), |path| renamed_from.get(*path).map(String::as_str));
        paths.take(LONGEST_RENAME_CHAIN)
    }

    pub fn fate_of(&self, path: &str) -> Option<Fate> {
        let steps = self.steps_from(path)?;
        let last = steps.last()?.removal;
        let folder = steps.iter().find_map(|step| self.successor_folder(step, last));
        Some(Fate { was: path.to_owned(), commit: last.commit.clone(), now: last.renamed_to.clone(), folder })
    }

    /// The steps of a removed file, up to its deletion or to the rename that gave it its present path.
    fn steps_from(&self, first_path: &str) -> Option<Vec<Step<'_>>> {
        let mut steps = Vec::new();
        let mut current = first_path;
        while steps.len() < LONGEST_RENAME_CHAIN {
            let (path, removal) = self.removals().by_path.get_key_value(current)?;
            steps.push(Step { path, removal });
            match &removal.renamed_to {
                Some(next) if !self.live(next).contains(next) => current = next,
                _ => return Some(steps),
            }
        }
        None
    }

    /// The folder that the file was split into at `step`, if it was. `last` is the removal that ends the file's steps.
    fn successor_folder(&self, step: &Step, last: &Removal) -> Option<SuccessorFolder> {
        let (without_extension, _) = step.path.rsplit_once('.')?;
        let namesake = format!("{without_extension}/");
        let moved_elsewhere = step.removal.renamed_to.as_ref().is_some_and(|next| !next.starts_with(&namesake));
        if moved_elsewhere {
            return None;
        }
        let path = self.folder_now(&namesake)?;
        // A file that is alone in its new folder has only moved.
        if last.renamed_to.is_some() && self.count_entries(&path) <= 1 {
            return None;
        }
        Some(SuccessorFolder { path, commit: step.removal.commit.clone() })
    }

    /// `folder`, which ends in a slash. If that is gone, a folder of the same name to which its files have moved.
    fn folder_now(&self, folder: &str) -> Option<String> {
        if self.count_entries(folder) > 0 {
            return Some(folder.to_owned());
        }
        let name_in_slashes = format!("/{}/", last_part(folder.trim_end_matches('/')));
        for path in self.removals().paths_under(folder).take(MOST_FOLLOWED) {
            if let Some(now) = self.present_path_of(path)
                && let Some(offset) = now.rfind(&name_in_slashes)
            {
                return Some(now[..offset + name_in_slashes.len()].to_owned());
            }
        }
        None
    }

    fn present_path_of(&self, removed: &str) -> Option<&str> {
        self.steps_from(removed)?.last()?.removal.renamed_to.as_deref()
    }

    /// How many files and folders are directly in `folder`. A missing folder has none.
    fn count_entries(&self, folder: &str) -> usize {
        let Some(root) = &self.root else { return 0 };
        let Ok(entries) = root.join(folder).read_dir() else { return 0 };
        entries.count()
    }
}
