//! Chat completions, on OpenAI's service or any server that speaks like it.
//!
//! An answer is used only if the model finished it. Only OpenAI's own service needs a key and a model's name.

use std::time::Duration;

use anyhow::{Result, bail};
use serde_json::{Value, json};

use super::http::{Call, Client};
use super::model::{MAX_OUTPUT_TOKENS, Model, Question, Usage, parse_answer};
use super::progress::Progress;
use super::settings::{Settings, env_variable};

const OPENAI_URL: &str = "https://api.openai.com/v1";
/// If the server asks for a longer wait before another try, the user is told instead of being kept waiting.
const LONGEST_WAIT: Duration = Duration::from_secs(120);

pub fn base_url(settings: &Settings) -> String {
    settings.base_url.clone().or_else(|| env_variable("OPENAI_BASE_URL")).unwrap_or(OPENAI_URL.into())
}

pub struct Chat {
    client: Client,
    model: String,
    /// The name of the output limit in a request. OpenAI has replaced `max_tokens`; local servers may know only that.
    limit_key: &'static str,
}

impl Chat {
    pub fn new(settings: &Settings) -> Result<Self> {
        let base_url = base_url(settings);
        let key = env_variable("OPENAI_API_KEY");
        let is_openai = base_url.starts_with(OPENAI_URL);
        if is_openai && key.is_none() {
            bail!("cannot use openai: OPENAI_API_KEY is not set; set it, or name a local server with --base-url");
        }
        let model = match &settings.model {
            Some(model) => model.clone(),
            None if is_openai => bail!("cannot use openai: name a model with --model"),
            // A llama.cpp server has one model and ignores the name.
            None => "default".to_owned(),
        };
        let mut client = Client::new(&base_url, key, Vec::new())?;
        client.longest_wait = LONGEST_WAIT;
        let limit_key = if is_openai { "max_completion_tokens" } else { "max_tokens" };
        Ok(Self { client, model, limit_key })
    }
}

impl Model for Chat {
    fn ask(&self, question: &Question, progress: &Progress) -> Result<(Value, Usage)> {
        let body = json!({
            "model": self.model,
            self.limit_key: MAX_OUTPUT_TOKENS,
            "messages": [
                {"role": "system", "content": question.system},
                {"role": "user", "content": question.user},
            ],
            "response_format": {
                "type": "json_schema",
                "json_schema": {"name": "reply", "schema": question.schema, "strict": true},
            },
        });
        let reply = self.client.call(&Call::post("/chat/completions", body), progress)?;
        let choice = &reply["choices"][0];
        ensure_finished(choice)?;
        let answer = parse_answer(choice["message"]["content"].as_str().unwrap_or_default())?;
        let usage = Usage::of_call(&reply["usage"]["prompt_tokens"], &reply["usage"]["completion_tokens"]);
        Ok((answer, usage))
    }
}

fn ensure_finished(choice: &Value) -> Result<()> {
    let refusal = choice["message"]["refusal"].as_str().unwrap_or_default();
    if !refusal.is_empty() {
        bail!("the model refused: {refusal}");
    }
    match choice["finish_reason"].as_str().unwrap_or("none") {
        "stop" => Ok(()),
        "length" => bail!("its reply was cut off (length); a local server may need a larger context"),
        reason => bail!("its reply cannot be used: it stopped for {reason}"),
    }
}
