//! What the reviewer has seen of the notes that may have changed: the record, with our own writes and git's carried out
//! on it.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;
use itertools::Itertools;
use rayon::prelude::*;

use super::git::{self, carried, carried_in_part};
use super::pairing::{self, Unseen};
use super::secrets::{self, hidden};
use super::watched::{Texts, is_watched};
use crate::inbox::lock::lock_and_reopen;
use crate::note::{Hash, NotePath};
use crate::notebook::CopyReader;
use crate::notebook::ledger::{Entry, GitMoment};
use crate::notebook::seen::Record;
use crate::project::Project;
use crate::store::{self, Stamp};
use crate::workspace::OpenStore;

type Stamps = BTreeMap<NotePath, Stamp>;

pub struct Sight {
    record: Record,
    stamps: Stamps,
    /// With secrets hidden. A note that is not in here is as the record has it.
    seen: Texts,
    live: Texts,
}

impl Sight {
    /// `None` before the first look.
    pub fn read(open: &OpenStore) -> Result<Option<Self>> {
        let Some(record) = Record::read(&open.notebook)? else { return Ok(None) };
        // A stamp is taken before its file is read, so a write in between shows the next time.
        let stamps = stamps(open);
        let decided = open.ledger.entries.get(record.ledger_length..).unwrap_or_default();
        let suspects = suspects(open, &record, &stamps, decided);
        let live = read_files(open, &suspects, &stamps);
        // An earlier version may have recorded a secret that it did not know for one.
        let recorded = |path: &NotePath| anyhow::Ok(record.text(path)?.as_deref().map(hidden));
        let seen = suspects.iter().map(|path| anyhow::Ok((path.clone(), recorded(path)?))).try_collect()?;
        let mut sight = Self { seen, live, stamps, record };
        // A file that was there all along, and is only now imported, has not been added.
        for (path, seen) in
            sight.seen.iter_mut().filter(|(path, seen)| seen.is_none() && !open.kind.owns(&open.store, path))
        {
            *seen = sight.live.get(path).cloned().flatten().map(|text| hidden(&text));
        }
        let copies = open.notebook.copy_reader();
        for entry in decided {
            sight.replay(&copies, entry);
        }
        sight.follow_git(open, decided);
        Ok(Some(sight))
    }

    fn replay(&mut self, copies: &CopyReader, entry: &Entry) {
        let copy = |hash: Option<Hash>| match hash {
            Some(hash) => copies.copy(hash).map(|text| Some(hidden(&text))),
            None => Some(None),
        };
        for file in entry.files.iter().filter(|file| entry.seen.iter().all(|seen| seen.path != file.path)) {
            let (Some(before), Some(after)) = (copy(file.before), copy(file.after)) else { continue };
            let Some(last_seen) = self.seen.get_mut(file.old_path()).map(Option::take) else { continue };
            // What others wrote stays unseen, even in a file that we have edited since.
            let text = if after.is_none() { None } else { carried_in_part(&before, &after, last_seen) };
            self.seen.insert(file.path.clone(), text);
        }
        for step in &entry.seen {
            let (Some(before), Some(after)) = (copy(step.before), copy(step.after)) else { continue };
            let Some(text) = self.seen.get_mut(&step.path) else { continue };
            // An undo takes back its own part of an index, and leaves what later decisions have seen.
            *text = if entry.undoes.is_some() { carried(&before, &after, text).unwrap_or(after) } else { after };
        }
    }

    fn follow_git(&mut self, open: &OpenStore, decided: &[Entry]) {
        let mut moments: BTreeMap<_, _> =
            self.seen.keys().map(|path| (path.clone(), self.record.moment.as_ref())).collect();
        for entry in decided {
            moments.extend(entry.seen.iter().map(|step| (step.path.clone(), entry.seen_at.as_ref())));
        }
        let by_moment = moments.into_iter().filter_map(|(path, moment)| Some((moment?.clone(), path))).into_group_map();
        if by_moment.is_empty() {
            return;
        }
        let repository = Project::at(Some(&open.store.root));
        let reflog = repository.reflog();
        for (then, paths) in by_moment {
            let mut seen = paths.iter().filter_map(|path| self.seen.remove_entry(path)).collect();
            git::carry_over(&repository, &reflog, &then, &mut seen, &self.live);
            self.seen.append(&mut seen);
        }
    }

    /// As it was seen, with the secrets that the note still has.
    pub fn text_seen(&self, path: &NotePath) -> Option<String> {
        let seen = self.seen.get(path)?.as_ref()?;
        Some(match self.live.get(path) {
            Some(Some(live)) if live != seen => secrets::put_back(seen, live),
            _ => seen.clone(),
        })
    }

    pub fn unseen(&self, open: &OpenStore) -> Vec<Unseen> {
        let seen = self.live.keys().map(|path| (path.clone(), self.text_seen(path))).collect();
        pairing::between(open, &seen, &self.live)
    }

    fn is_as_seen(&self, path: &NotePath) -> bool {
        self.live.get(path).is_some_and(|live| *live == self.text_seen(path))
    }

    /// Call this with the lock held.
    fn write(&self, open: &OpenStore) -> Result<()> {
        let mut notes = BTreeMap::new();
        for path in self.record.notes.keys().filter(|path| !self.seen.contains_key(*path)) {
            notes.extend(self.record.text(path)?.map(|text| (path.clone(), (self.stamps.get(path).copied(), text))));
        }
        for (path, text) in &self.seen {
            let stamp = self.stamps.get(path).copied().filter(|_| self.is_as_seen(path));
            notes.extend(text.clone().map(|text| (path.clone(), (stamp, text))));
        }
        Record::write(&open.notebook, open.ledger.entries.len(), moment_of(open), &notes)
    }

    /// Whether writing the record again would spare the next look some work.
    fn is_behind(&self) -> bool {
        self.seen.keys().any(|path| self.is_as_seen(path))
    }
}

/// Starts the record, or brings it up to date with all that is no news.
pub fn look(open: &OpenStore) -> Result<()> {
    if Sight::read(open)?.is_some_and(|sight| !sight.is_behind()) {
        return Ok(());
    }
    let (_lock, open) = lock_and_reopen(open, &mut Vec::new())?;
    if let Some(sight) = Sight::read(&open)? {
        return sight.write(&open);
    }
    let (moment, stamps) = (moment_of(&open), stamps(&open));
    let read = stamps.par_iter().filter_map(|(path, stamp)| {
        let text = open.store.reach().read(path).ok()?;
        Some((path.clone(), (Some(*stamp), hidden(&text))))
    });
    Record::write(&open.notebook, open.ledger.entries.len(), moment, &read.collect())
}

/// Writes our decisions into the record, so that it no longer needs their copies. Call this with the lock held.
pub fn fold_record(open: &OpenStore) -> Result<()> {
    Sight::read(open)?.map_or(Ok(()), |sight| sight.write(open))
}

/// Where git stands in the repository that holds the store, which need not be its project.
pub fn moment_of(open: &OpenStore) -> Option<GitMoment> {
    Project::at(Some(&open.store.root)).reflog().now()
}

fn stamps(open: &OpenStore) -> Stamps {
    match open.kind.files(&open.store) {
        Some(files) => store::stamps_of(open.store.reach(), files),
        None => store::stamps(open.store.reach(), |path| is_watched(open, path)),
    }
}

/// The notes whose files are not as the record has them, and those that a decision has touched since.
fn suspects(open: &OpenStore, record: &Record, stamps: &Stamps, decided: &[Entry]) -> BTreeSet<NotePath> {
    let recorded = |path: &NotePath| record.notes.get(path).and_then(|place| place.stamp);
    let written = stamps.iter().filter(|(path, stamp)| recorded(path) != Some(**stamp)).map(|(path, _)| path);
    let gone = record.notes.keys().filter(|path| !stamps.contains_key(*path));
    let in_files = decided.iter().flat_map(|entry| &entry.files).flat_map(|file| [&file.path, file.old_path()]);
    let in_seen = decided.iter().flat_map(|entry| &entry.seen).map(|step| &step.path);
    written.chain(gone).chain(in_files).chain(in_seen).filter(|path| is_watched(open, path)).cloned().collect()
}

/// A file that is there and cannot be read is left out. It is reported elsewhere, and has not been deleted.
fn read_files(open: &OpenStore, paths: &BTreeSet<NotePath>, stamps: &Stamps) -> Texts {
    let read = paths.par_iter().filter_map(|path| {
        let file = path.on_disk(&open.store.root);
        if stamps.contains_key(path) {
            return Some((path.clone(), Some(open.store.reach().read(path).ok()?)));
        }
        let is_gone = file.symlink_metadata().is_err_and(|cause| cause.kind() != std::io::ErrorKind::PermissionDenied);
        is_gone.then(|| (path.clone(), None))
    });
    read.collect()
}
