//! Our own dreams on disk: a manifest, and the files as they would be after accepting all.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use itertools::Itertools;
use jiff::{SignedDuration, Timestamp};
use rayon::prelude::*;
use serde::Deserialize;
use serde_json::{Map, Value};

use super::ledger::Ledger;
use super::{Notebook, disk, folders_in, names_in};
use crate::dream::{Dream, Generator, Proposal, ensure_known};
use crate::store::{Problem, json_from, name_of};

pub const MANIFEST: &str = ".dream-manifest.json";
const RETIRED: &str = "retired.json";
const OPEN_AT_ONCE: usize = 128;
const STAMP: &str = "%Y%m%dT%H%M%SZ";

/// Where a kind keeps our dreams.
pub struct Shelf {
    pub folder: PathBuf,
    /// The folder within a dream that mirrors the store.
    pub mirror: &'static str,
    /// Other tools read these folders too, so their names are bare times and we remove none unasked.
    pub shared: bool,
}

/// For each dream that a later pass took over, the length of the ledger at that time.
pub type Retired = BTreeMap<String, usize>;

pub fn retired(notebook: &Notebook) -> Result<Retired> {
    Ok(notebook.read(RETIRED)?.unwrap_or_default())
}

pub fn retire(notebook: &Notebook, retired: &Retired) -> Result<()> {
    notebook.write(RETIRED, retired)
}

/// Whether a proposal of `dream` waits for a decision.
pub fn is_pending(proposal: &Proposal, dream: &Dream, ledger: &Ledger, retired: &Retired) -> bool {
    let reopened_since = |length: &usize| {
        ledger.about(&proposal.id).any(|(at, entry)| at >= *length && entry.undoes.is_some() && entry.dream == dream.id)
    };
    ledger.decision(&proposal.id, dream.ledger_length).is_none() && retired.get(&dream.id).is_none_or(reopened_since)
}

pub fn stamp(time: Timestamp) -> String {
    time.strftime(STAMP).to_string()
}

/// The time that a dream's name starts with.
pub fn time_of(name: &str) -> Option<Timestamp> {
    let civil = jiff::civil::DateTime::strptime(&STAMP[..STAMP.len() - 1], name.get(..15)?).ok()?;
    jiff::tz::TimeZone::UTC.to_timestamp(civil).ok()
}

/// The dream in `folder`, or `None` if another tool wrote it.
pub fn read(folder: &Path) -> Result<Option<Dream>> {
    #[derive(Deserialize)]
    struct Mark {
        generator: Generator,
        version: u32,
    }
    let file = folder.join(MANIFEST);
    let dream = json_from::<Dream>(&file);
    let mark = match &dream {
        Ok(dream) => Some(Mark { generator: dream.generator, version: dream.version }),
        Err(_) => json_from(&file).ok(),
    };
    let Some(Mark { generator: Generator::Dreamwalk, version }) = mark else { return Ok(None) };
    ensure_known(version)?;
    Ok(Some(Dream { id: name_of(folder), folder: folder.to_owned(), ..dream? }))
}

impl Shelf {
    pub fn mirror_in(&self, dream: &Path) -> PathBuf {
        dream.join(self.mirror.trim_end_matches('/'))
    }

    /// Our dreams, oldest first, and the folders that hold something else.
    pub fn read(&self, problems: &mut Vec<Problem>) -> (Vec<Dream>, Vec<PathBuf>) {
        let (mut ours, mut others) = (Vec::new(), Vec::new());
        // The newest is mostly the largest, so it is begun first.
        let all: Vec<_> =
            folders_in(&self.folder).into_par_iter().rev().map(|folder| (read(&folder), folder)).collect();
        for (dream, folder) in all.into_iter().rev() {
            match dream {
                Ok(Some(dream)) => ours.push(dream),
                Ok(None) => others.push(folder),
                Err(cause) => problems
                    .push(Problem::new(folder.join(MANIFEST).display(), cause.context("not read, and left as it is"))),
            }
        }
        (ours, others)
    }

    /// A name that sorts after every dream here and was never used, whatever the clock says.
    pub fn next_id<'a>(&self, now: Timestamp, mark: &str, used: impl Iterator<Item = &'a String>) -> String {
        let latest = names_in(&self.folder).into_iter().chain(used.cloned()).filter_map(|name| time_of(&name)).max();
        let after = latest.and_then(|latest| latest.checked_add(SignedDuration::from_secs(1)).ok());
        let stamp = stamp(after.map_or(now, |after| after.max(now)));
        if self.shared { stamp } else { format!("{stamp}-{mark}") }
    }

    /// Writes a dream out of sight and then renames it, so that it is there whole or not at all.
    pub fn write(&self, dream: &Dream, more_keys: Map<String, Value>, files: &[(String, String)]) -> Result<()> {
        let mut manifest = serde_json::to_value(dream)?;
        if let Some(keys) = manifest.as_object_mut() {
            keys.extend(more_keys);
        }
        let staged = self.folder.join(".dreamwalk-new.tmp");
        let write = || {
            disk::clear_folder(&staged)?;
            disk::make_folder(&self.folder, None)?;
            disk::make_folder(&staged, Some(0o700))?;
            let own = [(MANIFEST.to_owned(), format!("{manifest:#}\n")), (".gitignore".into(), "*\n".into())];
            let create = |(name, text): &(String, String)| {
                let file = staged.join(name);
                disk::make_folder(file.parent().unwrap_or(&staged), None)?;
                disk::create(&file, text.as_bytes(), disk::PRIVATE)
            };
            // A file system makes files that were written together durable in one go.
            for together in &own.iter().chain(files).chunks(OPEN_AT_ONCE) {
                together.map(create).collect::<Result<Vec<_>>>()?.into_iter().try_for_each(disk::Unsynced::sync)?;
            }
            disk::rename(&staged, &dream.folder)
        };
        write()
            .inspect_err(|_| drop(disk::clear_folder(&staged)))
            .with_context(|| format!("cannot write the dream {}", dream.folder.display()))
    }
}
