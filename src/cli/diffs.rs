//! Diffs, hunks and what is said about them, as `show` and `changes` both print them.

use std::collections::BTreeSet;

use anyhow::Result;
use serde_json::{Value, json};

use crate::analysis::secret;
use crate::diff;
use crate::dream::refuse;
use crate::note::Note;
use crate::plan::Change;
use crate::plan::hunks::Hunk;
use crate::review::facets::{Facet, Tone, Topic};

/// A single hunk is the whole, and needs no number.
pub fn hunk_facets(hunks: &[Hunk]) -> Vec<Facet> {
    let numbered = hunks.iter().zip(1..).filter(|_| hunks.len() > 1);
    numbered
        .map(|(hunk, number)| Topic::Other("Hunks").says(Tone::Plain, format!("{number}. {}", hunk.label)))
        .collect()
}

pub fn hunks_json(hunks: &[Hunk]) -> Value {
    hunks.iter().map(|hunk| json!(hunk.label)).collect()
}

/// The keys of the hunks that have these `numbers`, and those of the others.
pub fn picked_and_other_hunks(hunks: &[Hunk], numbers: &[usize]) -> Result<[BTreeSet<String>; 2]> {
    if let Some(number) = numbers.iter().find(|number| !(1..=hunks.len()).contains(*number)) {
        refuse!("there is no hunk {number}; it has {}", hunks.len());
    }
    let keys_where = |is_picked: bool| {
        let wanted = hunks.iter().zip(1..).filter(|(_, number)| numbers.contains(number) == is_picked);
        wanted.map(|(hunk, _)| hunk.key.clone()).collect()
    };
    Ok([keys_where(true), keys_where(false)])
}

/// A line for each facet. A topic is named only on the first of its lines.
pub fn facet_lines(facets: &[Facet]) -> Vec<String> {
    let mut lines = Vec::new();
    let mut previous_topic = None;
    for facet in facets {
        let topic = if previous_topic == Some(facet.topic) { String::new() } else { facet.topic.to_string() };
        lines.push(format!("{topic:<9} {}", facet.line()));
        previous_topic = Some(facet.topic);
    }
    lines
}

pub fn unified_diff(change: &Change) -> String {
    let [before, after] = change.texts().map(secret::mask);
    let before_name = name_in_diff("a", change.before.as_deref());
    let after_name = name_in_diff("b", change.after.as_deref());
    diff::unified(&before, &after, &before_name, &after_name)
}

/// One side's file name, as git writes it.
fn name_in_diff(side: &str, note: Option<&Note>) -> String {
    match note {
        Some(note) => format!("{side}/{}", note.path),
        None => "/dev/null".into(),
    }
}
