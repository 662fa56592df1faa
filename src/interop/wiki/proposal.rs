//! The proposals of an agent's dream: one for each operation, and one for each changed page that none explains.
//!
//! Each edit to a page that exists carries what the dream knew of it, so a page that has changed since is not
//! overwritten unseen.

use itertools::Itertools;

use super::operation::Operation;
use super::overlay::Overlay;
use crate::dream::{Action, Confidence, Edit, Evidence, Origin, Proposal};
use crate::note::{Note, NotePath};

/// Stops the search for a removed page's successor if the operations lead in a circle.
const MAX_SUCCESSOR_CHAIN: usize = 20;

pub fn for_operation(overlay: &Overlay, operation: &Operation) -> Proposal {
    // A page that one operation writes and the next merges away is never made.
    let lasting_paths = operation.written.iter().filter(|path| !operation.removed.contains_key(*path));
    let pages = lasting_paths.filter_map(|path| overlay.pages.get(path)).collect_vec();
    let mut edits = pages.iter().map(|page| write_page(overlay, page)).collect_vec();
    edits.extend(deletions(overlay, operation));

    let targets = operation.paths().unique().collect_vec();
    let evidence = targets.iter().map(|path| evidence_for(operation, path));
    let texts = pages.iter().map(|page| page.text.as_str());
    let about = std::iter::once(overlay.dream_id.as_str()).chain(texts).join("\n");
    let proposal = Proposal::new(operation.action, &targets, &about, rationale(operation))
        .editing(edits)
        .backed(Confidence::Med, evidence);
    Proposal { origin: Origin::WikiAgent, author: Some("an agent".into()), ..proposal }
}

/// For a page that the dream changes although no operation names it.
pub fn for_undeclared_change(overlay: &Overlay, path: &NotePath) -> Proposal {
    let operation = Operation {
        action: Action::Revise,
        written: [path.clone()].into(),
        reasons: vec![format!("Undeclared: the dream holds a changed {path}, and no operation explains it.")],
        ..Operation::default()
    };
    let proposal = for_operation(overlay, &operation).labelled(format!("{} (undeclared)", path.topic()));
    Proposal { confidence: Confidence::Low, ..proposal }
}

fn write_page(overlay: &Overlay, page: &Note) -> Edit {
    let path = page.path.clone();
    let text = page.text.clone();
    if overlay.exists_or_was_read(&path) {
        Edit::Rewrite { base: overlay.base_of(&path), path, text }
    } else {
        Edit::Create { path, text }
    }
}

fn deletions(overlay: &Overlay, operation: &Operation) -> Vec<Edit> {
    let mut deletions = Vec::new();
    for path in operation.removed.keys() {
        let is_never_made = operation.written.contains(path) && !overlay.live.exists(path);
        if is_never_made {
            continue;
        }
        let successor = final_successor(operation, path).cloned();
        deletions.push(Edit::Delete { path: path.clone(), base: overlay.base_of(path), successor });
    }
    deletions
}

/// Follows a removed page from successor to successor, to the first page that stays.
fn final_successor<'a>(operation: &'a Operation, removed: &'a NotePath) -> Option<&'a NotePath> {
    let mut page = removed;
    for _ in 0..MAX_SUCCESSOR_CHAIN {
        match operation.removed.get(page) {
            Some(successor) => page = successor.as_ref()?,
            None => return Some(page),
        }
    }
    None
}

fn rationale(operation: &Operation) -> String {
    let reasons = operation.reasons.join(" ");
    if reasons.is_empty() { format!("The dream gives no reason for this {}.", operation.action) } else { reasons }
}

fn evidence_for(operation: &Operation, path: &NotePath) -> Evidence {
    if operation.removed.contains_key(path) {
        Evidence::on(path, "named by the manifest, and removed")
    } else {
        Evidence::on(path, "written by the dream")
    }
}
