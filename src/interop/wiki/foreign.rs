//! Dreams that an agent left in `proposed/`.
//!
//! A dream's files say what is written. Its manifest only says which files belong together, and which pages may be
//! removed. So every changed page is shown to the reviewer, whether or not the manifest admits to it.

use std::path::{Path, PathBuf};

use anyhow::Result;
use itertools::Itertools;
use serde_json::{Map, Value};

use super::operation::{self, Operation};
use super::overlay::Overlay;
use super::proposal;
use crate::dream::{Dream, Proposal};
use crate::kinds::wiki::layout::PROPOSED;
use crate::notebook::dreams::MANIFEST;
use crate::store::{Problem, json_from, name_of};
use crate::workspace::OpenStore;

/// The values of `review_status` with which other tools mark a dream as dealt with.
const CLOSED_STATUSES: [&str; 4] = ["accepted", "rejected", "applied", "discarded"];

pub fn read_all(open: &OpenStore, folders: &[PathBuf], problems: &mut Vec<Problem>) -> Vec<Dream> {
    let mut dreams = Vec::new();
    for folder in folders {
        let mut faults = Vec::new();
        match read(open, folder, &mut faults) {
            Ok(Some(dream)) => dreams.push(dream),
            Ok(None) => {}
            Err(cause) => faults.push(format!("not read, and left as it is: {cause:#}")),
        }
        let manifest_path = format!("{PROPOSED}/{}/{MANIFEST}", name_of(folder));
        problems.extend(faults.into_iter().map(|fault| Problem::new(&manifest_path, fault)));
    }
    dreams
}

/// `None` for a dream that was reviewed in another tool. Each part that has to be left out adds a line to `faults`.
fn read(open: &OpenStore, folder: &Path, faults: &mut Vec<String>) -> Result<Option<Dream>> {
    let manifest: Map<String, Value> = json_from(&folder.join(MANIFEST))?;
    let id = name_of(folder);
    if was_reviewed_elsewhere(open, &id, &manifest) {
        return Ok(None);
    }
    let overlay = Overlay::read(open, folder, &manifest, faults)?;
    let operations = operation::read_all(&overlay, &manifest, faults)?;
    let mut proposals = operations.iter().map(|operation| proposal::for_operation(&overlay, operation)).collect_vec();
    proposals.extend(undeclared_changes(&overlay, &operations, faults));
    Ok(Some(Dream {
        id,
        created_at: text_at(&manifest, "created_at").parse().unwrap_or(overlay.written_at),
        provider: text_at(&manifest, "provider").to_owned(),
        summary: text_at(&manifest, "summary").to_owned(),
        remarks: lint_warnings(&manifest),
        folder: folder.to_owned(),
        proposals,
        ..Dream::default()
    }))
}

/// If our ledger names the dream then the status is one that we wrote, and an undo may reopen the dream.
fn was_reviewed_elsewhere(open: &OpenStore, dream_id: &str, manifest: &Map<String, Value>) -> bool {
    let is_closed = CLOSED_STATUSES.contains(&text_at(manifest, "review_status"));
    is_closed && open.ledger.entries.iter().all(|entry| entry.dream != dream_id)
}

fn undeclared_changes(overlay: &Overlay, operations: &[Operation], faults: &mut Vec<String>) -> Vec<Proposal> {
    let mut proposals = Vec::new();
    for path in overlay.pages.notes().map(|page| &page.path) {
        let is_declared = operations.iter().any(|operation| operation.written.contains(path));
        if is_declared || !overlay.would_change(path) {
            continue;
        }
        if overlay.is_page(path) {
            proposals.push(proposal::for_undeclared_change(overlay, path));
        } else {
            faults.push(format!("{path} is not a page, so its change is left out"));
        }
    }
    proposals
}

/// The string under `key`, or an empty one if there is none.
fn text_at<'a>(manifest: &'a Map<String, Value>, key: &str) -> &'a str {
    manifest.get(key).and_then(Value::as_str).unwrap_or_default()
}

/// The manifest may hold a list of warnings, or a single one.
fn lint_warnings(manifest: &Map<String, Value>) -> Vec<String> {
    match manifest.get("lint_warnings") {
        Some(Value::Array(warnings)) => warnings.iter().map(warning_text).collect(),
        Some(warning) => vec![warning_text(warning)],
        None => Vec::new(),
    }
}

/// A warning that is no string is shown as JSON.
fn warning_text(warning: &Value) -> String {
    match warning {
        Value::String(text) => text.clone(),
        other => other.to_string(),
    }
}
