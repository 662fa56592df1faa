//! Models, and how to reach them. With `builtin`, nothing here runs.

mod anthropic;
mod claude;
mod http;
pub mod managed;
mod openai;

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::dream::refuse;
use crate::note::text::{clip, count};

const MOST_OUTPUT_TOKENS: usize = 8192;
const REQUEST_TIMEOUT: Duration = Duration::from_secs(600);

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, strum::Display, strum::EnumIter, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum ProviderName {
    /// The offline engine alone; nothing leaves the machine
    #[default]
    Builtin,
    /// Your installed Claude Code, with no tools and no hooks
    Claude,
    /// The Messages API, with ANTHROPIC_API_KEY
    Anthropic,
    /// Any compatible server, such as Ollama or llama.cpp
    Openai,
    /// Anthropic's Dreams API; needs --session
    AnthropicManaged,
}

#[derive(Clone, Debug)]
pub struct Settings {
    pub provider: ProviderName,
    pub model: Option<String>,
    pub base_url: Option<String>,
    pub sessions: Vec<String>,
    /// For one store in one pass, as is `max_tokens`.
    pub max_calls: usize,
    pub max_tokens: usize,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            provider: ProviderName::Builtin,
            model: None,
            base_url: None,
            sessions: Vec::new(),
            max_calls: 120,
            max_tokens: 600_000,
        }
    }
}

pub enum Provider {
    Builtin,
    Model(Box<dyn Model>),
    Managed(managed::Service),
}

impl Settings {
    /// Checks what can be checked without sending anything.
    pub fn connect(&self) -> Result<Provider> {
        Ok(match self.provider {
            ProviderName::Builtin => Provider::Builtin,
            ProviderName::Claude => Provider::Model(Box::new(claude::Claude::find(self)?)),
            ProviderName::Anthropic => Provider::Model(Box::new(anthropic::Messages::new(self)?)),
            ProviderName::Openai => Provider::Model(Box::new(openai::Chat::new(self)?)),
            ProviderName::AnthropicManaged => Provider::Managed(managed::Service::new(self)?),
        })
    }

    /// Where note text would go. `None` if it stays on this machine.
    pub fn destination(&self) -> Option<String> {
        match self.provider {
            ProviderName::Builtin => None,
            ProviderName::Claude => Some("the service that your `claude` is signed in to".into()),
            ProviderName::Anthropic | ProviderName::AnthropicManaged => Some(http::shown(&anthropic::base_url(self))),
            ProviderName::Openai => Some(http::shown(&openai::base_url(self))),
        }
    }

    pub fn author(&self) -> String {
        self.model.clone().unwrap_or_else(|| self.provider.to_string())
    }
}

pub struct Question {
    pub system: String,
    pub user: String,
    pub schema: Value,
}

/// One question in a fresh context, with no tools.
pub trait Model: Sync {
    fn ask(&self, question: &Question, progress: &Progress) -> Result<(Value, Usage)>;
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Usage {
    pub calls: usize,
    pub cached: usize,
    pub input_tokens: usize,
    pub output_tokens: usize,
}

impl Usage {
    fn of_call(input: &Value, output: &Value) -> Self {
        let tokens = |count: &Value| count.as_u64().and_then(|count| u32::try_from(count).ok()).unwrap_or(0) as usize;
        Self { calls: 1, cached: 0, input_tokens: tokens(input), output_tokens: tokens(output) }
    }

    pub fn add(&mut self, other: Self) {
        self.calls += other.calls;
        self.cached += other.cached;
        self.input_tokens += other.input_tokens;
        self.output_tokens += other.output_tokens;
    }

    pub fn tokens(&self) -> usize {
        self.input_tokens + self.output_tokens
    }
}

impl fmt::Display for Usage {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(
            f,
            "{}, {} tokens in and {} out, {} from the cache",
            count(self.calls, "call"),
            self.input_tokens,
            self.output_tokens,
            self.cached
        )
    }
}

/// How long work says where it is, and learns that it should stop.
#[derive(Clone)]
pub struct Progress {
    cancelled: Arc<AtomicBool>,
    report: Arc<dyn Fn(&str) + Send + Sync>,
}

impl Default for Progress {
    fn default() -> Self {
        Self::new(|_| {})
    }
}

impl Progress {
    pub fn new(report: impl Fn(&str) + Send + Sync + 'static) -> Self {
        Self { cancelled: Arc::default(), report: Arc::new(report) }
    }

    pub fn cancel(&self) {
        self.cancelled.store(true, Ordering::Relaxed);
    }

    pub fn step(&self, what: &str) -> Result<()> {
        (self.report)(what);
        self.pause(Duration::ZERO)
    }

    /// Waits, and refuses as soon as the work is cancelled.
    pub fn pause(&self, length: Duration) -> Result<()> {
        let started = Instant::now();
        while !self.cancelled.load(Ordering::Relaxed) {
            match length.checked_sub(started.elapsed()) {
                Some(left) if !left.is_zero() => std::thread::sleep(left.min(Duration::from_millis(20))),
                _ => return Ok(()),
            }
        }
        refuse!("the dream was cancelled")
    }
}

fn variable(name: &str) -> Option<String> {
    std::env::var(name).ok().map(|value| value.trim().to_owned()).filter(|value| !value.is_empty())
}

/// A server that does not enforce the schema may put the JSON in a code fence.
fn json_in(text: &str) -> Result<Value> {
    let bare = text.trim().trim_start_matches("```json").trim_matches('`');
    serde_json::from_str(bare).with_context(|| format!("its reply is not JSON: “{}”", clip(text, 120)))
}
