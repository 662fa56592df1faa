//! Chat completions, on OpenAI's service or any server that speaks like it.
//!
//! An answer is used only if the model read the whole prompt and finished. Only OpenAI's own service needs a key.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use anyhow::{Result, bail};
use serde_json::{Value, json};
use ureq::http::Uri;

use super::http::{Call, Client, HttpError};
use super::model::{MAX_OUTPUT_TOKENS, MAX_TOKENS_WITH_THINKING, Model, Question, Usage, parse_answer, token_count};
use super::progress::Progress;
use super::settings::{Settings, env_variable};
use super::truncation::{self, RECOUNT_OUTPUT_TOKENS};
use super::{address, served};

pub const KEY_VARIABLE: &str = "OPENAI_API_KEY";
const OPENAI_URL: &str = "https://api.openai.com/v1";
/// The regional hosts, such as `eu.api.openai.com`, are under this one.
const OPENAI_DOMAIN: &str = "api.openai.com";
/// The names of the output limit. OpenAI has replaced the old one, but local servers may know no other.
const OLD_LIMIT: &str = "max_tokens";
const NEW_LIMIT: &str = "max_completion_tokens";
/// Where servers report the prompt's tokens that they had cached. Some leave those out of `prompt_tokens`.
const CACHED_TOKENS: [&str; 5] = [
    "/usage/prompt_tokens_details/cached_tokens",
    "/usage/prompt_cache_hit_tokens",
    "/usage/cache_creation_input_tokens",
    "/usage/cache_read_input_tokens",
    "/timings/cache_n",
];
/// If the server asks for a longer wait before another try, the user is told instead of being kept waiting.
const LONGEST_WAIT: Duration = Duration::from_secs(120);

pub fn base_url(settings: &Settings) -> String {
    settings.base_url.clone().or_else(|| env_variable("OPENAI_BASE_URL")).unwrap_or(OPENAI_URL.into())
}

pub struct Chat {
    client: Client,
    /// Empty while the user has named no model, and the server has not asked for one.
    model: OnceLock<String>,
    uses_new_limit: AtomicBool,
}

/// How much a request lets the model write.
#[derive(Clone, Copy)]
enum Room {
    ForAnAnswer,
    ForARecount,
}

impl Chat {
    pub fn new(settings: &Settings) -> Result<Self> {
        let base_url = base_url(settings);
        let key = env_variable(KEY_VARIABLE);
        let is_openai = is_openai(&address::parse_base_url(&base_url)?);
        if is_openai && key.is_none() {
            bail!("cannot use openai: {KEY_VARIABLE} is not set; set it, or name a local server with --base-url");
        }
        let model = match &settings.model {
            Some(model) => OnceLock::from(model.clone()),
            None if is_openai => bail!("cannot use openai: name a model with --model"),
            None => OnceLock::new(),
        };
        let mut client = Client::new(&base_url, key, Vec::new())?;
        client.longest_wait = LONGEST_WAIT;
        Ok(Self { client, model, uses_new_limit: AtomicBool::new(is_openai) })
    }

    /// Asks again if the server refuses a guess of ours. Each guess is corrected only once, so the loop ends.
    fn send(&self, question: &Question, room: Room, progress: &Progress) -> Result<Value> {
        loop {
            let failure = match self.client.call(&Call::post("/chat/completions", self.body(question, room)), progress)
            {
                Ok(reply) => return Ok(reply),
                Err(failure) => failure,
            };
            let Some(refusal) = failure.downcast_ref::<HttpError>() else { return Err(failure) };
            if !self.uses_new_limit.load(Ordering::Relaxed) && asks_for_new_limit(refusal) {
                self.uses_new_limit.store(true, Ordering::Relaxed);
            } else if self.model.get().is_none() && served::refuses_placeholder(refusal) {
                let only_model = served::only_model(&self.client, refusal, progress)?;
                self.model.get_or_init(|| only_model);
            } else {
                return Err(failure);
            }
        }
    }

    fn body(&self, question: &Question, room: Room) -> Value {
        let uses_new_limit = self.uses_new_limit.load(Ordering::Relaxed);
        let limit_name = if uses_new_limit { NEW_LIMIT } else { OLD_LIMIT };
        let limit = match room {
            Room::ForAnAnswer if uses_new_limit => MAX_TOKENS_WITH_THINKING,
            Room::ForAnAnswer => MAX_OUTPUT_TOKENS,
            Room::ForARecount => RECOUNT_OUTPUT_TOKENS,
        };
        json!({
            "model": self.model.get().map_or(served::PLACEHOLDER, String::as_str),
            limit_name: limit,
            "messages": [
                {"role": "system", "content": question.system},
                {"role": "user", "content": question.user},
            ],
            "response_format": {
                "type": "json_schema",
                "json_schema": {"name": "reply", "schema": question.schema, "strict": true},
            },
        })
    }
}

impl Model for Chat {
    fn ask(&self, question: &Question, progress: &Progress) -> Result<(Value, Usage)> {
        let reply = self.send(question, Room::ForAnAnswer, progress)?;
        let mut usage = usage_of(&reply);
        // A cut prompt often spoils the answer too, so it is looked for first.
        truncation::ensure_enough_read(question, most_tokens_read(&reply))?;
        usage.add(truncation::ensure_window_not_full(question, usage.input_tokens, |longer| {
            Ok(usage_of(&self.send(longer, Room::ForARecount, progress)?))
        })?);
        let choice = &reply["choices"][0];
        ensure_finished(choice)?;
        let answer = parse_answer(choice["message"]["content"].as_str().unwrap_or_default())?;
        Ok((answer, usage))
    }
}

fn is_openai(server: &Uri) -> bool {
    address::is_in_domain(&address::host_of(server), OPENAI_DOMAIN)
}

/// A reasoning model behind a gateway refuses the old limit, and names the new one.
fn asks_for_new_limit(refusal: &HttpError) -> bool {
    refusal.status == 400 && refusal.message.contains(NEW_LIMIT) && refusal.message.contains("support")
}

fn usage_of(reply: &Value) -> Usage {
    Usage::of_call(&reply["usage"]["prompt_tokens"], &reply["usage"]["completion_tokens"])
}

/// Cached tokens may be counted twice here, which is better than a false alarm. 0 if the server gives no count.
fn most_tokens_read(reply: &Value) -> usize {
    let reported = usage_of(reply).input_tokens;
    if reported == 0 {
        return 0;
    }
    let cached: usize = CACHED_TOKENS.iter().filter_map(|place| reply.pointer(place)).map(token_count).sum();
    reported + cached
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn regional_hosts_are_openai_and_look_alikes_are_not() {
        let cases = [
            (OPENAI_URL, true),
            ("https://eu.api.openai.com/v1", true),
            ("https://US.api.openai.com:443/v1/", true),
            ("https://api.openai.com.test/v1", false),
            ("https://gateway.test/api.openai.com/v1", false),
        ];
        for (url, expected) in cases {
            assert_eq!(is_openai(&url.parse().unwrap()), expected, "{url}");
        }
    }
}
