//! Reading the result that Claude Code prints when it ends.

use anyhow::{Context, Result, bail, ensure};
use serde_json::{Deserializer, Value};

use super::program::Printed;
use crate::note::text::clip;
use crate::provider::model::{MAX_ERROR_LENGTH, Usage};

/// The structured answer, and what the run cost as one call.
pub fn answer_in(Printed { stdout, stderr }: &Printed) -> Result<(Value, Usage)> {
    let last = Deserializer::from_str(stdout).into_iter::<Value>().map_while(Result::ok).filter(may_hold_result).last();
    let printed = last.with_context(|| {
        format!("claude printed no result: {}", clip(&format!("{stderr} {stdout}"), MAX_ERROR_LENGTH))
    })?;
    let result = result_event(&printed);
    ensure_success(result)?;
    // The program succeeds even if the model answers in prose.
    let answer = &result["structured_output"];
    ensure!(answer.is_object(), "claude gave no structured output: {}", message_of(result));
    Ok((answer.clone(), Usage::of_anthropic_call(&result["usage"])))
}

/// In a stream, other events come before the result and may come after it.
fn may_hold_result(printed: &Value) -> bool {
    printed["type"].as_str().is_none_or(|event| event == "result")
}

/// The program prints the result alone, or a list of every event if the user has set `verbose`.
fn result_event(printed: &Value) -> &Value {
    let Some(events) = printed.as_array() else { return printed };
    events.iter().rfind(|event| event["type"] == "result").unwrap_or(printed)
}

fn ensure_success(result: &Value) -> Result<()> {
    let kind_of_failure = match result["subtype"].as_str() {
        // An API error keeps the subtype `success`, and only sets `is_error`.
        Some("success") if result["is_error"] == true => "error",
        Some("success") => return Ok(()),
        Some(subtype) => subtype,
        None => "error",
    };
    bail!("claude failed ({kind_of_failure}): {}", message_of(result))
}

/// What the result says in words, or else its list of errors.
fn message_of(result: &Value) -> String {
    match result["result"].as_str() {
        Some(text) => clip(text, MAX_ERROR_LENGTH),
        None => clip(&result["errors"].to_string(), MAX_ERROR_LENGTH),
    }
}
