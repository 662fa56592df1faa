//! A proposal as one line and as a JSON object. `dream`, `list` and `show` all print these, so that they agree.

use serde_json::{Value, json};

use crate::dream::{Dream, Proposal, Refused};
use crate::note::text::{clip, one_line};
use crate::review::Item;
use crate::store::Home;
use crate::workspace::OpenStore;

/// A line has room for the start of the rationale. `show` prints all of it.
const RATIONALE_WIDTH: usize = 110;

/// The id, action, confidence and rationale, in columns.
pub fn as_line(proposal: &Proposal) -> String {
    format!(
        "{:<10}  {:<9} {:<4}  {}",
        one_line(&proposal.id),
        proposal.action.to_string(),
        proposal.confidence.to_string(),
        clip(&reason(proposal), RATIONALE_WIDTH)
    )
}

/// The rationale, for a line that stands alone. A proposal about one note is sure to name it.
pub fn reason(Proposal { rationale, targets, label, .. }: &Proposal) -> String {
    match &targets[..] {
        [only] if !rationale.contains(only.topic()) && !rationale.contains(label) => format!("{only}: {rationale}"),
        _ => rationale.clone(),
    }
}

pub fn as_json(open: &OpenStore, dream: &Dream, proposal: &Proposal) -> Value {
    json!({
        "id": proposal.id,
        "dream": dream.id,
        "store": open.store.root.to_string_lossy(),
        "kind": open.store.kind,
        "action": proposal.action,
        "targets": proposal.targets,
        "confidence": proposal.confidence,
        "rationale": proposal.rationale,
        "state": "pending",
        "evidence": proposal.evidence,
        "stances": proposal.stances,
        "rule": proposal.origin,
        "notices": proposal.notices,
        "lowered": proposal.lowered,
        "status": proposal.class,
        "author": proposal.author,
    })
}

/// [`as_json`] for a proposal that has been waiting, which may have been amended or become outdated meanwhile.
pub fn waiting_as_json(item: &Item, outdated_because: Option<&Refused>) -> Value {
    let open = &item.loaded.open;
    let amendment = &item.waiting.amendment;
    let mut object = as_json(open, &item.waiting.dream, &amended(item));
    if outdated_because.is_some() {
        object["state"] = json!("outdated");
    }
    object["outdated_because"] = json!(outdated_because.map(|why| &why.0));
    object["amended"] = json!(!amendment.is_empty());
    object["needs_choice"] = json!(item.needs_choice(amendment));
    object["stranded"] = json!(open.store.home == Home::Stranded);
    object
}

/// The item's proposal with its saved amendment applied, and with its evidence at the lines where that is now.
pub fn amended(item: &Item) -> Proposal {
    let proposal = item.proposal().clone();
    let amendment = &item.waiting.amendment;
    Proposal {
        action: amendment.outcome(&proposal),
        rationale: amendment.rationale.clone().unwrap_or(proposal.rationale),
        evidence: item.evidence(),
        ..proposal
    }
}

pub fn amended_mark(item: &Item) -> &'static str {
    if item.waiting.amendment.is_empty() { "" } else { " [amended]" }
}
