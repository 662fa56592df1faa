//! Our own dreams on disk: a manifest, and the files as they would be after accepting all.
//!
//! A dream appears whole or not at all, and its name sorts after those of all earlier dreams. Whether a proposal
//! still waits is not stored with it, but follows from the ledger.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use jiff::civil::DateTime;
use jiff::tz::TimeZone;
use jiff::{SignedDuration, Timestamp};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::disk;
use super::files::Notebook;
use super::ledger::Ledger;
use super::listing::{folders_in, names_in};
use crate::dream::{Dream, Generator, Proposal, ensure_known};
use crate::store::{Problem, json_from, name_of};

pub const MANIFEST: &str = ".dream-manifest.json";
const RETIRED: &str = "retired.json";
const STAGING_FOLDER: &str = ".dreamwalk-new.tmp";

/// The time at the start of a dream's name, in UTC. We write a `Z` after it, but do not insist on one.
const STAMP_FORMAT: &str = "%Y%m%dT%H%M%S";
const STAMP_LENGTH: usize = "20260131T090000".len();

/// Where a kind keeps our dreams.
pub struct Shelf {
    pub folder: PathBuf,
    /// The folder within a dream that mirrors the store.
    pub mirror: &'static str,
    /// Whether other tools read these dreams too. If so, their names are bare times and we remove none unasked.
    pub shared: bool,
}

/// For each dream that a later pass took over, the length of the ledger at that time.
pub type Retired = BTreeMap<String, usize>;

pub fn retired(notebook: &Notebook) -> Result<Retired> {
    Ok(notebook.read(RETIRED)?.unwrap_or_default())
}

/// Replaces the record of retired dreams.
pub fn retire(notebook: &Notebook, retired: &Retired) -> Result<()> {
    notebook.write(RETIRED, retired)
}

/// Whether a proposal of `dream` waits for a decision.
pub fn is_pending(proposal: &Proposal, dream: &Dream, ledger: &Ledger, retired: &Retired) -> bool {
    if ledger.decision_in(dream, &proposal.id).is_some() {
        return false;
    }
    match retired.get(&dream.id) {
        Some(&length_at_retirement) => was_undone_since(proposal, dream, ledger, length_at_retirement),
        None => true,
    }
}

/// Whether a decision on `proposal` was undone from the place `since` on, which reopens it even in a retired dream.
fn was_undone_since(proposal: &Proposal, dream: &Dream, ledger: &Ledger, since: usize) -> bool {
    ledger.about(&proposal.id).any(|(place, entry)| place >= since && entry.undoes.is_some() && entry.dream == dream.id)
}

/// `time` as it is written in a dream's name.
pub fn stamp(time: Timestamp) -> String {
    format!("{}Z", time.strftime(STAMP_FORMAT))
}

/// The time that a dream's name starts with.
pub fn time_of(name: &str) -> Option<Timestamp> {
    let civil = DateTime::strptime(STAMP_FORMAT, name.get(..STAMP_LENGTH)?).ok()?;
    TimeZone::UTC.to_timestamp(civil).ok()
}

/// The part of a manifest that says who wrote it, which can be read even if the rest cannot.
#[derive(Deserialize)]
struct Signature {
    generator: Generator,
    version: u32,
}

/// The dream in `folder`, or `None` if another tool wrote it.
pub fn read(folder: &Path) -> Result<Option<Dream>> {
    let file = folder.join(MANIFEST);
    if !disk::is_there(&file) {
        return Ok(None);
    }
    let dream = match json_from::<Dream>(&file) {
        Ok(dream) if dream.proposals.iter().all(Proposal::is_filled_in) => Some(dream),
        _ => read_row_by_row(json_from(&file)?)?,
    };
    let Some(dream) = dream.filter(|dream| dream.generator == Generator::Dreamwalk) else { return Ok(None) };
    ensure_known(dream.version)?;
    Ok(Some(Dream { id: name_of(folder), folder: folder.to_owned(), ..dream }))
}

/// The slow way, with which a bad row hides no other. `None` if another tool wrote the manifest.
fn read_row_by_row(mut manifest: Value) -> Result<Option<Dream>> {
    let Ok(Signature { generator: Generator::Dreamwalk, version }) = Signature::deserialize(&manifest) else {
        return Ok(None);
    };
    // A later format is the better explanation for a manifest that could not be parsed, so it is reported first.
    ensure_known(version)?;
    let rows = manifest.get_mut("proposals").and_then(Value::as_array_mut).map(std::mem::take).unwrap_or_default();
    let mut dream = Dream::deserialize(manifest)?;
    for (row, number) in rows.into_iter().zip(1..) {
        match Proposal::deserialize(row) {
            Ok(proposal) if proposal.is_filled_in() => dream.proposals.push(proposal),
            Ok(_) => dream.unread_rows.push(format!("proposal {number} is left out: it has no id, or names no note")),
            Err(cause) => dream.unread_rows.push(format!("proposal {number} is left out: {cause}")),
        }
    }
    Ok(Some(dream))
}

impl Shelf {
    /// The folder that mirrors the store, within the folder `dream`.
    pub fn mirror_in(&self, dream: &Path) -> PathBuf {
        dream.join(self.mirror.trim_end_matches('/'))
    }

    /// Our dreams, oldest first, and the folders that hold something else.
    pub fn read(&self, problems: &mut Vec<Problem>) -> (Vec<Dream>, Vec<PathBuf>) {
        let folders = folders_in(&self.folder);
        // The newest dream is usually the largest, so it is begun first.
        let newest_first: Vec<_> = folders.par_iter().rev().map(|folder| read(folder)).collect();
        let mut ours = Vec::new();
        let mut others = Vec::new();
        for (folder, outcome) in folders.into_iter().zip(newest_first.into_iter().rev()) {
            match outcome {
                Ok(Some(dream)) => ours.push(dream),
                Ok(None) => others.push(folder),
                Err(cause) => {
                    let message =
                        cause.context("not read, so its proposals are missing; dream again, and delete its folder");
                    problems.push(Problem::new(folder.join(MANIFEST).display(), message));
                }
            }
        }
        (ours, others)
    }

    /// A shelf may lie outside the notebook, where taking the lock clears nothing.
    pub fn clear_staged(&self) {
        for name in names_in(&self.folder).iter().filter(|name| disk::is_staged(name)) {
            let _ = disk::clear_folder(&self.folder.join(name));
        }
    }

    /// A name that sorts after every dream here and every name that was `used`, whatever the clock says.
    pub fn next_id<'a>(&self, now: Timestamp, suffix: &str, used: impl Iterator<Item = &'a String>) -> String {
        let names = names_in(&self.folder).into_iter().chain(used.cloned());
        let mut time = now;
        if let Some(latest) = names.filter_map(|name| time_of(&name)).max()
            && let Ok(just_after) = latest.checked_add(SignedDuration::from_secs(1))
        {
            time = time.max(just_after);
        }
        if self.shared { stamp(time) } else { format!("{}-{suffix}", stamp(time)) }
    }

    /// Writes a dream out of sight and then renames it, so that it is there whole or not at all.
    ///
    /// `more_keys` are added to the manifest. Each of `files` is a path within the dream's folder, and a text.
    pub fn write(&self, dream: &Dream, more_keys: Map<String, Value>, files: &[(String, String)]) -> Result<()> {
        let staged = self.folder.join(STAGING_FOLDER);
        let manifest = Manifest { dream, more_keys };
        let written = self.stage(&staged, &manifest, files).and_then(|()| disk::rename(&staged, &dream.folder));
        if written.is_err() {
            // The first error is the one to report. If the staging folder stays, the next dream clears it.
            let _ = disk::clear_folder(&staged);
        }
        written.with_context(|| format!("cannot write the dream {}", dream.folder.display()))
    }

    fn stage(&self, staged: &Path, manifest: &Manifest, files: &[(String, String)]) -> Result<()> {
        disk::clear_folder(staged)?;
        disk::make_folder(&self.folder, None)?;
        disk::make_folder(staged, disk::PRIVATE_FOLDER)?;
        let mut json = Ok(String::new());
        rayon::in_place_scope(|scope| {
            scope.spawn(|_| json = serde_json::to_string_pretty(manifest));
            disk::create_all(staged, files)
        })?;
        disk::create_all(staged, &[(MANIFEST.into(), json? + "\n"), (".gitignore".into(), "*\n".into())])
    }
}

#[derive(Serialize)]
struct Manifest<'a> {
    #[serde(flatten)]
    dream: &'a Dream,
    #[serde(flatten)]
    more_keys: Map<String, Value>,
}
