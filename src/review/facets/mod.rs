//! What is said about a proposal beside its diff.
//!
//! The walk and `show` both take their lines from here, so they say the same things in the same words and order.

mod change;
mod facet;
mod losses;
mod stances;

use itertools::Itertools;

use super::{Item, Preview, tally};
use crate::dream::{Evidence, Proposal};
use crate::note::text::{clip, count, plain};
use crate::plan::{self, Change, Plan};
pub use change::{of_change, tone_of};
pub use facet::{Detail, Facet, Tone, Topic};

/// Of the lines that would stop loading, this many are named, by this many characters each. More would hide the diff.
const MOST_LINES_NAMED: usize = 8;
const LONGEST_LINE_NAMED: usize = 40;

const MAKES_PUBLIC: &str =
    "This makes a private idea public: specs/ is tracked, and the draft holds the idea's full text.";

/// Warnings come first, then the case for the proposal, and last what accepting it would do.
pub fn facets(item: &Item, preview: &Preview, detail: Detail) -> Vec<Facet> {
    let proposal = item.proposal();
    let mut facets = warnings(proposal, preview);
    facets.extend(preview.evidence.iter().map(evidence_facet));
    for request in &proposal.preserve {
        facets.push(Topic::Preserve.says(Tone::Plain, request));
    }
    facets.extend(stances::facets(proposal, preview, detail));
    if let Ok(plan) = &preview.plan {
        if !plan.changes.is_empty() {
            facets.extend(losses::facets(proposal, preview));
        }
        facets.extend(effects(proposal, preview, plan));
        let hard_links = plan::hard_links(&item.loaded.open, &plan.changes);
        facets.extend(hard_links.iter().map(|warning| Topic::Note.says(Tone::Caution, warning)));
    }
    facets
}

fn evidence_facet(evidence: &Evidence) -> Facet {
    let mark = match evidence.verified {
        Some(true) => Some((Tone::Good, "✓ verified".to_owned())),
        Some(false) => Some((Tone::Bad, "✗ no longer there".to_owned())),
        None => None,
    };
    let parts = mark.into_iter().chain([(Tone::Plain, evidence.text.clone())]).collect();
    Facet { topic: Topic::Evidence, place: evidence.place(), parts }
}

/// The ways in which accepting would not do what the proposal, or the reviewer's own edit, first said.
fn warnings(proposal: &Proposal, preview: &Preview) -> Vec<Facet> {
    let mut facets = Vec::new();
    if let Err(why) = &preview.plan {
        facets.push(Topic::Outdated.says(Tone::Bad, &why.0));
    }
    if !preview.stranded.is_empty() {
        facets.push(Topic::Edit.says(Tone::Caution, "Your edit is kept: it is the diff below, for you to copy from."));
    }
    if !preview.unapplied.is_empty() {
        let text = format!("Your edit for {} is kept, but not applied with this.", preview.unapplied.join(" and "));
        facets.push(Topic::Edit.says(Tone::Caution, text));
    }
    if !preview.unticked.is_empty() {
        facets.push(
            Topic::Unticked
                .says(Tone::Caution, format!("{}: rejected if you accept the rest", preview.unticked.join(", "))),
        );
    }
    if preview.hunks_left_out > 0 {
        let text = format!("accepting leaves out {}", count(preview.hunks_left_out, "hunk"));
        facets.push(Topic::Unticked.says(Tone::Caution, text));
    }
    if let Some(lowered) = &proposal.lowered {
        facets.push(Topic::Gate.says(Tone::Caution, format!("lowered from {}: {}", lowered.from, lowered.reason)));
    }
    facets
}

fn effects(proposal: &Proposal, preview: &Preview, plan: &Plan) -> Vec<Facet> {
    let mut facets = Vec::new();
    if let Some(change) = preview.load {
        facets.push(Topic::Loads.says(Tone::Plain, tally::load(change)));
    }
    for fault in &preview.lint {
        facets.push(Topic::Lint.says(Tone::Caution, fault));
    }
    for (label, why) in &plan.left_out {
        facets.push(Topic::LeftOut.says(Tone::Caution, format!("{label}: {why}")));
    }
    for notice in notices(proposal, preview, plan) {
        facets.push(Topic::Note.says(Tone::Caution, notice));
    }
    facets
}

fn notices(proposal: &Proposal, preview: &Preview, plan: &Plan) -> Vec<String> {
    let mut notices = Vec::new();
    for path in plan.unverified.iter().unique() {
        notices.push(format!("The dream does not say which text of {path} it saw."));
    }
    // The proposal's notices are about its own action, so they do not hold for another that the reviewer picked.
    if preview.action == proposal.action {
        notices.extend_from_slice(&proposal.notices);
    }
    if !preview.stop_loading.is_empty() {
        notices.push(what_stops_loading(&preview.stop_loading));
    }
    if plan.changes.iter().any(creates_file_outside_store) {
        notices.push(MAKES_PUBLIC.into());
    }
    notices
}

fn what_stops_loading(lines: &[String]) -> String {
    let name = |line: &String| clip(plain(line).trim_start_matches(['-', '*', '#', ' ']), LONGEST_LINE_NAMED);
    let mut names = lines.iter().take(MOST_LINES_NAMED).map(|line| format!("“{}”", name(line))).collect_vec();
    if lines.len() > MOST_LINES_NAMED {
        names.push(format!("and {} more in the diff", lines.len() - MOST_LINES_NAMED));
    }
    format!("{} would stop loading at start: {}.", count(lines.len(), "line"), names.join(", "))
}

/// Only promoting an idea to a spec does this.
fn creates_file_outside_store(change: &Change) -> bool {
    change.before.is_none() && change.path().is_outside()
}
