//! The reviewer's edits whose proposal went away undecided.
//!
//! Text that the reviewer wrote is never dropped silently. Each such edit waits as a proposal of its own, which can be
//! read and rejected but not accepted.

use std::sync::Arc;

use itertools::Itertools;

use super::amendments::{amendment_name, amendment_names, orphan_id};
use super::waiting::Waiting;
use crate::dream::{Action, Amendment, Dream, Edit, Generator, Origin, Proposal, ReviewerEdit};
use crate::notebook::disk;
use crate::workspace::OpenStore;

const DREAM_ID: &str = "your-edits";
const RATIONALE: &str = "You edited a proposal that is no longer there. Take what you need, then reject this.";

/// The orphans of a store in which `waiting` waits. They share one dream, which is never stored.
pub fn all(open: &OpenStore, waiting: &[Waiting]) -> Vec<Waiting> {
    let mut proposals = Vec::new();
    let mut amendments = Vec::new();
    for name in unclaimed_amendment_names(open, waiting) {
        let Ok(Some(saved)) = open.notebook.read::<Amendment>(&name) else { continue };
        let edits = saved.into_edits();
        if edits.is_empty() {
            continue;
        }
        proposals.push(stand_in_proposal(&name, &edits));
        amendments.push(Amendment { retouches: edits, ..Amendment::default() });
    }
    let dream = Arc::new(Dream {
        id: DREAM_ID.into(),
        generator: Generator::Reviewer,
        created_at: open.clock.now(),
        folder: open.notebook.folder.clone(),
        proposals,
        ..Dream::default()
    });
    amendments.into_iter().enumerate().map(|(at, amendment)| Waiting { dream: dream.clone(), at, amendment }).collect()
}

/// The saved amendments that belong neither to a waiting proposal nor to one that was decided here.
fn unclaimed_amendment_names(open: &OpenStore, waiting: &[Waiting]) -> Vec<String> {
    let mut names = amendment_names(open);
    names.retain(|name| !disk::is_staged(name));

    // A ledger may be long, so the search stops once every name is claimed. It starts from the latest decisions,
    // because `gc` has cleared the amendments of old ones.
    let decided = open.ledger.standing().rev().filter(|(_, entry)| entry.is_ours());
    let decided = decided.map(|(place, entry)| (&entry.proposal_id, place));
    let waiting = waiting.iter().map(|waiting| (&waiting.proposal().id, usize::MAX));
    let saved_at = |name: &str| open.notebook.read::<Amendment>(name).ok().flatten()?.ledger_length;
    for (id, place) in waiting.chain(decided) {
        if names.is_empty() {
            break;
        }
        let claimed = amendment_name(id);
        names.retain(|name| *name != claimed || saved_at(name).is_some_and(|length| length > place));
    }
    names
}

/// Takes the place of the proposal that has gone, for the amendment called `name`.
fn stand_in_proposal(name: &str, edits: &[ReviewerEdit]) -> Proposal {
    let targets = edits.iter().map(|edit| &edit.path).unique().collect_vec();
    let proposal = Proposal::new(Action::Revise, &targets, name, RATIONALE)
        .editing([Edit::Impossible { reason: "the proposal that you edited has gone".into() }]);
    Proposal { id: orphan_id(name), origin: Origin::OrphanedEdit, ..proposal }
}
