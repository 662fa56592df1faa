//! Anthropic's Messages API, with a JSON schema for the answer.
//!
//! An answer is used only if the model finished it. The Dreams API takes its client from here too.

use anyhow::{Result, bail};
use serde_json::{Value, json};

use super::http::{Call, Client};
use super::model::{MAX_TOKENS_WITH_THINKING, Model, Question, Usage, parse_answer};
use super::progress::Progress;
use super::settings::{Settings, env_variable};
use super::truncation::{self, RECOUNT_OUTPUT_TOKENS};

pub const KEY_VARIABLE: &str = "ANTHROPIC_API_KEY";
pub const TOKEN_VARIABLE: &str = "ANTHROPIC_AUTH_TOKEN";
const API_VERSION: &str = "2026-10-21";
const DEFAULT_BASE_URL: &str = "https://api.anthropic.com";
const DEFAULT_MODEL: &str = "claude-sonnet-5-6";

pub fn base_url(settings: &Settings) -> String {
    settings.base_url.clone().or_else(|| env_variable("ANTHROPIC_BASE_URL")).unwrap_or(DEFAULT_BASE_URL.into())
}

pub fn model_name(settings: &Settings) -> String {
    settings.model.clone().unwrap_or(DEFAULT_MODEL.into())
}

/// A client for paths that start with `/v1`, whether or not the user's base URL ends in that.
pub fn client(settings: &Settings) -> Result<Client> {
    let api_key = env_variable(KEY_VARIABLE);
    let Some(bearer_token) = api_key.clone().or_else(|| env_variable(TOKEN_VARIABLE)) else {
        bail!("cannot use {}: {KEY_VARIABLE} is not set; set it, or use --provider claude", settings.provider);
    };
    let mut headers = vec![("anthropic-version", API_VERSION.to_owned())];
    // The SDK sends the key as a bearer token, and the documentation as `x-api-key`, so we send both.
    if let Some(api_key) = api_key {
        headers.push(("x-api-key", api_key));
    }
    let base_url = base_url(settings);
    Client::new(base_url.trim_end_matches('/').trim_end_matches("/v1"), Some(bearer_token), headers)
}

pub struct Messages {
    client: Client,
    model: String,
}

impl Messages {
    pub fn new(settings: &Settings) -> Result<Self> {
        Ok(Self { client: client(settings)?, model: model_name(settings) })
    }

    fn send(&self, question: &Question, max_tokens: usize, progress: &Progress) -> Result<Value> {
        let body = json!({
            "model": self.model,
            "max_tokens": max_tokens,
            "system": question.system,
            "messages": [{"role": "user", "content": question.user}],
            "output_config": {"format": {"type": "json_schema", "schema": question.schema}},
        });
        self.client.call(&Call::post("/v1/messages", body), progress)
    }
}

impl Model for Messages {
    fn ask(&self, question: &Question, progress: &Progress) -> Result<(Value, Usage)> {
        let reply = self.send(question, MAX_TOKENS_WITH_THINKING, progress)?;
        let mut usage = Usage::of_anthropic_call(&reply["usage"]);
        // Local servers speak this API too.
        truncation::ensure_enough_read(question, usage.input_tokens)?;
        usage.add(truncation::ensure_window_not_full(question, usage.input_tokens, |longer| {
            Ok(Usage::of_anthropic_call(&self.send(longer, RECOUNT_OUTPUT_TOKENS, progress)?["usage"]))
        })?);
        ensure_finished(&reply)?;
        let answer = parse_answer(&text_of(&reply))?;
        Ok((answer, usage))
    }
}

fn ensure_finished(reply: &Value) -> Result<()> {
    match reply["stop_reason"].as_str().unwrap_or("none") {
        "end_turn" => Ok(()),
        reason @ ("max_tokens" | "model_context_window_exceeded") => bail!("its reply was cut off ({reason})"),
        "refusal" => bail!("the model refused (refusal)"),
        reason => bail!("its reply cannot be used: it stopped for {reason}"),
    }
}

/// The reply's text blocks, joined. Other blocks, such as the model's thinking, are left out.
fn text_of(reply: &Value) -> String {
    let blocks = reply["content"].as_array().into_iter().flatten();
    blocks.filter(|block| block["type"] == "text").filter_map(|block| block["text"].as_str()).collect()
}
