//! Anthropic's Dreams API and the memory stores that it works on.

use std::time::Duration;

use anyhow::{Context, Result, ensure};
use itertools::Itertools;
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use unicode_normalization::UnicodeNormalization;
use ureq::http::Method;

use super::http::{Call, Client, Status};
use super::{Progress, Settings, anthropic};

pub const LARGEST_MEMORY: usize = 102_400;
const DREAMS_BETA: &str = "dreaming-2026-04-21";
const MEMORY_BETA: &str = "agent-memory-2026-07-22";
const MOST_PAGES: usize = 1000;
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

/// An id goes into a URL, so it is checked whether it comes from the service or the notebook.
fn checked(id: Option<&str>) -> Result<&str> {
    id.filter(|id| !id.is_empty() && id.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-".contains(&byte)))
        .context("the service's reply has no usable id")
}

impl Service {
    pub fn new(settings: &Settings) -> Result<Self> {
        let model = settings.model.clone().unwrap_or(anthropic::DEFAULT_MODEL.into());
        Ok(Self {
            client: anthropic::client(settings)?,
            model,
            sessions: settings.sessions.iter().unique().cloned().collect(),
        })
    }

    pub fn ensure_sessions(&self) -> Result<()> {
        ensure!(
            (1..=100).contains(&self.sessions.len()),
            "the Dreams API needs 1 to 100 Managed Agents session ids; give them with --session. Nothing was uploaded"
        );
        Ok(())
    }

    fn call(&self, method: Method, path: &str, body: Option<Value>, progress: &Progress) -> Result<Value> {
        let beta = Some(if path.starts_with("/v1/dreams") { DREAMS_BETA } else { MEMORY_BETA });
        let creates = matches!(path, "/v1/dreams" | "/v1/memory_stores");
        self.client.call(&Call { method, path, beta, body, creates }, progress)
    }

    /// Uploads the notes and starts the dream. `save` hears of each thing as soon as it exists.
    pub fn start<'a>(
        &self,
        notes: impl Iterator<Item = (&'a str, &'a str)>,
        progress: &Progress,
        save: &mut dyn FnMut(&Job) -> Result<()>,
    ) -> Result<()> {
        let store = self.call(
            Method::POST,
            "/v1/memory_stores",
            Some(json!({"name": "dreamwalk", "description": "A temporary copy of notes for one dream."})),
            progress,
        )?;
        let store = checked(store["id"].as_str())?;
        let mut job = Job { input_store: Some(store.to_owned()), dream_id: None };
        save(&job)?;
        for (path, content) in notes {
            progress.step(&format!("uploading {path}"))?;
            let memory = json!({"path": format!("/{path}").nfc().collect::<String>(), "content": content});
            self.call(Method::POST, &format!("/v1/memory_stores/{store}/memories"), Some(memory), progress)?;
        }
        let inputs = json!([{"type": "memory_store", "memory_store_id": store}, {"type": "sessions", "session_ids": self.sessions}]);
        let dream = self.call(
            Method::POST,
            "/v1/dreams",
            Some(json!({"inputs": inputs, "model": self.model, "instructions": INSTRUCTIONS})),
            progress,
        )?;
        job.dream_id = Some(checked(dream["id"].as_str())?.to_owned());
        save(&job)
    }

    pub fn wait(&self, job: &Job, progress: &Progress) -> Result<Output> {
        let id = checked(job.dream_id.as_deref())?;
        let mut pause = Duration::from_millis(200);
        loop {
            let dream = self.call(Method::GET, &format!("/v1/dreams/{id}"), None, progress)?;
            match dream["status"].as_str().unwrap_or("unknown") {
                status @ ("pending" | "running") => progress.step(&format!("job {id} is {status}"))?,
                "completed" => {
                    return self.memories(checked(dream["outputs"][0]["memory_store_id"].as_str())?, progress).map(Ok);
                }
                status => {
                    let cause = ["type", "message"].iter().filter_map(|key| dream["error"][key].as_str()).join(": ");
                    return Ok(Err(format!("the managed dream {id} ended as {status} {cause}").trim_end().to_owned()));
                }
            }
            progress.pause(pause)?;
            pause = (pause * 2).min(Duration::from_secs(20));
        }
    }

    fn memories(&self, store: &str, progress: &Progress) -> Result<Vec<(String, String)>> {
        let (mut memories, mut page) = (Vec::new(), String::new());
        for _ in 0..MOST_PAGES {
            let listed = self.call(
                Method::GET,
                &format!("/v1/memory_stores/{store}/memories?view=full&limit=20{page}"),
                None,
                progress,
            )?;
            for memory in listed["data"]
                .as_array()
                .context("the service's list has no `data`")?
                .iter()
                .filter(|item| item["type"] != "memory_prefix")
            {
                let (path, content) = memory["path"]
                    .as_str()
                    .zip(memory["content"].as_str())
                    .context("the service listed a memory without its text")?;
                memories.push((path.to_owned(), content.to_owned()));
            }
            match listed["next_page"].as_str() {
                Some(next) => page = format!("&page={}", utf8_percent_encode(next, NON_ALPHANUMERIC)),
                None => return Ok(memories),
            }
        }
        anyhow::bail!("the service's list did not end after {MOST_PAGES} pages")
    }

    /// Cancels the dream if need be, deletes both stores and archives it. What is gone already is no error.
    pub fn clean_up(&self, job: &Job) -> Result<()> {
        let call = |method, path: String| match self.call(method, &path, None, &Progress::default()) {
            Err(cause) if cause.downcast_ref::<Status>().is_some_and(|status| matches!(status.0, 400 | 404)) => {
                Ok(Value::Null)
            }
            answer => answer.context("cannot clean up on the service; run again with --cancel-job"),
        };
        let mut stores = Vec::from_iter(job.input_store.clone());
        if let Some(id) = &job.dream_id {
            let path = format!("/v1/dreams/{}", checked(Some(id))?);
            let mut dream = call(Method::GET, path.clone())?;
            if matches!(dream["status"].as_str(), Some("pending" | "running")) {
                call(Method::POST, format!("{path}/cancel"))?;
                dream = call(Method::GET, path.clone())?;
            }
            stores.extend(dream["outputs"][0]["memory_store_id"].as_str().map(str::to_owned));
            call(Method::POST, format!("{path}/archive"))?;
        }
        stores.iter().unique().try_for_each(|store| {
            call(Method::DELETE, format!("/v1/memory_stores/{}", checked(Some(store))?)).map(drop)
        })
    }
}
