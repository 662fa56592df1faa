//! A dream run by Anthropic's service.
//!
//! The job is saved in the notebook from the first thing made on the service until the last is removed, so that a
//! later run can pick it up or clear it away.

mod names;
mod output;

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use anyhow::{Result, bail};
use serde::{Deserialize, Serialize};

use crate::analysis::secret;
use crate::dream::Refused;
use crate::note::{Hash, Note, NotePath};
use crate::provider::Progress;
use crate::provider::managed::{Job, LARGEST_MEMORY, Service};
use crate::rules::{Pass, Results};
use crate::store::Role;
use crate::workspace::OpenStore;

const FILE: &str = "job.json";
const MAY_STILL_RUN: &str = "the job may still be running; run the same command to pick it up, or add --cancel-job";

#[derive(Default, Serialize, Deserialize)]
struct SavedJob {
    job: Job,
    /// Each uploaded note's hash, and that of the masked text that was sent.
    uploaded: BTreeMap<NotePath, (Hash, Hash)>,
}

/// A note, and its text with the secrets masked.
struct Upload<'a> {
    note: &'a Note,
    masked: Cow<'a, str>,
}

/// Starts a job or picks one up, and adds its output to `results` as drafts. Gives the job's id.
pub fn dream(
    open: &OpenStore,
    pass: &Pass,
    service: &Service,
    progress: &Progress,
    results: &mut Results,
) -> Result<Option<String>> {
    let mut saved = open.notebook.read::<SavedJob>(FILE)?.unwrap_or_default();
    if saved.job.dream_id.is_none() {
        service.ensure_sessions()?;
        service.clean_up(&saved.job)?;
        let uploads = uploads(pass, &mut results.remarks);
        if uploads.is_empty() {
            return Ok(None);
        }
        saved = start(open, &uploads, service, progress)?;
    }
    match service.wait(&saved.job, progress) {
        Ok(Ok(files)) => output::add_drafts(pass, &saved.uploaded, files, results),
        Ok(Err(failure)) => {
            clean_up(open, service)?;
            bail!("{failure}");
        }
        Err(cancelled) if cancelled.is::<Refused>() => {
            clean_up(open, service)?;
            return Err(cancelled);
        }
        Err(cause) => return Err(cause.context(MAY_STILL_RUN)),
    }
    Ok(saved.job.dream_id)
}

/// What is to be sent, by its path on the service. A note that can have no path there gets a remark instead.
fn uploads<'a>(pass: &'a Pass, remarks: &mut Vec<String>) -> BTreeMap<String, Upload<'a>> {
    let mut notes = pass.notes(&[Role::Note, Role::Log]);
    notes.retain(|note| pass.focus.has(&note.path) && (1..=LARGEST_MEMORY).contains(&note.text.len()));
    let mut uploads = BTreeMap::new();
    for note in notes {
        let Some(name) = names::on_service(&note.path) else {
            remarks.push(format!("{} was not sent, since the service does not take such a path", note.path));
            continue;
        };
        match uploads.entry(name) {
            Entry::Vacant(free) => {
                free.insert(Upload { note, masked: secret::mask(&note.text) });
            }
            Entry::Occupied(taken) => remarks.push(format!(
                "{} was not sent, since the service cannot tell its name from {}",
                note.path,
                taken.get().note.path
            )),
        }
    }
    uploads
}

fn start(
    open: &OpenStore,
    uploads: &BTreeMap<String, Upload>,
    service: &Service,
    progress: &Progress,
) -> Result<SavedJob> {
    let mut saved = SavedJob::default();
    for Upload { note, masked } in uploads.values() {
        saved.uploaded.insert(note.path.clone(), (note.hash(), Hash::of(masked.as_bytes())));
    }
    let files = uploads.iter().map(|(name, upload)| (name.as_str(), upload.masked.as_ref()));
    let started = service.start(files, progress, &mut |job| {
        saved.job = job.clone();
        let _lock = open.notebook.lock()?;
        open.notebook.write(FILE, &saved)
    });
    if started.is_err() {
        // The first failure is the one to report. What cannot be removed now stays saved for the next run.
        let _ = clean_up(open, service);
    }
    started?;
    Ok(saved)
}

/// Cancels the job if it still runs, and removes what we made on the service. Says whether there was one.
pub fn clean_up(open: &OpenStore, service: &Service) -> Result<bool> {
    let Some(saved) = open.notebook.read::<SavedJob>(FILE)? else { return Ok(false) };
    service.clean_up(&saved.job)?;
    open.notebook.remove(FILE)?;
    Ok(true)
}
