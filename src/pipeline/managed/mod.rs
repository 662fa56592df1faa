//! A dream run by Anthropic's service.
//!
//! The job is saved in the notebook from the first thing made on the service until the last is removed, so that a
//! later run can pick it up or clear it away.

mod output;

use std::collections::BTreeMap;

use anyhow::{Result, bail};
use itertools::Itertools;
use serde::{Deserialize, Serialize};

use crate::analysis::secret;
use crate::dream::Refused;
use crate::note::{Hash, NotePath};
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
        let Some(started) = start(open, pass, service, progress)? else { return Ok(None) };
        saved = started;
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

/// `None` if there is no note to upload.
fn start(open: &OpenStore, pass: &Pass, service: &Service, progress: &Progress) -> Result<Option<SavedJob>> {
    let mut notes = pass.notes(&[Role::Note, Role::Log]);
    notes.retain(|note| pass.focus.has(&note.path) && (1..=LARGEST_MEMORY).contains(&note.text.len()));
    if notes.is_empty() {
        return Ok(None);
    }
    let masked = notes.into_iter().map(|note| (note, secret::mask(&note.text))).collect_vec();
    let hashes = masked.iter().map(|(note, text)| (note.path.clone(), (note.hash(), Hash::of(text.as_bytes()))));
    let mut saved = SavedJob { job: Job::default(), uploaded: hashes.collect() };
    let files = masked.iter().map(|(note, text)| (note.path.as_str(), text.as_ref()));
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
    Ok(Some(saved))
}

/// Cancels the job if it still runs, and removes what we made on the service. Says whether there was one.
pub fn clean_up(open: &OpenStore, service: &Service) -> Result<bool> {
    let Some(saved) = open.notebook.read::<SavedJob>(FILE)? else { return Ok(false) };
    service.clean_up(&saved.job)?;
    open.notebook.remove(FILE)?;
    Ok(true)
}
