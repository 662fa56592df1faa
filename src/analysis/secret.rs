//! Tokens and keys: finding them, and hiding them wherever text is shown or stored.

use std::borrow::Cow;
use std::sync::LazyLock;

use itertools::Itertools;
use regex::Regex;
use serde_json::Value;

use crate::note::short_id;
use crate::note::text::{self, Span};

const REDACTED: &str = "[REDACTED]";
const MASK: &str = "••••••••";

/// Each pattern has one group: the value. A loose shape must also look random.
const SHAPES: [(&str, &str, bool); 16] = [
    (
        "private key",
        r"-----BEGIN [A-Z ]*PRIVATE KEY-----\s*((?:[A-Za-z0-9+/=]{16,}(?:\s|\\n)*)+[A-Za-z0-9+/=]*)",
        false,
    ),
    ("AWS access key", r"\b((?:AKIA|ASIA)[0-9A-Z]{16})\b", false),
    ("GitHub token", r"\b(gh[pousr]_[A-Za-z0-9]{20,}|github_pat_\w{22,})", false),
    ("GitLab token", r"\b(glpat-[\w-]{20,})", false),
    ("Anthropic key", r"\b(sk-ant-[\w-]{20,})", false),
    ("OpenAI key", r"\b(sk-(?:proj|svcacct|admin)-[\w-]{20,}|sk-[A-Za-z0-9]{32,})", false),
    ("Slack token", r"\b(xox[abeprs]-[0-9][\w-]{12,})", false),
    ("Slack webhook", r"hooks\.slack\.com/services/([A-Za-z0-9/]{24,})", false),
    ("Stripe key", r"\b([sr]k_(?:live|test)_[A-Za-z0-9]{16,}|whsec_[A-Za-z0-9]{24,})", false),
    ("Google key", r"\b(AIza[\w-]{35})", false),
    ("package registry token", r"\b(npm_[A-Za-z0-9]{36}|pypi-AgE[\w-]{40,}|hf_[A-Za-z0-9]{34,})", false),
    ("SendGrid key", r"\b(SG\.[\w-]{20,}\.[\w-]{30,})", false),
    ("JSON web token", r"\b(eyJ[\w-]{10,}\.eyJ[\w-]{10,}\.[\w-]{10,})", false),
    ("password in a URL", r"://[\w.%+-]+:([\w.%+!*~^=-]{8,})@", true),
    ("bearer token", r"Bearer ([\w.~+/-]{24,}=*)", true),
    (
        "credential",
        r#"(?i:api[_ -]?key|secret(?:_access)?(?:_key)?|token|passw(?:or)?d)["'`*]* ?[:=] ?[ "'`*]*([\w+/!@#%^&=-]{12,})"#,
        true,
    ),
];

static ANY: LazyLock<Regex> =
    LazyLock::new(|| text::pattern(&format!("(?-u){}", SHAPES.iter().map(|shape| shape.1).join("|"))));

#[derive(Debug)]
pub struct Secret {
    pub kind: &'static str,
    pub span: Span,
}

impl Secret {
    pub fn fingerprint(&self, text: &str) -> String {
        // Short enough to say nothing useful about a weak password.
        short_id([&text[self.span.clone()]])[..4].to_owned()
    }
}

pub fn find(text: &str) -> Vec<Secret> {
    let secrets = ANY.find_iter(text).filter_map(|found| {
        let groups = ANY.captures_at(text, found.start())?;
        let (value, (kind, _, loose)) =
            groups.iter().skip(1).zip(SHAPES).find_map(|(group, shape)| Some((group?, shape)))?;
        let (start, value) = (value.start(), value.as_str().trim_end());
        let known = loose.then(|| find(value).into_iter().next()).flatten();
        let is_real = known.is_some() || (!value.to_lowercase().contains("xxxxxx") && (!loose || looks_random(value)));
        is_real.then(|| Secret { kind: known.map_or(kind, |known| known.kind), span: start..start + value.len() })
    });
    secrets.collect()
}

/// Names and paths change between letters and digits rarely; generated values do so often.
fn looks_random(value: &str) -> bool {
    let lower = value.to_lowercase();
    let is_example =
        ["example", "your", "changeme", "placeholder", "dummy", "password"].iter().any(|word| lower.contains(word));
    let switches = value.bytes().tuple_windows().filter(|(a, b)| a.is_ascii_digit() != b.is_ascii_digit()).count();
    !is_example && switches >= 3
}

/// `text` with the chosen secrets taken out for good.
pub fn redact(text: &str, chosen: impl Fn(&Secret) -> bool) -> Cow<'_, str> {
    replace(text, find(text).into_iter().filter(chosen), |_| REDACTED.into())
}

/// `text` as it may be shown. Lines stay where they are.
pub fn mask(text: &str) -> Cow<'_, str> {
    replace(text, find(text).into_iter(), |value| value.split('\n').map(|_| MASK).join("\n"))
}

/// A part of `text` as it may be shown, even if it holds only a part of a secret.
pub fn mask_part(text: &str, secrets: &[Secret], part: &Span) -> String {
    let inside = secrets.iter().filter(|secret| text::overlap(&secret.span, part));
    let clamp = |at: usize| at.clamp(part.start, part.end) - part.start;
    text::splice(
        &text[part.clone()],
        inside.map(|secret| (clamp(secret.span.start)..clamp(secret.span.end), MASK.into())).collect(),
    )
}

/// Masks every string in `value`, and says whether there was anything to mask.
pub fn mask_json(value: &mut Value) -> bool {
    match value {
        Value::String(text) => match mask(text) {
            Cow::Owned(masked) => {
                *text = masked;
                true
            }
            Cow::Borrowed(_) => false,
        },
        Value::Array(items) => items.iter_mut().fold(false, |any, item| mask_json(item) | any),
        Value::Object(keys) => keys.values_mut().fold(false, |any, item| mask_json(item) | any),
        _ => false,
    }
}

fn replace(text: &str, secrets: impl Iterator<Item = Secret>, new: impl Fn(&str) -> String) -> Cow<'_, str> {
    let replacements: Vec<_> = secrets.map(|secret| (secret.span.clone(), new(&text[secret.span]))).collect();
    if replacements.is_empty() { text.into() } else { text::splice(text, replacements).into() }
}
