//! Anthropic's Messages API, with a JSON schema for the answer.
//!
//! An answer is used only if the model finished it. The Dreams API takes its client from here too.

use anyhow::{Result, bail};
use serde_json::{Value, json};

use super::http::{Call, Client};
use super::model::{MAX_OUTPUT_TOKENS, Model, Question, Usage, parse_answer};
use super::progress::Progress;
use super::settings::{Settings, env_variable};

const API_VERSION: &str = "2026-10-21";
const DEFAULT_BASE_URL: &str = "https://api.anthropic.com";
const DEFAULT_MODEL: &str = "claude-sonnet-5-6";
/// A reply may hold the model's thinking as well as its answer, so it gets room for both.
const MAX_TOKENS_WITH_THINKING: usize = 2 * MAX_OUTPUT_TOKENS;

pub fn base_url(settings: &Settings) -> String {
    settings.base_url.clone().or_else(|| env_variable("ANTHROPIC_BASE_URL")).unwrap_or(DEFAULT_BASE_URL.into())
}

pub fn model_name(settings: &Settings) -> String {
    settings.model.clone().unwrap_or(DEFAULT_MODEL.into())
}

/// A client for paths that start with `/v1`, whether or not the user's base URL ends in that.
pub fn client(settings: &Settings) -> Result<Client> {
    let api_key = env_variable("ANTHROPIC_API_KEY");
    let Some(bearer_token) = api_key.clone().or_else(|| env_variable("ANTHROPIC_AUTH_TOKEN")) else {
        bail!("cannot use {}: ANTHROPIC_API_KEY is not set; set it, or use --provider claude", settings.provider);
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
}

impl Model for Messages {
    fn ask(&self, question: &Question, progress: &Progress) -> Result<(Value, Usage)> {
        let body = json!({
            "model": self.model,
            "max_tokens": MAX_TOKENS_WITH_THINKING,
            "system": question.system,
            "messages": [{"role": "user", "content": question.user}],
            "output_config": {"format": {"type": "json_schema", "schema": question.schema}},
        });
        let reply = self.client.call(&Call::post("/v1/messages", body), progress)?;
        ensure_finished(&reply)?;
        let answer = parse_answer(&text_of(&reply))?;
        let usage = Usage::of_call(&reply["usage"]["input_tokens"], &reply["usage"]["output_tokens"]);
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
