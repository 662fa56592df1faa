//! Every path that a commit has deleted or renamed.
//!
//! A deletion is grounds to prune a note, so none is recorded where git lacks the contents to tell it from a rename.
//! Reading the whole history is slow, so its answer is shared until the next commit, and kept for the next pass.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::ffi::OsStr;
use std::path::Path;
use std::sync::OnceLock;

use anyhow::Result;
use itertools::Itertools;

use super::cache::{Cache, News};
use super::git;
use super::log::{self, Commit, Log, Touch};
use super::paths::{PathSet, last_part};

/// Selects additions, deletions and renames, in merges too. Past its limit, which `-l0` lifts, git would give a rename
/// as a deletion.
const WHOLE_HISTORY: [&str; 4] = ["-M", "-l0", "--diff-filter=ADR", "--diff-merges=first-parent"];
/// Selects additions, deletions and renames, including renames that also change the file.
const WITH_CONTENTS: [&str; 3] = ["-M", "-l0", "--diff-filter=ADR"];
/// Selects additions, deletions and renames of unchanged files, for which git needs no contents.
const WITHOUT_CONTENTS: [&str; 2] = ["-M100%", "--diff-filter=ADR"];
/// How many commits with missing contents are stepped over. Each costs another call to git.
const MOST_RESTARTS: usize = 8;
/// Fewer commits are not worth another call to git.
const FEWEST_COMMITS_PER_CALL: usize = 200;

/// The latest commit that took a path away.
#[derive(Debug)]
pub struct Removal {
    pub commit: Commit,
    /// How many commits of the log are newer.
    pub age: usize,
    /// `None` if the file was deleted.
    pub renamed_to: Option<String>,
    /// The one file of the same name, or else stem, that the commit added. It may be this one, moved and rewritten.
    pub namesake: Option<String>,
}

impl Removal {
    /// Two branches may each take a path away, and their merge does so again. A rename says more than a deletion, and
    /// a commit more than the merge that repeats it.
    fn says_more_than(&self, other: &Self) -> bool {
        let weight = |removal: &Self| (removal.renamed_to.is_some(), !removal.commit.is_merge());
        weight(self) > weight(other)
    }
}

/// Why a history cannot be read whole.
#[derive(Clone, Copy, Debug)]
pub enum Gap {
    Shallow,
    Unreadable,
}

#[derive(Debug, Default)]
pub struct Removals {
    /// The removed paths, the most recently removed first.
    pub paths: PathSet,
    pub by_path: BTreeMap<String, Removal>,
    /// For each path that a rename gave to a file, the path that it had before.
    pub renamed_from: HashMap<String, String>,
    /// For each path, the place in the log of the latest commit that put a file there.
    added: HashMap<String, usize>,
    /// The folders above the removed paths.
    pub folders: OnceLock<PathSet>,
    pub gap: Option<Gap>,
    log: Log,
    news: News,
}

impl Removals {
    /// `commits` are newest first.
    pub fn read(commits: &[Commit], cache: Cache) -> Self {
        let root = cache.root;
        let of_partial_clone = || Some((log_of_partial_clone(root)?, News::default()));
        let Some((log, news)) = whole_log(commits, cache).or_else(of_partial_clone) else {
            return Self { gap: Some(Gap::Unreadable), ..Self::default() };
        };
        let mut removals = Self { gap: is_shallow(root).then_some(Gap::Shallow), ..Self::default() };
        // The removed paths whose file has been followed back to its creation. Older commits are about another file.
        let mut traced = HashSet::new();
        for (age, (commit, touches)) in log.iter().enumerate() {
            let (added, removed): (Vec<_>, Vec<_>) = touches.iter().partition(|touch| is_addition(touch));
            let added_by_name = added.iter().map(|touch| (last_part(&touch.path), &touch.path)).into_group_map();
            let added_by_stem = added.iter().map(|touch| (stem_of(&touch.path), &touch.path)).into_group_map();
            for Touch { path, renamed_to, .. } in removed {
                if !traced.contains(path) {
                    let namesakes = added_by_name.get(last_part(path)).or_else(|| added_by_stem.get(&stem_of(path)));
                    let namesake = match namesakes.map(Vec::as_slice) {
                        Some([only]) => Some(only.to_string()),
                        _ => None,
                    };
                    removals
                        .add(path, Removal { commit: commit.clone(), age, renamed_to: renamed_to.clone(), namesake });
                }
            }
            if !commit.is_merge() {
                let created = touches.iter().filter(|touch| !touch.is_deletion);
                let paths = created.map(|touch| touch.renamed_to.as_ref().unwrap_or(&touch.path));
                for path in paths {
                    if removals.by_path.contains_key(path) {
                        traced.insert(path);
                    }
                    removals.added.entry(path.clone()).or_insert(age);
                }
            }
        }
        Self { log, news, ..removals }
    }

    pub fn keep(&self, cache: Cache) -> Result<()> {
        if !self.news.take() {
            return Ok(());
        }
        // The first commit of a shallow clone touches other files once it has its parent.
        let lasting = self.log.iter().filter(|(commit, _)| commit.parents > 0);
        cache.write(&lasting.map(|(commit, touches)| (&commit.id, touches)).collect_vec())
    }

    pub fn arrival_of(&self, path: &str) -> Option<&Commit> {
        self.added.get(path).map(|place| &self.log[*place].0)
    }

    pub fn came_before(&self, path: &str, commit: &Commit) -> bool {
        self.added.get(path).is_some_and(|place| self.log[..*place].iter().any(|(newer, _)| newer.id == commit.id))
    }

    /// Removals must be added newest first.
    fn add(&mut self, path: &str, removal: Removal) {
        match self.by_path.get(path) {
            Some(newer) if !removal.says_more_than(newer) => return,
            Some(_) => {}
            None => self.paths.add(path.to_owned()),
        }
        if let Some(next) = &removal.renamed_to {
            self.renamed_from.insert(next.clone(), path.to_owned());
        }
        self.by_path.insert(path.to_owned(), removal);
    }

    /// The removed paths under `folder`, which ends in a slash, in path order.
    pub fn paths_under(&self, folder: &str) -> impl Iterator<Item = &String> {
        let from_folder_on = self.by_path.range(folder.to_owned()..).map(|(path, _)| path);
        from_folder_on.take_while(move |path| path.starts_with(folder))
    }
}

/// Git is only asked about the commits that the cache lacks. `None` if it fails on one.
fn whole_log(commits: &[Commit], cache: Cache) -> Option<(Log, News)> {
    let mut known = cache.read::<Vec<Touch>>();
    let new = commits.iter().filter(|commit| !known.contains_key(&commit.id)).collect_vec();
    let read = read_on_every_core(cache.root, &new.iter().map(|commit| commit.id.clone()).collect_vec())?;
    known.extend(read.into_iter().map(|(commit, touches)| (commit.id, touches)));
    let log = commits.iter().map(|commit| (commit.clone(), known.remove(&commit.id).unwrap_or_default())).collect_vec();
    (!log.is_empty()).then(|| (log, News::new(new.iter().any(|commit| commit.parents > 0))))
}

/// This uses threads of its own. One of the pool's, while it waited, could take up work that waits for these removals.
fn read_on_every_core(root: &Path, ids: &[String]) -> Option<Log> {
    let share = ids.len().div_ceil(rayon::current_num_threads()).max(FEWEST_COMMITS_PER_CALL);
    std::thread::scope(|scope| {
        let calls =
            ids.chunks(share).map(|ids| scope.spawn(|| log::read_only(root, &WHOLE_HISTORY, ids))).collect_vec();
        let logs: Option<Vec<Log>> = calls.into_iter().map(|call| call.join().ok()?).collect();
        Some(logs?.into_iter().flatten().collect())
    })
}

fn is_addition(touch: &Touch) -> bool {
    !touch.is_deletion && touch.renamed_to.is_none()
}

fn is_shallow(root: &Path) -> bool {
    git::run(root, &["rev-parse", "--is-shallow-repository"], b"").is_some_and(|answer| answer.starts_with(b"true"))
}

/// The additions, deletions and renames in a clone that lacks the contents of some old files.
///
/// Telling a deletion from a rename with changes takes contents, and git gives up at the first that it lacks. So the
/// log is read without them, and the commits that this leaves in doubt are read again with them where that is possible.
/// A deletion that stays in doubt is left out. `None` if the clone lacks old folders too.
fn log_of_partial_clone(root: &Path) -> Option<Log> {
    let mut log = log::read(root, &WITHOUT_CONTENTS)?;
    let mut doubtful_ids = Vec::new();
    for (commit, touches) in &mut log {
        if take_possible_renames(touches) {
            doubtful_ids.push(commit.id.clone());
        }
    }
    let mut settled = read_with_contents(root, &doubtful_ids);
    for (commit, touches) in &mut log {
        if let Some(certain) = settled.remove(&commit.id) {
            *touches = certain;
        }
    }
    Some(log)
}

/// Takes out the deletions that may be renames: their commit added a file with the same extension or the same stem.
/// Says whether there was such a deletion.
fn take_possible_renames(touches: &mut Vec<Touch>) -> bool {
    let added = touches.iter().filter(|touch| is_addition(touch)).map(|touch| touch.path.clone()).collect_vec();
    let extensions: HashSet<_> = added.iter().map(|path| extension_of(path)).collect();
    let stems: HashSet<_> = added.iter().map(|path| stem_of(path)).collect();
    let may_be_a_rename = |touch: &mut Touch| {
        touch.is_deletion && (extensions.contains(&extension_of(&touch.path)) || stems.contains(&stem_of(&touch.path)))
    };
    touches.extract_if(.., may_be_a_rename).count() > 0
}

/// A file that is rewritten in another language keeps this part of its name.
fn stem_of(path: &str) -> Option<&OsStr> {
    Path::new(path).file_stem()
}

fn extension_of(path: &str) -> Option<&OsStr> {
    Path::new(path).extension()
}

/// By commit id, what those commits among `ids` did whose contents git has.
fn read_with_contents(root: &Path, ids: &[String]) -> HashMap<String, Vec<Touch>> {
    let mut settled = HashMap::new();
    let mut unread = ids;
    for _ in 0..MOST_RESTARTS {
        if unread.is_empty() {
            break;
        }
        let Some(log) = log::read_until_failure(root, &WITH_CONTENTS, unread) else { break };
        // The commit after the last one that was read is the one on which git failed.
        unread = unread.get(log.len() + 1..).unwrap_or_default();
        settled.extend(log.into_iter().map(|(commit, touches)| (commit.id, touches)));
    }
    settled
}
