//! Reading the binary's JSON. A value of the wrong type, a missing key included, fails the test.

use serde_json::Value;

#[track_caller]
pub fn text(value: &Value) -> &str {
    let Some(text) = value.as_str() else { panic!("{value} is no string") };
    text
}

#[track_caller]
pub fn list(value: &Value) -> &[Value] {
    let Some(items) = value.as_array() else { panic!("{value} is no list") };
    items
}

pub fn actions(proposals: &[Value]) -> Vec<&str> {
    proposals.iter().map(|proposal| text(&proposal["action"])).collect()
}

/// Whether a waiting proposal cannot be accepted until the reviewer picks a side.
pub fn needs_choice(proposal: &Value) -> bool {
    proposal["needs_choice"].as_bool().unwrap()
}
