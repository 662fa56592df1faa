//! The keys that wiki tools expect in `.dream-manifest.json`.

use std::sync::LazyLock;

use anyhow::Result;
use itertools::Itertools;
use regex::Regex;
use serde_json::{Value, json};

use super::foreign;
use crate::dream::{Action, Dream, Edit, Proposal};
use crate::interop::{Outcome, Record};
use crate::note::text::pattern;
use crate::notebook::disk;
use crate::notebook::dreams::{self, MANIFEST};
use crate::rules;
use crate::store::read_bytes;
use crate::workspace::OpenStore;

#[derive(Clone, Copy, strum::Display)]
#[strum(serialize_all = "lowercase")]
enum Review {
    Pending,
    Accepted,
    Rejected,
    Partial,
    Superseded,
}

pub fn record(open: &OpenStore, outcome: &Outcome, dream: &mut Dream) -> Record {
    const ORDER: [Action; 4] = [Action::Redact, Action::Promote, Action::Merge, Action::Prune];
    dream
        .proposals
        .sort_by_key(|proposal| ORDER.iter().position(|action| *action == proposal.action).unwrap_or(ORDER.len()));

    let is_logged = |rule| {
        [rules::RAW_INCOMPLETE.name, rules::SESSION_FILE_MISSING.name, rules::SCHEMA_UNREADABLE.name].contains(&rule)
    };
    let logged = outcome.findings.iter().filter(|finding| is_logged(finding.rule)).map(|finding| {
        if finding.rule == rules::SESSION_FILE_MISSING.name {
            json!({"session_file_missing": true})
        } else {
            json!({"path": finding.path, "warning": finding.message})
        }
    });
    let pages = outcome.after.changed_since(outcome.live).into_iter().filter_map(|path| outcome.after.get(&path));
    let faults = pages
        .flat_map(|page| {
            open.kind.lint(outcome.after, page).into_iter().map(|fault| json!({"path": page.path, "warning": fault}))
        })
        .collect_vec();
    let scope = if outcome.options.scopes.is_empty() { vec![".".to_owned()] } else { outcome.options.scopes.clone() };
    let Value::Object(manifest) = json!({
        "trigger_detail": format!("dreamwalk dream --trigger {}", dream.trigger),
        "scope": scope,
        "changed_pages": outcome.counts.changed,
        "new_pages": outcome.counts.new,
        "deleted_pages": outcome.counts.deleted,
        "operations": dream.proposals.iter().map(operation).collect_vec(),
        "lint_status": if faults.is_empty() { "passed" } else { "warnings" },
        "review_status": Review::Pending.to_string(),
        "lint_warnings": logged.chain(faults).collect_vec(),
    }) else {
        return Record::default();
    };
    Record { manifest, files: Vec::new() }
}

fn operation(proposal: &Proposal) -> Value {
    let moved = proposal.edits().find_map(|edit| if let Edit::Move { to, .. } = edit { Some(to) } else { None });
    let result = moved.or(proposal.targets.first().filter(|_| proposal.action == Action::Merge));
    json!({"op": proposal.action, "sources": proposal.targets, "result": result, "reason": proposal.rationale, "proposal_id": proposal.id})
}

/// Keeps `review_status` true in every manifest. No other byte of one changes.
pub fn settle(open: &OpenStore) -> Result<()> {
    static STATUS: LazyLock<Regex> = LazyLock::new(|| pattern(r#"([{,]\s*"review_status"\s*:\s*")[^"]*""#));
    let (ours, others) = open.shelf()?.read(&mut Vec::new());
    let retired = dreams::retired(&open.notebook)?;
    for dream in ours.into_iter().chain(foreign::read_all(open, &others, &mut Vec::new())) {
        let mut decisions = open.ledger.standing().map(|(_, entry)| entry).filter(|entry| entry.dream == dream.id);
        let is_decided = |proposal: &Proposal| open.ledger.decision(&proposal.id, dream.ledger_length).is_some();
        let status = match decisions.by_ref().map(|entry| entry.is_taken()).minmax().into_option() {
            _ if dream
                .proposals
                .iter()
                .any(|proposal| dreams::is_pending(proposal, &dream, &open.ledger, &retired)) =>
            {
                Review::Pending
            }
            _ if !dream.proposals.iter().all(is_decided) => Review::Superseded,
            Some((true, true)) => Review::Accepted,
            Some((false, false)) => Review::Rejected,
            Some(_) => Review::Partial,
            None => continue,
        };
        let file = dream.folder.join(MANIFEST);
        let text = String::from_utf8(read_bytes(&file)?)?;
        let settled = STATUS.replace(&text, format!("${{1}}{status}\""));
        if settled != text {
            disk::write(&file, settled.as_bytes(), disk::mode_of(&file))?;
        }
    }
    Ok(())
}
