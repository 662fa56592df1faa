//! The keys that wiki tools expect in the `.dream-manifest.json` of a dream of ours.
//!
//! They repeat, in those tools' terms, what our own keys say. We never read them back.

use itertools::Itertools;
use serde_json::{Map, Value, json};

use super::review_status::ReviewStatus;
use crate::dream::{Action, Dream, Edit, Finding, Proposal};
use crate::interop::Outcome;
use crate::note::NotePath;
use crate::rules;
use crate::workspace::OpenStore;

/// The order in which a wiki's dream lists its proposals. All other actions follow these.
const STEPS: [Action; 4] = [Action::Redact, Action::Promote, Action::Merge, Action::Prune];

pub fn sort_by_step(proposals: &mut [Proposal]) {
    proposals.sort_by_key(|proposal| STEPS.iter().position(|step| *step == proposal.action).unwrap_or(STEPS.len()));
}

pub fn keys(open: &OpenStore, outcome: &Outcome, dream: &Dream) -> Map<String, Value> {
    let scopes = &outcome.options.scopes;
    let scope = if scopes.is_empty() { json!(["."]) } else { json!(scopes) };

    let page_warnings = lint_changed_pages(open, outcome);
    let lint_status = if page_warnings.is_empty() { "passed" } else { "warnings" };
    let mut warnings = outcome.findings.iter().filter_map(warning_for).collect_vec();
    warnings.extend(page_warnings);

    let keys = [
        ("trigger_detail", json!(format!("dreamwalk dream --trigger {}", dream.trigger))),
        ("scope", scope),
        ("changed_pages", json!(outcome.counts.changed)),
        ("new_pages", json!(outcome.counts.new)),
        ("deleted_pages", json!(outcome.counts.deleted)),
        ("operations", dream.proposals.iter().map(operation_for).collect()),
        ("lint_status", json!(lint_status)),
        ("review_status", json!(ReviewStatus::Pending.to_string())),
        ("lint_warnings", Value::Array(warnings)),
    ];
    keys.into_iter().map(|(key, value)| (key.to_owned(), value)).collect()
}

/// What would be wrong with the pages that the dream writes, if all of it were accepted.
fn lint_changed_pages(open: &OpenStore, outcome: &Outcome) -> Vec<Value> {
    let mut warnings = Vec::new();
    for path in outcome.after.changed_since(outcome.live) {
        let Some(page) = outcome.after.get(&path) else { continue };
        for warning in open.kind.lint(outcome.after, page) {
            warnings.push(json!({"path": page.path, "warning": warning}));
        }
    }
    warnings
}

/// The findings that say what the dream had to do without are logged as warnings too.
fn warning_for(finding: &Finding) -> Option<Value> {
    if finding.rule == rules::SESSION_FILE_MISSING.name {
        Some(json!({"session_file_missing": true}))
    } else if finding.rule == rules::RAW_INCOMPLETE.name || finding.rule == rules::SCHEMA_UNREADABLE.name {
        Some(json!({"path": finding.path, "warning": finding.message}))
    } else {
        None
    }
}

fn operation_for(proposal: &Proposal) -> Value {
    json!({
        "op": proposal.action,
        "sources": proposal.targets,
        "result": resulting_page(proposal),
        "reason": proposal.rationale,
        "proposal_id": proposal.id,
    })
}

/// Where a moved page goes, or the page that survives a merge.
fn resulting_page(proposal: &Proposal) -> Option<&NotePath> {
    for edit in proposal.edits() {
        if let Edit::Move { to, .. } = edit {
            return Some(to);
        }
    }
    if proposal.action == Action::Merge { proposal.targets.first() } else { None }
}
