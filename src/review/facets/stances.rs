//! What the reducers say about a proposal, as facets.
//!
//! In brief, each stance is only a tick or a cross. A reason is added where the mark alone would mislead or puzzle, and
//! is left out where another facet already gives it.

use super::facet::{Detail, Facet, Tone, Topic};
use crate::dream::{Action, Angle, Proposal, Stance};
use crate::review::Preview;

/// The stances that came with the proposal, and then our advice.
pub fn facets(proposal: &Proposal, preview: &Preview, detail: Detail) -> Vec<Facet> {
    let mut facets = Vec::new();
    match detail {
        Detail::Full => {
            facets.extend(proposal.stances.iter().map(|stance| in_full(Topic::Stances, stance)));
            facets.extend(preview.advice.iter().map(|stance| in_full(Topic::Advice, stance)));
        }
        Detail::Brief => {
            // A lowered proposal's stances judge the action that the gate stopped. The gate's facet says why it did.
            if proposal.lowered.is_none() {
                facets.extend(in_brief(Topic::Stances, &proposal.stances, preview));
            }
            facets.extend(in_brief(Topic::Advice, &preview.advice, preview));
        }
    }
    facets
}

fn in_full(topic: Topic, stance: &Stance) -> Facet {
    let author = author_suffix(topic, stance).unwrap_or_default();
    topic.says(tone(stance), format!("{}{author}: {}", mark(stance), stance.reason))
}

/// A row of marks for each author, and then the reasons that are needed.
fn in_brief(topic: Topic, stances: &[Stance], preview: &Preview) -> Vec<Facet> {
    let mut facets = Vec::new();
    for of_one_author in stances.chunk_by(|a, b| a.by == b.by) {
        facets.push(row_of_marks(topic, of_one_author));
    }
    for stance in stances {
        if needs_reason(topic, stance, preview) {
            let tone = if stance.is_challenge() { Tone::Bad } else { Tone::Plain };
            facets.push(topic.says(tone, format!("{}: {}", stance.angle, stance.reason)));
        }
    }
    facets
}

fn row_of_marks(topic: Topic, of_one_author: &[Stance]) -> Facet {
    let mut parts: Vec<_> = of_one_author.iter().map(|stance| (tone(stance), mark(stance))).collect();
    if let Some(author) = author_suffix(topic, &of_one_author[0]) {
        parts.push((Tone::Plain, author));
    }
    Facet { topic, place: None, parts }
}

fn needs_reason(topic: Topic, stance: &Stance, preview: &Preview) -> bool {
    let is_about_lost_facts = stance.angle == Angle::Preservation && !preview.loss.lost.is_empty();
    if stance.is_challenge() {
        // Our own challenge over lost facts would repeat their list, unless it is to a prune, which means to lose them.
        let is_ours = topic == Topic::Advice || stance.by.is_none();
        let repeats_the_list = is_ours && is_about_lost_facts && preview.action != Action::Prune;
        !repeats_the_list
    } else {
        // A tick beside lost facts looks like a mistake without its reason, unless there is newer advice to go by.
        is_about_lost_facts && preview.advice.is_empty()
    }
}

fn tone(stance: &Stance) -> Tone {
    if stance.is_challenge() { Tone::Bad } else { Tone::Good }
}

/// A tick or a cross, and the angle that was judged.
fn mark(stance: &Stance) -> String {
    let sign = if stance.is_challenge() { '✗' } else { '✓' };
    format!("{sign} {}", stance.angle)
}

/// Advice is always ours, so its author is not named.
fn author_suffix(topic: Topic, stance: &Stance) -> Option<String> {
    if topic == Topic::Advice {
        return None;
    }
    stance.by.as_ref().map(|author| format!(" ({author})"))
}
