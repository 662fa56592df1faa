//! Finding tokens and keys in text, by their shapes.
//!
//! A [`Secret`] says where a value stands and never holds it, so it is safe to print.

use std::sync::LazyLock;

use itertools::Itertools;
use regex::Regex;

use crate::note::short_id;
use crate::note::text::{self, Span};
use crate::words::placeholders::{CROSSED_OUT, EXAMPLE_SECRET};

/// A fingerprint is short enough to say nothing useful about a weak password.
const FINGERPRINT_LENGTH: usize = 4;
/// Names and paths change between digits and other characters rarely. A generated value does so at least this often.
const FEWEST_RANDOM_SWITCHES: usize = 3;

/// What one kind of secret looks like.
struct Shape {
    kind: &'static str,
    /// It has exactly one group, which is the value.
    pattern: &'static str,
    /// Whether harmless text fits the pattern too, so that the value must also look random.
    is_loose: bool,
}

impl Shape {
    const fn distinctive(kind: &'static str, pattern: &'static str) -> Self {
        Self { kind, pattern, is_loose: false }
    }

    const fn loose(kind: &'static str, pattern: &'static str) -> Self {
        Self { kind, pattern, is_loose: true }
    }
}

static SHAPES: [Shape; 16] = [
    Shape::distinctive(
        "private key",
        r"-----BEGIN [A-Z ]*PRIVATE KEY-----\s*((?:[A-Za-z0-9+/=]{16,}(?:\s|\\n)*)+[A-Za-z0-9+/=]*)",
    ),
    Shape::distinctive("AWS access key", r"\b((?:AKIA|ASIA)[0-9A-Z]{16})\b"),
    Shape::distinctive("GitHub token", r"\b(gh[pousr]_[A-Za-z0-9]{20,}|github_pat_\w{22,})"),
    Shape::distinctive("GitLab token", r"\b(glpat-[\w-]{20,})"),
    Shape::distinctive("Anthropic key", r"\b(sk-ant-[\w-]{20,})"),
    Shape::distinctive("OpenAI key", r"\b(sk-(?:proj|svcacct|admin)-[\w-]{20,}|sk-[A-Za-z0-9]{32,})"),
    Shape::distinctive("Slack token", r"\b(xox[abeprs]-[0-9][\w-]{12,})"),
    Shape::distinctive("Slack webhook", r"hooks\.slack\.com/services/([A-Za-z0-9/]{24,})"),
    Shape::distinctive("Stripe key", r"\b([sr]k_(?:live|test)_[A-Za-z0-9]{16,}|whsec_[A-Za-z0-9]{24,})"),
    Shape::distinctive("Google key", r"\b(AIza[\w-]{35})"),
    Shape::distinctive("package registry token", r"\b(npm_[A-Za-z0-9]{36}|pypi-AgE[\w-]{40,}|hf_[A-Za-z0-9]{34,})"),
    Shape::distinctive("SendGrid key", r"\b(SG\.[\w-]{20,}\.[\w-]{30,})"),
    Shape::distinctive("JSON web token", r"\b(eyJ[\w-]{10,}\.eyJ[\w-]{10,}\.[\w-]{10,})"),
    Shape::loose("password in a URL", r"://[\w.%+-]+:([\w.%+!*~^=-]{8,})@"),
    Shape::loose("bearer token", r"Bearer ([\w.~+/-]{24,}=*)"),
    Shape::loose(
        "credential",
        concat!(
            r"(?i:api[_ -]?key|secret(?:_access)?(?:_key)?|token|passw(?:or)?d)",
            r#"["'`*]* ?[:=] ?[ "'`*]*([\w+/!@#%^&=-]{12,})"#,
        ),
    ),
];

/// All the shapes as one pattern, so that a text is read once. Its groups are in the order of [`SHAPES`].
static ANY_SHAPE: LazyLock<Regex> = LazyLock::new(|| {
    let alternatives = SHAPES.iter().map(|shape| shape.pattern).join("|");
    text::pattern(&format!("(?-u){alternatives}"))
});

#[derive(Debug)]
pub struct Secret {
    /// What it is, such as "GitHub token".
    pub kind: &'static str,
    /// Where its value stands.
    pub span: Span,
}

impl Secret {
    /// A name for the value that does not give it away. `text` is the text in which it was found.
    pub fn fingerprint(&self, text: &str) -> String {
        short_id([&text[self.span.clone()]])[..FINGERPRINT_LENGTH].to_owned()
    }
}

/// The secrets in `text`, in order.
pub fn find(text: &str) -> Vec<Secret> {
    // Searching is much faster without the groups, so they are only read where there is a match.
    ANY_SHAPE.find_iter(text).filter_map(|found| secret_at(text, found.start())).collect()
}

/// The secret in the match that starts at `offset`, unless its value is harmless.
fn secret_at(text: &str, offset: usize) -> Option<Secret> {
    let groups = ANY_SHAPE.captures_at(text, offset)?;
    for (shape, group) in SHAPES.iter().zip(groups.iter().skip(1)) {
        if let Some(group) = group {
            let value = group.as_str().trim_end();
            let kind = kind_of(value, shape)?;
            return Some(Secret { kind, span: group.start()..group.start() + value.len() });
        }
    }
    None
}

/// The kind of secret that `value` is, given that it fits `shape`. `None` if it is harmless.
fn kind_of(value: &str, shape: &Shape) -> Option<&'static str> {
    // In `token: ghp_…` the loose shape matches first, but the value tells its own kind.
    if shape.is_loose
        && let Some(inner) = find(value).first()
    {
        return Some(inner.kind);
    }
    let lower_case = value.to_lowercase();
    if lower_case.contains(CROSSED_OUT) {
        return None;
    }
    if shape.is_loose && (is_example(&lower_case) || !looks_random(value)) {
        return None;
    }
    Some(shape.kind)
}

fn is_example(lower_case: &str) -> bool {
    EXAMPLE_SECRET.iter().any(|word| lower_case.contains(word))
}

fn looks_random(value: &str) -> bool {
    let switches = value.bytes().tuple_windows().filter(|(a, b)| a.is_ascii_digit() != b.is_ascii_digit()).count();
    switches >= FEWEST_RANDOM_SWITCHES
}
