//! Anthropic's Dreams API and the memory stores that it works on.
//!
//! The notes are uploaded to an input store, a dream runs over it, and its result is read from an output store. The
//! caller hears of each thing that we create as soon as it exists, so that a later run can always remove it.

use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use itertools::Itertools;
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use ureq::http::Method;

use super::anthropic;
use super::http::{Call, Client, HttpError};
use super::progress::Progress;
use super::retry::Repetition;
use super::settings::Settings;

/// The service's limit on the bytes of one memory.
pub const LARGEST_MEMORY: usize = 102_400;
/// The service's limit on the sessions of one dream.
const MAX_SESSIONS: usize = 100;
/// How many memories we ask for at once, each with its whole text.
const PAGE_SIZE: usize = 20;
/// Stops us from following a list that never ends.
const MAX_PAGES: usize = 1000;
/// The pause between two looks at a running dream starts short, for a quick dream, and doubles up to the longest.
const FIRST_POLL_PAUSE: Duration = Duration::from_millis(200);
const LONGEST_POLL_PAUSE: Duration = Duration::from_secs(20);

const DREAMS: &str = "/v1/dreams";
const STORES: &str = "/v1/memory_stores";
const DREAMS_BETA: &str = "dreaming-2026-04-21";
const MEMORY_BETA: &str = "agent-memory-2026-07-22";
const INSTRUCTIONS: &str = include_str!("../../assets/prompts/managed.md");

pub struct Service {
    client: Client,
    model: String,
    sessions: Vec<String>,
}

/// What we have made on the service so far.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Job {
    pub input_store: Option<String>,
    pub dream_id: Option<String>,
}

/// Each memory's path and text, or why the dream gave none.
pub type Output = Result<Vec<(String, String)>, String>;

impl Service {
    pub fn new(settings: &Settings) -> Result<Self> {
        Ok(Self {
            client: anthropic::client(settings)?,
            model: anthropic::model_name(settings),
            sessions: settings.sessions.iter().unique().cloned().collect(),
        })
    }

    /// Fails if the service would refuse a dream over our sessions. Call it before uploading anything.
    pub fn ensure_sessions(&self) -> Result<()> {
        ensure!(
            (1..=MAX_SESSIONS).contains(&self.sessions.len()),
            "the Dreams API needs 1 to {MAX_SESSIONS} Managed Agents session ids; give them with --session. \
             Nothing was uploaded"
        );
        Ok(())
    }

    /// Uploads the notes and starts the dream. `save` is called whenever the job has grown.
    ///
    /// Each note is a path, as the service spells it, and a text. No two may have the same path.
    pub fn start<'a>(
        &self,
        notes: impl Iterator<Item = (&'a str, &'a str)>,
        progress: &Progress,
        save: &mut dyn FnMut(&Job) -> Result<()>,
    ) -> Result<()> {
        let store_id = self.create_store(progress)?;
        let mut job = Job { input_store: Some(store_id.clone()), dream_id: None };
        save(&job)?;
        for (path, text) in notes {
            self.upload(&store_id, path, text, progress)?;
        }
        job.dream_id = Some(self.create_dream(&store_id, progress)?);
        save(&job)
    }

    fn create_store(&self, progress: &Progress) -> Result<String> {
        let body = json!({"name": "dreamwalk", "description": "A temporary copy of notes for one dream."});
        self.create(STORES, body, progress)
    }

    fn upload(&self, store_id: &str, path: &str, text: &str, progress: &Progress) -> Result<()> {
        progress.step(&format!("uploading {}", path.trim_start_matches('/')))?;
        let body = json!({"path": path, "content": text});
        match self.call(Method::POST, &format!("{STORES}/{store_id}/memories"), Some(body), progress) {
            // The store is new and only we write to it, so an earlier try got through, though its answer did not.
            Err(cause) if means_path_taken(&cause) => Ok(()),
            answer => answer.map(drop),
        }
    }

    fn create_dream(&self, store_id: &str, progress: &Progress) -> Result<String> {
        let body = json!({
            "inputs": [
                {"type": "memory_store", "memory_store_id": store_id},
                {"type": "sessions", "session_ids": self.sessions},
            ],
            "model": self.model,
            "instructions": INSTRUCTIONS,
        });
        self.create(DREAMS, body, progress)
    }

    /// Waits for the dream to end. After an error, as opposed to a failed [`Output`], it may still be running.
    pub fn wait(&self, job: &Job, progress: &Progress) -> Result<Output> {
        let id = usable_id(job.dream_id.as_deref())?;
        let mut pause = FIRST_POLL_PAUSE;
        loop {
            let dream = self.call(Method::GET, &format!("{DREAMS}/{id}"), None, progress)?;
            let status = status_of(&dream);
            if status == "completed" {
                let store_id = usable_id(output_store_of(&dream))?;
                return Ok(Ok(self.memories_in(store_id, progress)?));
            }
            if !is_under_way(&dream) {
                return Ok(Err(describe_failure(id, &dream)));
            }
            progress.step(&format!("job {id} is {status}"))?;
            progress.pause(pause)?;
            pause = (pause * 2).min(LONGEST_POLL_PAUSE);
        }
    }

    /// The path and text of every memory in a store.
    fn memories_in(&self, store_id: &str, progress: &Progress) -> Result<Vec<(String, String)>> {
        let first_page = format!("{STORES}/{store_id}/memories?view=full&limit={PAGE_SIZE}");
        let mut page_path = first_page.clone();
        let mut memories = Vec::new();
        for _ in 0..MAX_PAGES {
            let page = self.call(Method::GET, &page_path, None, progress)?;
            memories.extend(memories_on(&page)?);
            let Some(cursor) = page["next_page"].as_str() else { return Ok(memories) };
            page_path = format!("{first_page}&page={}", utf8_percent_encode(cursor, NON_ALPHANUMERIC));
        }
        bail!("the service's list did not end after {MAX_PAGES} pages")
    }

    /// Cancels the dream if need be, archives it, and deletes both stores. What is gone already is no error.
    pub fn clean_up(&self, job: &Job) -> Result<()> {
        let output_store = match &job.dream_id {
            Some(dream_id) => self.cancel_and_archive(dream_id)?,
            None => None,
        };
        for store_id in job.input_store.iter().chain(&output_store).unique() {
            let store_id = usable_id(Some(store_id))?;
            self.call_to_clean_up(Method::DELETE, &format!("{STORES}/{store_id}"))?;
        }
        Ok(())
    }

    /// Gives the id of the dream's output store, if it has one.
    fn cancel_and_archive(&self, dream_id: &str) -> Result<Option<String>> {
        let path = format!("{DREAMS}/{}", usable_id(Some(dream_id))?);
        let mut dream = self.call_to_clean_up(Method::GET, &path)?;
        if is_under_way(&dream) {
            self.call_to_clean_up(Method::POST, &format!("{path}/cancel"))?;
            // The dream may have made its output store in the meantime.
            dream = self.call_to_clean_up(Method::GET, &path)?;
        }
        self.call_to_clean_up(Method::POST, &format!("{path}/archive"))?;
        Ok(output_store_of(&dream).map(str::to_owned))
    }

    /// A call that cannot be cancelled, and that gives `null` for a thing that has been cleaned up already.
    fn call_to_clean_up(&self, method: Method, path: &str) -> Result<Value> {
        match self.call(method, path, None, &Progress::default()) {
            Err(cause) if means_already_gone(&cause) => Ok(Value::Null),
            answer => answer.context("cannot clean up on the service; run again with --cancel-job"),
        }
    }

    /// Makes a store or a dream, and gives its id.
    fn create(&self, path: &str, body: Value, progress: &Progress) -> Result<String> {
        let call =
            Call { beta: Some(beta_for(path)), repetition: Repetition::CreatesAnother, ..Call::post(path, body) };
        let created = self.client.call(&call, progress)?;
        Ok(usable_id(created["id"].as_str())?.to_owned())
    }

    fn call(&self, method: Method, path: &str, body: Option<Value>, progress: &Progress) -> Result<Value> {
        let call = Call { method, path, beta: Some(beta_for(path)), body, repetition: Repetition::Harmless };
        self.client.call(&call, progress)
    }
}

fn beta_for(path: &str) -> &'static str {
    if path.starts_with(DREAMS) { DREAMS_BETA } else { MEMORY_BETA }
}

/// An id goes into a URL, so it is checked whether it comes from the service or the notebook.
fn usable_id(id: Option<&str>) -> Result<&str> {
    match id {
        Some(id) if !id.is_empty() && id.bytes().all(is_id_byte) => Ok(id),
        _ => bail!("the service's reply has no usable id"),
    }
}

fn is_id_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-')
}

fn status_of(dream: &Value) -> &str {
    dream["status"].as_str().unwrap_or("unknown")
}

fn is_under_way(dream: &Value) -> bool {
    matches!(status_of(dream), "pending" | "running")
}

fn output_store_of(dream: &Value) -> Option<&str> {
    dream["outputs"][0]["memory_store_id"].as_str()
}

fn describe_failure(id: &str, dream: &Value) -> String {
    let cause = ["type", "message"].iter().filter_map(|key| dream["error"][key].as_str()).join(": ");
    format!("the managed dream {id} ended as {} {cause}", status_of(dream)).trim_end().to_owned()
}

/// The path and text of each memory on one page of a list.
fn memories_on(page: &Value) -> Result<Vec<(String, String)>> {
    let items = page["data"].as_array().context("the service's list has no `data`")?;
    let mut memories = Vec::new();
    for item in items {
        let is_folder = item["type"] == "memory_prefix";
        if is_folder {
            continue;
        }
        let (Some(path), Some(text)) = (item["path"].as_str(), item["content"].as_str()) else {
            bail!("the service listed a memory without its text");
        };
        memories.push((path.to_owned(), text.to_owned()));
    }
    Ok(memories)
}

fn means_path_taken(cause: &anyhow::Error) -> bool {
    cause.downcast_ref::<HttpError>().is_some_and(|error| error.kind.as_deref() == Some("memory_path_conflict_error"))
}

/// The service answers 404 for a thing that is gone, and 400 for a step that no longer applies to it.
fn means_already_gone(cause: &anyhow::Error) -> bool {
    cause.downcast_ref::<HttpError>().is_some_and(|error| matches!(error.status, 400 | 404))
}
