//! Changing several files as one transaction.
//!
//! The order is: copies, journal, files, ledger. The first ledger line is the point of no
//! return: before it a cut-short transaction is rolled back, after it the ledger is completed.

mod net;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::disk;
use super::files::Notebook;
use super::ledger::{Entry, Ledger};
use crate::diff::rebase;
use crate::dream::{Action, refuse};
use crate::note::{Hash, Note, NotePath};
use crate::store::{Reach, name_of, read_bytes};
use net::{Effect, NetChange, path_changes};

pub const FILE: &str = "journal.json";

/// The entries about to be appended. They name every file with its hash before and after.
#[derive(Serialize, Deserialize)]
#[serde(transparent)]
struct Journal {
    entries: Vec<Entry>,
}

/// Each file that a transaction changes, by its place on disk.
type NetChanges = BTreeMap<PathBuf, NetChange>;

/// What became of a transaction that was cut short.
pub enum Recovery {
    Completed,
    RolledBack {
        /// A message for each file that could not be put back, because someone had written to it in between.
        left: Vec<String>,
    },
}

/// A store's files, and the rule for which of them may be written.
pub struct Writer<'a> {
    pub notebook: &'a Notebook,
    pub reach: Reach<'a>,
    pub may_write: &'a dyn Fn(&NotePath, Action) -> bool,
}

impl Writer<'_> {
    /// Applies `entries`, whose texts are already among the copies. Call [`Self::close`] afterwards.
    pub fn commit(&self, entries: Vec<Entry>) -> Result<()> {
        let journal = Journal { entries };
        let changes = self.net_changes(&journal)?;
        for (file, change) in &changes {
            ensure_hash(file, change.before)?;
        }
        match self.apply(&journal, &changes) {
            Ok(()) => Ok(()),
            Err(cause) => self.recover_from(cause),
        }
    }

    fn apply(&self, journal: &Journal, changes: &NetChanges) -> Result<()> {
        self.notebook.write(FILE, journal)?;
        for (file, change) in changes.iter().sorted_by_key(|(_, change)| change.effect()) {
            let after = self.copy_of(change.after)?;
            self.put(file, change.before, after.as_deref(), change)?;
        }
        Ledger::append(self.notebook, &journal.entries)
    }

    /// Recovers at once from a commit that failed. That is a success if the commit had passed the point of no return.
    fn recover_from(&self, cause: anyhow::Error) -> Result<()> {
        match self.recover() {
            Ok(Some(Recovery::Completed)) => Ok(()),
            Ok(Some(Recovery::RolledBack { left })) if !left.is_empty() => {
                self.close()?;
                Err(cause.context(left.join("; ")))
            }
            Ok(Some(Recovery::RolledBack { .. }) | None) => match self.close() {
                Ok(()) => Err(cause.context("nothing was changed")),
                Err(_) => Err(cause),
            },
            Err(_) => Err(cause.context("the next run of dreamwalk will put the files in order")),
        }
    }

    /// Ends the transaction by removing its journal.
    pub fn close(&self) -> Result<()> {
        self.notebook.remove(FILE)
    }

    /// Completes or rolls back a transaction that was cut short, if there is one. Call [`Self::close`] afterwards.
    pub fn recover(&self) -> Result<Option<Recovery>> {
        let Some(journal) = self.notebook.read::<Journal>(FILE)? else {
            return Ok(None);
        };
        let changes = self.net_changes(&journal)?;
        Ledger::drop_unfinished_line(self.notebook, &journal.entries)?;
        let ledger = Ledger::read(self.notebook)?;
        let unrecorded: Vec<_> = journal.entries.iter().filter(|entry| !is_recorded(entry, &ledger)).cloned().collect();
        let is_past_point_of_no_return = unrecorded.len() < journal.entries.len();
        if is_past_point_of_no_return {
            Ledger::append(self.notebook, &unrecorded)?;
            return Ok(Some(Recovery::Completed));
        }
        let mut left = Vec::new();
        // Files that the transaction created go last, once the old text is back in its place.
        for (file, change) in changes.iter().sorted_by_key(|(_, change)| change.effect() == Effect::Create) {
            disk::remove(&disk::staged(file))?;
            if let Some(message) = self.roll_back(file, change)? {
                left.push(message);
            }
        }
        Ok(Some(Recovery::RolledBack { left }))
    }

    /// Takes `change` back and keeps what others have written since. If both cannot be done, the file is left alone
    /// and a message says so.
    fn roll_back(&self, file: &Path, change: &NetChange) -> Result<Option<String>> {
        let live = bytes_of(file)?;
        let live_hash = live.as_ref().map(Hash::of);
        if live_hash == change.before {
            // The file was never written, but its folders may have been made.
            disk::remove_empty_parents(file, change.made_folders);
            return Ok(None);
        }
        let before = self.copy_of(change.before)?;
        if live_hash == change.after {
            self.put(file, live_hash, before.as_deref(), change)?;
            return Ok(None);
        }
        let after = self.copy_of(change.after)?;
        if let (Some(before), Some(after), Some(live)) = (before, after, live)
            && let Ok(live) = String::from_utf8(live)
            && let Ok(merged) = rebase(&after, &before, &live)
        {
            self.put(file, live_hash, Some(&merged), change)?;
            return Ok(None);
        }
        Ok(Some(self.left_alone_message(file, change)))
    }

    fn left_alone_message(&self, file: &Path, change: &NetChange) -> String {
        let mut message = format!("{} was written in between and is left as it is", file.display());
        // No entry names its copy, so `gc` would not keep that.
        let earlier = NotePath::new(&name_of(file)).zip(change.before.and_then(|hash| self.notebook.copy(hash)));
        if let Some(copy) = earlier.and_then(|(path, text)| self.notebook.archive(&Note::new(path, text)).ok()) {
            message.push_str(&format!("; its earlier text is in {}", copy.display()));
        }
        message
    }

    /// Gives `file` this `text`, or for `None` removes it. Refuses unless the file still has the `expected` hash.
    fn put(&self, file: &Path, expected: Option<Hash>, text: Option<&str>, change: &NetChange) -> Result<()> {
        let Some(text) = text else {
            ensure_hash(file, expected)?;
            disk::remove(file)?;
            disk::remove_empty_parents(file, change.made_folders);
            return Ok(());
        };
        disk::make_folder(file.parent().unwrap_or(self.reach.root), None)?;
        let mode = disk::mode_of(file).or(change.mode);
        disk::write_if(file, text.as_bytes(), mode, || ensure_hash(file, expected))
    }

    /// The text with this hash. No hash stands for no file, and so gives no text.
    fn copy_of(&self, hash: Option<Hash>) -> Result<Option<String>> {
        let Some(hash) = hash else {
            return Ok(None);
        };
        let text = self.notebook.copy(hash).with_context(|| format!("the notebook has no copy of {hash}"))?;
        Ok(Some(text))
    }

    /// Adds up the journal's changes. Every path is checked here, since a journal on disk may have come from anywhere.
    fn net_changes(&self, journal: &Journal) -> Result<NetChanges> {
        let mut changes = NetChanges::new();
        for entry in &journal.entries {
            for change in entry.files.iter().flat_map(|change| path_changes(entry, change)) {
                let file = self.writable_file(change.path, entry.action.unwrap_or_default())?;
                let net = changes.entry(file).or_insert_with(|| NetChange::before(&change));
                if net.after != change.before {
                    refuse!("{} and another note are links to one file; decide on one at a time", change.path);
                }
                net.add(&change);
            }
        }
        changes.retain(|_, change| change.before != change.after);
        Ok(changes)
    }

    /// Where `path` is on disk, if `action` may write there.
    fn writable_file(&self, path: &NotePath, action: Action) -> Result<PathBuf> {
        if !(self.may_write)(path, action) {
            refuse!("{path} is not a path that may be written in this store");
        }
        match self.reach.file(path) {
            Ok(file) => Ok(file),
            Err(cause) => refuse!("cannot write {path}: {cause}"),
        }
    }
}

fn is_recorded(entry: &Entry, ledger: &Ledger) -> bool {
    ledger.about(&entry.proposal_id).any(|(_, recorded)| recorded.transaction == entry.transaction)
}

/// `None` if there is no such file.
fn bytes_of(file: &Path) -> Result<Option<Vec<u8>>> {
    if !disk::is_there(file) {
        return Ok(None);
    }
    let bytes = read_bytes(file).with_context(|| format!("cannot read {}", file.display()))?;
    Ok(Some(bytes))
}

/// Refuses unless `file` has the `expected` hash, or for `None` is absent.
fn ensure_hash(file: &Path, expected: Option<Hash>) -> Result<()> {
    if bytes_of(file)?.map(Hash::of) != expected {
        refuse!("{} changed a moment ago; look at it again", file.display());
    }
    Ok(())
}
