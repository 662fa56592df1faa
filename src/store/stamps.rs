//! Telling that a file has not changed, without reading it.

use std::collections::BTreeMap;
use std::path::Path;

use itertools::Itertools;
use jiff::{SignedDuration, Timestamp};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use walkdir::{Metadata, WalkDir};

use super::listing::DEEPEST;
use super::reach::Reach;
use crate::note::NotePath;

/// A file's size, and when it last changed in nanoseconds. Any write gives it another.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Stamp(u64, i64);

/// The coarsest file systems give one time to all writes within this long.
const TICK: SignedDuration = SignedDuration::from_secs(2);

impl Stamp {
    /// A symlink has its own.
    pub fn of_file(file: &Path) -> Option<Self> {
        walkdir::symlink_metadata(file).ok().map(|metadata| Self::of(&metadata))
    }

    fn of(metadata: &Metadata) -> Self {
        Self(metadata.len(), changed_at(metadata))
    }

    /// Whether a write from now on is sure to give the file another stamp.
    pub fn is_settled(&self) -> bool {
        i128::from(self.1) + TICK.as_nanos() < Timestamp::now().as_nanosecond()
    }
}

/// The stamp of each regular file within `reach` that `is_wanted`. A folder is entered if a note in it would be.
pub fn stamps(reach: Reach, is_wanted: impl Fn(&NotePath) -> bool) -> BTreeMap<NotePath, Stamp> {
    let root = reach.root;
    let would_want = |file: &Path| NotePath::under(root, file).filter(&is_wanted);
    let walk = WalkDir::new(root).min_depth(1).max_depth(DEEPEST).into_iter();
    let entries =
        walk.filter_entry(|entry| !entry.file_type().is_dir() || would_want(&entry.path().join("a.md")).is_some());
    let files = entries.flatten().filter(|entry| !entry.file_type().is_dir());
    let wanted = files.filter_map(|entry| Some((would_want(entry.path())?, entry))).collect_vec();
    let all = wanted.into_par_iter().filter_map(|(path, entry)| {
        let metadata = entry.metadata().ok()?;
        stamped(reach, path, metadata)
    });
    all.collect::<Vec<_>>().into_iter().collect()
}

/// The stamp of each of `files` that is a regular file.
pub fn stamps_of(reach: Reach, files: Vec<NotePath>) -> BTreeMap<NotePath, Stamp> {
    let all = files.into_iter().filter_map(|path| {
        let metadata = walkdir::symlink_metadata(&path.on_disk(reach.root)).ok()?;
        stamped(reach, path, metadata)
    });
    all.collect()
}

/// A note that is linked in has the stamp of the file that holds it.
fn stamped(reach: Reach, path: NotePath, own: Metadata) -> Option<(NotePath, Stamp)> {
    let metadata = if own.is_file() { own } else { walkdir::symlink_metadata(&reach.linked_in(&path)?).ok()? };
    metadata.is_file().then(|| (path, Stamp::of(&metadata)))
}

/// Unlike the time of modification, no program can set this one back.
#[cfg(unix)]
fn changed_at(metadata: &Metadata) -> i64 {
    use walkdir::os::unix::MetadataExt;

    metadata.ctime().saturating_mul(1_000_000_000).saturating_add(metadata.ctime_nsec())
}

#[cfg(not(unix))]
fn changed_at(metadata: &Metadata) -> i64 {
    let since_1970 = metadata.modified().ok().and_then(|time| time.duration_since(std::time::UNIX_EPOCH).ok());
    since_1970.unwrap_or_default().as_nanos() as i64
}
