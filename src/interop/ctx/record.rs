//! Our own dream, written so that ctx can review it.
//!
//! Only the proposals whose action ctx knows go into `proposals.json`. The others are in our manifest alone.

use anyhow::Result;
use itertools::Itertools;
use serde_json::{Map, Value, json};

use super::runs::{PROPOSALS_FILE, Row, path_from_root};
use crate::dream::{Action, Class, Dream, Evidence, Origin, Proposal};
use crate::interop::Record;
use crate::kinds::ideas::actions;
use crate::store::Snapshot;
use crate::workspace::OpenStore;

/// A row has one string for all its evidence, which has to stay short enough to read.
const MAX_EVIDENCE_ITEMS: usize = 4;

pub fn record(open: &OpenStore, live: &Snapshot, dream: &Dream) -> Result<Record> {
    let known_to_ctx = dream.proposals.iter().filter(|proposal| actions::ALL.contains(&proposal.action));
    let rows = known_to_ctx.map(|proposal| row_for(open, proposal)).collect_vec();
    let rows_text = serde_json::to_string_pretty(&rows)? + "\n";

    let mut manifest = Map::new();
    manifest.insert("summaries".to_owned(), summaries(live, dream));
    Ok(Record { manifest, files: vec![(PROPOSALS_FILE.to_owned(), rows_text)] })
}

fn row_for(open: &OpenStore, proposal: &Proposal) -> Row {
    Row {
        id: proposal.id.clone(),
        targets: proposal.targets.iter().map(|path| path_from_root(open, path)).collect(),
        status: class_of(proposal).to_string(),
        action: proposal.action.to_string(),
        evidence: evidence_text(open, proposal),
        confidence: proposal.confidence.to_string(),
        rationale: Some(proposal.rationale.clone()),
    }
}

/// ctx needs a class in every row, so a proposal without one gets the class that suits its action.
fn class_of(proposal: &Proposal) -> Class {
    match proposal.class {
        Some(class) => class,
        None if proposal.action == Action::Merge => Class::Duplicate,
        None => Class::Meritorious,
    }
}

/// A proposal that we took over from ctx keeps the evidence that ctx wrote, word for word.
fn evidence_text(open: &OpenStore, proposal: &Proposal) -> String {
    if proposal.origin == Origin::Ctx
        && let Some(original) = proposal.evidence.first()
    {
        return original.text.clone();
    }
    proposal.evidence.iter().take(MAX_EVIDENCE_ITEMS).map(|evidence| with_source(open, evidence)).join("; ")
}

/// The evidence's text, after the commit, note or file that it is from.
fn with_source(open: &OpenStore, evidence: &Evidence) -> String {
    let text = &evidence.text;
    if let Some(commit) = evidence.short_commit() {
        format!("commit {commit}: {text}")
    } else if let Some(note) = &evidence.path {
        format!("{}: {text}", path_from_root(open, note))
    } else if let Some(file) = &evidence.file {
        format!("{file}: {text}")
    } else {
        text.clone()
    }
}

/// The hash and a summary of each idea that the dream is about, by path.
fn summaries(live: &Snapshot, dream: &Dream) -> Value {
    let mut summaries = Map::new();
    let targets = dream.proposals.iter().flat_map(|proposal| &proposal.targets);
    for idea in targets.filter_map(|path| live.get(path)) {
        let summary = json!({"hash": idea.hash(), "summary": actions::summary(idea).text});
        summaries.insert(idea.path.to_string(), summary);
    }
    Value::Object(summaries)
}
