//! What is said about a change that someone else made.

use jiff::Timestamp;

use super::facet::{Facet, Tone, Topic};
use super::losses;
use crate::analysis::loss::Loss;
use crate::dream::{Finding, Severity};
use crate::interop::transcripts::Session;
use crate::note::date::ago;

/// How much of a session's id is shown.
const SHORT_ID_LENGTH: usize = 8;

pub fn of_change(session: Option<&Session>, loss: &Loss, findings: &[Finding], now: Timestamp) -> Vec<Facet> {
    let mut facets = Vec::new();
    if let Some(Session { id, at, prompt }) = session {
        let when = at.map(|at| format!(", {} ({})", ago(at, now), at.strftime("%F %R UTC"))).unwrap_or_default();
        let id: String = id.chars().take(SHORT_ID_LENGTH).collect();
        facets.push(Topic::Other("By").says(Tone::Plain, format!("Claude Code, in session {id}{when}")));
        facets.extend(prompt.iter().map(|prompt| Topic::Other("You said").says(Tone::Plain, format!("“{prompt}”"))));
    }
    facets.extend(findings.iter().map(|finding| Topic::Other("Findings").says(tone_of(finding), finding.to_string())));
    facets.extend(losses::of_change(loss));
    facets
}

pub fn tone_of(finding: &Finding) -> Tone {
    match finding.severity {
        Severity::Error => Tone::Bad,
        Severity::Warning => Tone::Caution,
        Severity::Note => Tone::Plain,
    }
}
