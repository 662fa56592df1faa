//! What each commit did to the names in the code.
//!
//! Reading every patch is the slowest thing that we ask of git. So it is done once for all names, and what was learned
//! is kept for the next pass.

mod patch;
mod record;
mod scan;

use anyhow::Result;
use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::cache::{Cache, News};
use super::code::{NameHash, hash_of};
use super::log::Commit;
pub use record::FileRecord;
use record::Records;

/// How many commits one call to git reads. Between calls the work can be reported on, and cancelled.
const COMMITS_PER_CALL: usize = 250;
/// Calls to each core in one round, so that a core which draws small commits is not left idle.
const CALLS_PER_CORE: usize = 4;
/// Reading stops once the records take about this many bytes of memory.
const MOST_BYTES: usize = 80 << 20;
const BYTES_PER_FILE: usize = 200;
/// A history of more commits is long enough for the reader to wonder how much of it was read.
const LONG_HISTORY: usize = 10_000;

/// Is told that so many commits of so many have been read. An error stops the reading.
pub type OnProgress<'a> = &'a (dyn Fn(usize, usize) -> Result<()> + Sync);

#[derive(Debug, Default)]
pub struct Chronicle {
    /// Newest first, as far back as was read.
    commits: Vec<(Commit, Box<[FileRecord]>)>,
    /// How many commits the history has, merges aside.
    length: usize,
    /// The ids of those that lack the contents of some file.
    incomplete: FxHashSet<String>,
    news: News,
}

/// One file in one commit.
#[derive(Clone, Copy)]
pub struct Change<'a> {
    pub commit: &'a Commit,
    pub file: &'a FileRecord,
}

impl Chronicle {
    /// `commits` are newest first.
    pub fn read(commits: &[&Commit], cache: Cache, on_progress: OnProgress) -> Result<Self> {
        let mut whole: Records = cache.read();
        let mut partial = Records::default();
        let kept = whole.len();
        let calls = rayon::current_num_threads() * CALLS_PER_CORE;
        let (mut done, mut bytes) = (0, 0);
        for round in commits.chunks(calls * COMMITS_PER_CALL) {
            if bytes > MOST_BYTES {
                break;
            }
            let new = round.iter().map(|commit| commit.id.as_str()).filter(|id| !whole.contains_key(*id)).collect_vec();
            if !new.is_empty() {
                on_progress(done, commits.len())?;
                let shares = new.par_chunks(new.len().div_ceil(calls)).with_max_len(1);
                for scanned in shares.map(|ids| scan::scan(cache.root, ids)).collect::<Vec<_>>() {
                    whole.extend(scanned.whole);
                    partial.extend(scanned.partial);
                }
            }
            done += round.len();
            bytes +=
                round.iter().filter_map(|commit| whole.get(&commit.id)).map(|files| bytes_of(files)).sum::<usize>();
        }
        let read = &commits[..done];
        let news = News::new(whole.len() > kept);
        let incomplete = read.iter().map(|commit| &commit.id).filter(|id| !whole.contains_key(*id)).cloned().collect();
        let mut files_of = |id| whole.remove(id).or_else(|| partial.remove(id)).unwrap_or_default();
        let read = read.iter().map(|commit| ((*commit).clone(), files_of(&commit.id))).collect();
        Ok(Self { commits: read, length: commits.len(), incomplete, news })
    }

    pub fn keep(&self, cache: Cache) -> Result<()> {
        if !self.news.take() {
            return Ok(());
        }
        let whole = self.commits.iter().filter(|(commit, _)| !self.incomplete.contains(&commit.id));
        cache.write(&whole.map(|(commit, files)| (&commit.id, files)).collect_vec())
    }

    /// Newest first.
    pub fn changes(&self) -> impl Iterator<Item = Change<'_>> {
        self.commits.iter().flat_map(|(commit, files)| files.iter().map(move |file| Change { commit, file }))
    }

    pub fn changes_in(&self, commit: &Commit) -> impl Iterator<Item = Change<'_>> + use<'_> {
        let found = self.commits.iter().find(|(other, _)| other.id == commit.id);
        found.into_iter().flat_map(|(commit, files)| files.iter().map(move |file| Change { commit, file }))
    }

    /// Whether `name` was new in `commit`, and not just moved by it.
    pub fn first_declared(&self, commit: &Commit, name: &str) -> bool {
        self.declares(commit, name) && !self.lists(commit, name, |file| &file.undefined)
    }

    /// Whether `commit` gave some file a declaration of `name`.
    pub fn declares(&self, commit: &Commit, name: &str) -> bool {
        self.lists(commit, name, |file| &file.defined)
    }

    fn lists(&self, commit: &Commit, name: &str, list: impl Fn(&FileRecord) -> &[NameHash]) -> bool {
        self.changes_in(commit).any(|change| list(change.file).binary_search(&hash_of(name)).is_ok())
    }

    /// How far back it reaches, if the reader might assume more than is so.
    pub fn reach(&self) -> Option<String> {
        let (oldest, _) = self.commits.last()?;
        let (read, length, date) = (self.commits.len(), self.length, oldest.date);
        if read < length {
            Some(format!("names were followed through the last {read} of {length} commits, back to {date}"))
        } else if self.incomplete.len() * 2 > read {
            let incomplete = self.incomplete.len();
            Some(format!("this clone lacks old files of {incomplete} commits, so names that they removed go unnoticed"))
        } else {
            (length >= LONG_HISTORY)
                .then(|| format!("names were followed through all {length} commits, back to {date}"))
        }
    }
}

fn bytes_of(files: &[FileRecord]) -> usize {
    files.iter().map(|file| BYTES_PER_FILE + file.size() * size_of::<NameHash>()).sum()
}
