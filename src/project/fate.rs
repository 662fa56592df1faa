//! What became of the files that git no longer tracks.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use super::git::{self, Commit, Touch};
use super::{ByName, Project, by_name, ending_in, name_of};

const LONGEST_RENAME_CHAIN: usize = 64;
/// How many of the files that left a folder are followed, to see where it went.
const MOST_FOLLOWED: usize = 8;

#[derive(Debug)]
pub struct Fate {
    pub was: String,
    /// The last one that took it away.
    pub commit: Commit,
    /// Where it is now, unless it was deleted.
    pub now: Option<String>,
    /// The folder that has taken over its name, as it is called now, and the commit that made way for it.
    pub folder: Option<(String, Commit)>,
}

#[derive(Debug, Default)]
pub(super) struct Removals {
    by_name: ByName,
    by_path: BTreeMap<String, Removal>,
}

pub(super) type Shared = Arc<OnceLock<Removals>>;

/// The latest commit that took a path away.
#[derive(Debug)]
struct Removal {
    commit: Commit,
    renamed_to: Option<String>,
}

impl Project {
    /// What became of each removed file that `tail` may mean.
    pub fn fates(&self, tail: &str) -> Vec<Fate> {
        let fate = |was: &String| {
            let steps = self.steps(was)?;
            let Removal { commit, renamed_to } = steps.last()?.1;
            let folder = steps.iter().find_map(|(path, removal)| {
                let module = format!("{}/", path.rsplit_once('.')?.0);
                let stays_inside = removal.renamed_to.as_ref().is_none_or(|next| next.starts_with(&module));
                let folder = stays_inside.then(|| self.folder_now(&module))??;
                // A file that is alone in its new folder has only moved.
                (renamed_to.is_none() || self.files_in(&folder) > 1).then(|| (folder, removal.commit.clone()))
            });
            Some(Fate { was: was.clone(), commit: commit.clone(), now: renamed_to.clone(), folder })
        };
        ending_in(&self.removals().by_name, tail).into_iter().filter_map(fate).collect()
    }

    /// Each name that a removed file has had, with its removal, up to its deletion or its present name.
    fn steps(&self, path: &str) -> Option<Vec<(&String, &Removal)>> {
        let removals = &self.removals().by_path;
        let mut steps = vec![removals.get_key_value(path)?];
        while let Some(next) = steps.last()?.1.renamed_to.as_ref().filter(|next| !self.live(next).contains(next)) {
            steps.push(removals.get_key_value(next).filter(|_| steps.len() < LONGEST_RENAME_CHAIN)?);
        }
        Some(steps)
    }

    fn files_in(&self, folder: &str) -> usize {
        self.root.as_ref().and_then(|root| root.join(folder).read_dir().ok()).map_or(0, Iterator::count)
    }

    /// `folder` ends in a slash. If it is gone, one of the same name that its files moved to stands for it.
    fn folder_now(&self, folder: &str) -> Option<String> {
        if self.files_in(folder) > 0 {
            return Some(folder.to_owned());
        }
        let name = format!("/{}/", name_of(folder.trim_end_matches('/')));
        let left = self.removals().by_path.range(folder.to_owned()..).take_while(|(path, _)| path.starts_with(folder));
        left.take(MOST_FOLLOWED).find_map(|(path, _)| {
            let now = self.steps(path)?.last()?.1.renamed_to.as_ref()?;
            Some(now[..now.rfind(&name)? + name.len()].to_owned())
        })
    }

    /// Reading the history is the slow question, and its answer holds for every store until the next commit.
    fn removals(&self) -> &Removals {
        type ByHead = BTreeMap<(Option<PathBuf>, Option<String>), Shared>;
        static KNOWN: Mutex<ByHead> = Mutex::new(BTreeMap::new());
        let shared = self.removals.get_or_init(|| {
            let key = (self.root.clone(), self.head());
            KNOWN.lock().unwrap_or_else(PoisonError::into_inner).entry(key).or_default().clone()
        });
        shared.get_or_init(|| self.read_removals())
    }

    fn read_removals(&self) -> Removals {
        let Some(root) = self.root.as_ref().filter(|_| self.has_git()) else { return Removals::default() };
        let mut by_path = BTreeMap::new();
        let mut newest_first = Vec::new();
        for (commit, touches) in git::removals(root) {
            for Touch { path, renamed_to, .. } in touches {
                by_path.entry(path).or_insert_with_key(|path| {
                    newest_first.push(path.clone());
                    Removal { commit: commit.clone(), renamed_to }
                });
            }
        }
        Removals { by_name: by_name(newest_first.into_iter()), by_path }
    }
}
