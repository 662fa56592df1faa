//! Hiding tokens and keys wherever text is shown or stored.
//!
//! To mask a secret is to hide it in a copy of the text. To redact it is to take it out of the note for good. Neither
//! leaves any part of its value, or tells its length.

mod commands;
mod detect;
mod found;
mod labels;
mod looks;
mod shapes;
#[cfg(test)]
mod tests;
mod traces;
mod urls;
mod value;

use std::borrow::Cow;

use itertools::Itertools;
use serde_json::Value;

use crate::note::text::{self, Span};
pub use detect::find;
pub use found::{Certainty, MASK, Secret};
pub use looks::Look;
pub use traces::Traces;

pub const REDACTED: &str = "[REDACTED]";

/// `text` with the `chosen` secrets taken out for good.
pub fn redact(text: &str, chosen: impl Fn(&Secret) -> bool) -> Cow<'_, str> {
    let secrets = find(text).into_iter().filter(chosen);
    replaced(text, secrets.map(|secret| (secret.span, REDACTED.to_owned())).collect())
}

/// `text` as it may be shown. Lines stay where they are.
pub fn mask(text: &str) -> Cow<'_, str> {
    let mut replacements = Vec::new();
    for secret in find(text) {
        let mask_on_each_line = text[secret.span.clone()].split('\n').map(|_| MASK).join("\n");
        replacements.push((secret.span, mask_on_each_line));
    }
    replaced(text, replacements)
}

/// A `part` of `text` as it may be shown, even if it cuts through one of the `secrets` of the whole text.
pub fn mask_part(text: &str, secrets: &[Secret], part: &Span) -> String {
    let mut replacements = Vec::new();
    for secret in secrets.iter().filter(|secret| text::overlap(&secret.span, part)) {
        let start = secret.span.start.clamp(part.start, part.end) - part.start;
        let end = secret.span.end.clamp(part.start, part.end) - part.start;
        replacements.push((start..end, MASK.to_owned()));
    }
    text::splice(&text[part.clone()], replacements)
}

/// Masks every string in `value`, and says whether there was anything to mask.
pub fn mask_json(value: &mut Value) -> bool {
    match value {
        Value::String(text) => {
            let Cow::Owned(masked) = mask(text) else { return false };
            *text = masked;
            true
        }
        Value::Array(items) => mask_each(items.iter_mut()),
        Value::Object(object) => mask_each(object.values_mut()),
        _ => false,
    }
}

fn mask_each<'a>(values: impl Iterator<Item = &'a mut Value>) -> bool {
    let mut has_masked = false;
    for value in values {
        has_masked |= mask_json(value);
    }
    has_masked
}

/// The text stays borrowed if there is nothing to replace, which is how callers tell.
fn replaced(text: &str, replacements: Vec<(Span, String)>) -> Cow<'_, str> {
    if replacements.is_empty() { Cow::Borrowed(text) } else { Cow::Owned(text::splice(text, replacements)) }
}
