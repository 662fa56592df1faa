//! The ledger entry that records a decision. The ledger is never shortened, so its rationales and notes are masked.

use itertools::Itertools;

use crate::analysis::secret;
use crate::dream::{Amendment, FORMAT, Proposal};
use crate::note::NotePath;
use crate::notebook::ledger::{Decision, Entry, Moved, Never};
use crate::plan::{Change, Plan};
use crate::review::Item;
use crate::store::Role;

/// The entry for accepting `item`. Its files are filled in when the transaction is written.
pub fn accepted(item: &Item, amendment: &Amendment, plan: &Plan, transaction_id: &str) -> Entry {
    let proposal = item.proposal();
    let action = amendment.outcome(proposal);
    // The reviewer's own edit is kept as an amendment, and amends nobody's proposal.
    let is_amended = amendment.amends() && !item.waiting.is_own();
    Entry {
        is_partial: amendment.is_partial(),
        decision: if is_amended { Decision::Amended } else { Decision::Accepted },
        action: Some(action),
        proposed_action: if action == proposal.action || !is_amended { None } else { Some(proposal.action) },
        label: item.label(amendment),
        amended_rationale: masked_unless_blank(amendment.rationale.as_deref()),
        note: masked_unless_blank(amendment.note.as_deref()),
        closes: closed_by_accepting(proposal, amendment, plan),
        forwardings: plan.forwardings.clone(),
        moved: proposal
            .destination
            .as_ref()
            .filter(|_| item.is_a_move(amendment))
            .map(|to| Moved::To(to.store.clone())),
        ..common_fields(item, transaction_id)
    }
}

/// The entry in the ledger of the store that a move brings a note to.
pub fn arrived(item: &Item, changes: &[Change], transaction_id: &str) -> Entry {
    Entry {
        decision: Decision::Accepted,
        targets: changes.iter().take(1).map(|change| change.path().clone()).collect(),
        moved: Some(Moved::From(item.loaded.open.store.root.clone())),
        ..common_fields(item, transaction_id)
    }
}

pub fn rejected(item: &Item, note: Option<&str>, never: Option<Never>, transaction_id: &str) -> Entry {
    let proposal = item.proposal();
    let note = masked_unless_blank(note);
    let mut closes = proposal.members.iter().map(|member| member.key.clone()).collect_vec();
    if note.is_none() {
        closes.extend(proposal.lines_key.clone());
    }
    Entry {
        decision: Decision::Rejected,
        note,
        never,
        closes,
        targets: if never == Some(Never::Note) { notes_to_leave_alone(item) } else { proposal.targets.clone() },
        ..common_fields(item, transaction_id)
    }
}

fn common_fields(item: &Item, transaction_id: &str) -> Entry {
    let proposal = item.proposal();
    Entry {
        proposal_id: proposal.id.clone(),
        action: Some(proposal.action),
        at: Some(item.loaded.open.clock.now()),
        version: Some(FORMAT),
        transaction: transaction_id.to_owned(),
        dream: item.waiting.dream.id.clone(),
        rule: proposal.origin.to_string(),
        label: proposal.label.clone(),
        targets: proposal.targets.clone(),
        rationale: secret::mask(&proposal.rationale).into_owned(),
        ..Entry::default()
    }
}

/// The keys of the members that must not be proposed again.
///
/// A member that is applied as proposed mends its own cause, and needs no closing. One that is unticked, or answered
/// in some other way, may leave its cause in place, and the next dream would find that again.
fn closed_by_accepting(proposal: &Proposal, amendment: &Amendment, plan: &Plan) -> Vec<String> {
    let is_answered_otherwise = plan.changes.is_empty()
        || amendment.outcome(proposal) != proposal.action
        || !amendment.retouches.is_empty()
        || !amendment.hunks_left_out.is_empty()
        || amendment.keep.is_some();
    let keys = proposal.members.iter().map(|member| &member.key);
    keys.filter(|key| is_answered_otherwise || amendment.left_out.contains(*key)).cloned().collect()
}

/// "Leave this note alone" is about the note, not the index that points to it, unless the index is the only target.
fn notes_to_leave_alone(item: &Item) -> Vec<NotePath> {
    let targets = &item.proposal().targets;
    let notes = targets.iter().filter(|path| !is_index(item, path)).cloned().collect_vec();
    if notes.is_empty() { targets.clone() } else { notes }
}

fn is_index(item: &Item, path: &NotePath) -> bool {
    item.live_note(path).is_some_and(|note| item.loaded.open.role(note) == Role::Index)
}

fn masked_unless_blank(text: Option<&str>) -> Option<String> {
    let text = text?;
    if text.trim().is_empty() { None } else { Some(secret::mask(text).into_owned()) }
}
