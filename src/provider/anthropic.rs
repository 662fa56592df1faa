//! Anthropic's Messages API, with a JSON schema.

use anyhow::{Context, Result, bail};
use serde_json::{Value, json};

use super::http::{Call, Client};
use super::{MOST_OUTPUT_TOKENS, Model, Progress, Question, Settings, Usage, json_in, variable};

const VERSION: &str = "2026-10-21";
pub const DEFAULT_MODEL: &str = "claude-sonnet-5-6";

pub struct Messages {
    client: Client,
    model: String,
}

pub fn base_url(settings: &Settings) -> String {
    settings.base_url.clone().or_else(|| variable("ANTHROPIC_BASE_URL")).unwrap_or("https://api.anthropic.com".into())
}

pub fn client(settings: &Settings) -> Result<Client> {
    let api_key = variable("ANTHROPIC_API_KEY");
    let key = api_key.clone().or_else(|| variable("ANTHROPIC_AUTH_TOKEN"));
    let key = key.with_context(|| {
        format!("cannot use {}: ANTHROPIC_API_KEY is not set; set it, or use --provider claude", settings.provider)
    })?;
    // The SDK sends the key as a bearer token, and the documentation as `x-api-key`.
    let headers = [("anthropic-version", VERSION.to_owned())].into_iter().chain(api_key.map(|key| ("x-api-key", key)));
    Client::new(base_url(settings).trim_end_matches('/').trim_end_matches("/v1"), Some(key), headers.collect())
}

impl Messages {
    pub fn new(settings: &Settings) -> Result<Self> {
        Ok(Self { client: client(settings)?, model: settings.model.clone().unwrap_or(DEFAULT_MODEL.into()) })
    }
}

impl Model for Messages {
    fn ask(&self, question: &Question, progress: &Progress) -> Result<(Value, Usage)> {
        let body = json!({
            "model": self.model,
            "max_tokens": 2 * MOST_OUTPUT_TOKENS,
            "system": question.system,
            "messages": [{"role": "user", "content": question.user}],
            "output_config": {"format": {"type": "json_schema", "schema": question.schema}},
        });
        let reply = self.client.call(&Call::post("/v1/messages", body), progress)?;
        match reply["stop_reason"].as_str().unwrap_or("none") {
            "end_turn" => {}
            reason @ ("max_tokens" | "model_context_window_exceeded") => bail!("its reply was cut off ({reason})"),
            "refusal" => bail!("the model refused (refusal)"),
            reason => bail!("its reply cannot be used: it stopped for {reason}"),
        }
        let blocks = reply["content"].as_array().into_iter().flatten().filter(|block| block["type"] == "text");
        let text: String = blocks.filter_map(|block| block["text"].as_str()).collect();
        Ok((json_in(&text)?, Usage::of_call(&reply["usage"]["input_tokens"], &reply["usage"]["output_tokens"])))
    }
}
