//! What every model has in common: it takes a question, answers in JSON, and says what that cost.
//!
//! Each question is asked in a fresh context, and no model is given tools.

use std::fmt;
use std::time::Duration;

use anyhow::{Context, Result};
use serde::Serialize;
use serde_json::Value;

use super::progress::Progress;
use crate::note::text::{clip, count};

/// Bounds the length, and so the cost, of one answer.
pub const MAX_OUTPUT_TOKENS: usize = 8192;
/// The bound for a model whose thinking counts as output, with room for both. Some models refuse a higher one.
pub const MAX_TOKENS_WITH_THINKING: usize = 2 * MAX_OUTPUT_TOKENS;
/// Long enough for a slow local model to finish an answer.
pub const REQUEST_TIMEOUT: Duration = Duration::from_secs(600);
/// How much of a provider's error message we repeat. It may be a whole web page.
pub const MAX_ERROR_LENGTH: usize = 300;
/// How much of a reply that is not JSON we quote, which is enough to recognise it.
const MAX_QUOTED_REPLY_LENGTH: usize = 120;

#[derive(Clone)]
pub struct Question {
    pub system: String,
    pub user: String,
    /// The JSON schema that the answer has to follow.
    pub schema: Value,
}

pub trait Model: Sync {
    /// Gives the answer and what it cost. The caller still has to check the answer against the schema.
    fn ask(&self, question: &Question, progress: &Progress) -> Result<(Value, Usage)>;
}

/// What one question, or many, cost.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Usage {
    pub calls: usize,
    /// The questions that our own cache answered, without a call.
    pub cached: usize,
    pub input_tokens: usize,
    pub output_tokens: usize,
}

impl Usage {
    /// One call, with the token counts that its reply gave.
    pub fn of_call(input_tokens: &Value, output_tokens: &Value) -> Self {
        Self { calls: 1, cached: 0, input_tokens: token_count(input_tokens), output_tokens: token_count(output_tokens) }
    }

    /// One call, from the `usage` of Anthropic's reply. Its `input_tokens` leaves out what the prompt cache handled.
    pub fn of_anthropic_call(usage: &Value) -> Self {
        let mut call = Self::of_call(&usage["input_tokens"], &usage["output_tokens"]);
        call.input_tokens += token_count(&usage["cache_creation_input_tokens"]);
        call.input_tokens += token_count(&usage["cache_read_input_tokens"]);
        call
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
        let Self { calls, cached, input_tokens, output_tokens } = *self;
        let calls = count(calls, "call");
        write!(f, "{calls}, {input_tokens} tokens in and {output_tokens} out, {cached} from the cache")
    }
}

/// A count that is missing, or so large that a sum could overflow, is taken as 0.
pub fn token_count(reported: &Value) -> usize {
    let reported = reported.as_u64().unwrap_or(0);
    u32::try_from(reported).unwrap_or(0) as usize
}

/// Reads a model's answer as JSON. A server that does not enforce the schema may put it in a code fence.
pub fn parse_answer(text: &str) -> Result<Value> {
    let unfenced = text.trim().trim_start_matches("```json").trim_matches('`');
    serde_json::from_str(unfenced)
        .with_context(|| format!("its reply is not JSON: “{}”", clip(text, MAX_QUOTED_REPLY_LENGTH)))
}
