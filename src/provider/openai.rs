//! Chat completions, on OpenAI's service or any server that speaks like it.

use std::time::Duration;

use anyhow::{Context, Result, bail};
use serde_json::{Value, json};

use super::http::{Call, Client};
use super::{MOST_OUTPUT_TOKENS, Model, Progress, Question, Settings, Usage, json_in, variable};

const OPENAI: &str = "https://api.openai.com/v1";

pub struct Chat {
    client: Client,
    model: String,
    /// OpenAI has replaced `max_tokens`; local servers may know only that.
    limit_key: &'static str,
}

pub fn base_url(settings: &Settings) -> String {
    settings.base_url.clone().or_else(|| variable("OPENAI_BASE_URL")).unwrap_or(OPENAI.into())
}

impl Chat {
    pub fn new(settings: &Settings) -> Result<Self> {
        let (base, key) = (base_url(settings), variable("OPENAI_API_KEY"));
        let is_openai = base.starts_with(OPENAI);
        if is_openai && key.is_none() {
            bail!("cannot use openai: OPENAI_API_KEY is not set; set it, or name a local server with --base-url");
        }
        // A llama.cpp server has one model and ignores the name.
        let model = settings
            .model
            .clone()
            .or((!is_openai).then(|| "default".into()))
            .context("cannot use openai: name a model with --model")?;
        let mut client = Client::new(&base, key, Vec::new())?;
        client.longest_wait = Duration::from_secs(120);
        Ok(Self { client, model, limit_key: if is_openai { "max_completion_tokens" } else { "max_tokens" } })
    }
}

impl Model for Chat {
    fn ask(&self, question: &Question, progress: &Progress) -> Result<(Value, Usage)> {
        let body = json!({
            "model": self.model,
            self.limit_key: MOST_OUTPUT_TOKENS,
            "messages": [{"role": "system", "content": question.system}, {"role": "user", "content": question.user}],
            "response_format": {"type": "json_schema", "json_schema": {"name": "reply", "schema": question.schema, "strict": true}},
        });
        let reply = self.client.call(&Call::post("/chat/completions", body), progress)?;
        let choice = &reply["choices"][0];
        if let Some(refusal) = choice["message"]["refusal"].as_str().filter(|refusal| !refusal.is_empty()) {
            bail!("the model refused: {refusal}");
        }
        match choice["finish_reason"].as_str().unwrap_or("none") {
            "stop" => {}
            "length" => bail!("its reply was cut off (length); a local server may need a larger context"),
            reason => bail!("its reply cannot be used: it stopped for {reason}"),
        }
        let json = json_in(choice["message"]["content"].as_str().unwrap_or_default())?;
        Ok((json, Usage::of_call(&reply["usage"]["prompt_tokens"], &reply["usage"]["completion_tokens"])))
    }
}
