//! What the reducers say about a proposal, as facets.
//!
//! A stance is shown only where something was at stake, and always with its reason. Ticks on every card would teach
//! the reviewer not to read them.

use super::facet::{Detail, Facet, Tone, Topic};
use crate::dream::{Proposal, Stance};
use crate::review::Preview;

/// The stances that came with the proposal, and then our advice.
pub fn facets(proposal: &Proposal, preview: &Preview, detail: Detail) -> Vec<Facet> {
    let mut facets = Vec::new();
    // A lowered proposal's stances judge the action that the gate stopped. The gate's facet says why it did.
    if detail == Detail::Full || proposal.lowered.is_none() {
        facets.extend(at_stake(Topic::Stances, &proposal.stances));
    }
    facets.extend(at_stake(Topic::Advice, &preview.advice));
    facets
}

/// Challenges come first, since a small card shows only the first of a topic.
fn at_stake(topic: Topic, stances: &[Stance]) -> Vec<Facet> {
    let mut shown: Vec<_> = stances.iter().filter(|stance| !stance.nothing_at_stake).collect();
    shown.sort_by_key(|stance| !stance.is_challenge());
    shown.into_iter().map(|stance| facet(topic, stance)).collect()
}

fn facet(topic: Topic, stance: &Stance) -> Facet {
    let (tone, sign) = if stance.is_challenge() { (Tone::Bad, '✗') } else { (Tone::Good, '✓') };
    // Advice is always ours, so its author is not named.
    let author = match &stance.by {
        Some(author) if topic != Topic::Advice => format!(" ({author})"),
        _ => String::new(),
    };
    topic.says(tone, format!("{sign} {}{author}: {}", stance.angle, stance.reason))
}
