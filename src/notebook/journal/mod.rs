//! Changing several files as one transaction.
//!
//! The order is: copies, journal, files, ledger. The first ledger line is the point of no
//! return: before it a cut-short transaction is rolled back, after it the ledger is completed.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use super::ledger::{Entry, Ledger};
use super::{Notebook, disk};
use crate::diff::rebase;
use crate::dream::{Action, Refused, refuse};
use crate::note::{Hash, NotePath};
use crate::store::{ensure_no_symlink, read_bytes};

pub const FILE: &str = "journal.json";

/// The entries about to be appended. They name every file with its hash before and after.
#[derive(Serialize, Deserialize)]
#[serde(transparent)]
struct Journal(Vec<Entry>);

/// The sum of a transaction's changes to one file.
#[derive(Default)]
struct Net {
    before: Option<Hash>,
    after: Option<Hash>,
    mode: Option<u32>,
    folders: usize,
}

/// A store's files, and the rule for which of them may be written.
pub struct Writer<'a> {
    pub notebook: &'a Notebook,
    pub root: &'a Path,
    pub may_write: &'a dyn Fn(&NotePath, Action) -> bool,
}

impl Writer<'_> {
    /// Applies `entries`, whose texts are already among the copies. Call [`Self::close`] afterwards.
    pub fn commit(&self, entries: Vec<Entry>) -> Result<()> {
        let journal = Journal(entries);
        let files = self.files(&journal)?;
        files.iter().try_for_each(|(file, net)| expect(file, net.before))?;
        let applied = self.notebook.write(FILE, &journal).and_then(|()| {
            // New text lands before old text goes, so that at no moment is it nowhere.
            let mut order: Vec<_> = files.iter().collect();
            order.sort_by_key(|(_, net)| (net.after.is_none(), net.before.is_some()));
            order
                .into_iter()
                .try_for_each(|(file, net)| self.put(file, net.before, self.text(net.after)?.as_deref(), net))?;
            Ledger::append(self.notebook, &journal.0)
        });
        let Err(cause) = applied else { return Ok(()) };
        match self.recover() {
            Ok(Some(Recovery::Completed)) => Ok(()),
            Ok(_) => Err(match self.close() {
                Ok(()) => cause.context("nothing was changed"),
                Err(_) => cause,
            }),
            Err(_) => Err(cause.context("the next run of dreamwalk will put the files in order")),
        }
    }

    pub fn close(&self) -> Result<()> {
        self.notebook.remove(FILE)
    }

    /// Completes or rolls back a transaction that was cut short. Call [`Self::close`] afterwards.
    pub fn recover(&self) -> Result<Option<Recovery>> {
        let Some(journal) = self.notebook.read::<Journal>(FILE)? else { return Ok(None) };
        let files = self.files(&journal)?;
        let ledger = Ledger::read(self.notebook)?;
        let is_written =
            |entry: &Entry| ledger.about(&entry.proposal_id).any(|(_, found)| found.transaction == entry.transaction);
        let missing: Vec<_> = journal.0.iter().filter(|entry| !is_written(entry)).cloned().collect();
        if missing.len() < journal.0.len() {
            Ledger::append(self.notebook, &missing)?;
            return Ok(Some(Recovery::Completed));
        }
        let mut left = Vec::new();
        let mut order: Vec<_> = files.iter().collect();
        order.sort_by_key(|(_, net)| net.before.is_none());
        for (file, net) in order {
            disk::remove(&disk::staged(file))?;
            left.extend(self.roll_back(file, net)?);
        }
        Ok(Some(Recovery::RolledBack { left }))
    }

    /// Says what it had to leave, if someone has written to the file in between.
    fn roll_back(&self, file: &Path, net: &Net) -> Result<Option<String>> {
        let live = bytes_of(file)?;
        let hash = live.as_ref().map(Hash::of);
        if hash == net.before {
            disk::remove_empty_parents(file, net.folders);
            return Ok(None);
        }
        let before = self.text(net.before)?;
        if hash == net.after {
            return self.put(file, hash, before.as_deref(), net).map(|()| None);
        }
        let texts =
            before.as_ref().zip(self.text(net.after)?).zip(live.and_then(|bytes| String::from_utf8(bytes).ok()));
        if let Some(merged) = texts.and_then(|((before, after), live)| rebase(&after, before, &live).ok()) {
            return self.put(file, hash, Some(&merged), net).map(|()| None);
        }
        let copy = net.before.map(|hash| {
            format!("; its earlier text is in {}", self.notebook.folder.join(super::copy_name(hash)).display())
        });
        Ok(Some(format!("{} was written in between and is left as it is{}", file.display(), copy.unwrap_or_default())))
    }

    fn put(&self, file: &Path, expected: Option<Hash>, text: Option<&str>, net: &Net) -> Result<()> {
        let Some(text) = text else {
            expect(file, expected)?;
            disk::remove(file)?;
            disk::remove_empty_parents(file, net.folders);
            return Ok(());
        };
        disk::make_folder(file.parent().unwrap_or(self.root), None)?;
        disk::write_if(file, text.as_bytes(), disk::mode_of(file).or(net.mode), || expect(file, expected))
    }

    fn text(&self, hash: Option<Hash>) -> Result<Option<String>> {
        hash.map(|hash| self.notebook.copy(hash).with_context(|| format!("the notebook has no copy of {hash}")))
            .transpose()
    }

    fn files(&self, journal: &Journal) -> Result<BTreeMap<PathBuf, Net>> {
        let mut files = BTreeMap::new();
        for (entry, change) in journal.0.iter().flat_map(|entry| entry.files.iter().map(move |change| (entry, change)))
        {
            let steps = match &change.from {
                Some(from) => vec![(from, change.before, None), (&change.path, None, change.after)],
                None => vec![(&change.path, change.before, change.after)],
            };
            for (path, before, after) in steps {
                if !(self.may_write)(path, entry.action.unwrap_or_default()) {
                    refuse!("{path} is not a path that may be written in this store");
                }
                let file = path.on_disk(self.root);
                if let Err(cause) = ensure_no_symlink(self.root, &file) {
                    refuse!("cannot write {path}: {cause}");
                }
                let net = files.entry(file).or_insert(Net { before, mode: change.mode, ..Net::default() });
                net.after = after;
                // A count that no longer matches could only remove empty folders inside the store.
                let depth = path.as_str().split('/').filter(|part| *part != "..").count() - 1;
                let was_made_here = change.from.is_none() || entry.undoes.is_some() == after.is_none();
                net.folders = change.folders.filter(|_| was_made_here).unwrap_or(0).min(depth);
            }
        }
        files.retain(|_, net| net.before != net.after);
        Ok(files)
    }
}

pub enum Recovery {
    Completed,
    RolledBack { left: Vec<String> },
}

fn bytes_of(file: &Path) -> Result<Option<Vec<u8>>> {
    if file.symlink_metadata().is_err() {
        return Ok(None);
    }
    read_bytes(file).map(Some).with_context(|| format!("cannot read {}", file.display()))
}

fn expect(file: &Path, hash: Option<Hash>) -> Result<()> {
    let changed = format!("{} changed a moment ago; look at it again", file.display());
    ensure!(bytes_of(file)?.map(Hash::of) == hash, Refused(changed));
    Ok(())
}
