//! Edits of the reviewer's whose proposal went away undecided. Each waits as an outdated proposal of its own.

use std::sync::Arc;

use itertools::Itertools;

use super::waiting::{Waiting, amendment_name, amendment_names, orphan_id};
use crate::dream::{Action, Amendment, Dream, Edit, Generator, Origin, Proposal};
use crate::notebook::disk;
use crate::workspace::OpenStore;

const RATIONALE: &str = "You edited a proposal that is no longer there. Take what you need, then reject this.";

pub fn all(open: &OpenStore, waiting: &[Waiting]) -> Vec<Waiting> {
    let mut names = amendment_names(open);
    names.retain(|name| !disk::is_staged(name));
    // The latest decisions first, since gc has cleared the amendments of old ones, and a ledger may be long.
    let decided =
        open.ledger.standing().rev().filter(|(_, entry)| entry.is_ours()).map(|(_, entry)| &entry.proposal_id);
    let mut known = waiting.iter().map(|waiting| &waiting.proposal().id).chain(decided).map(|id| amendment_name(id));
    while !names.is_empty()
        && let Some(taken) = known.next()
    {
        names.retain(|name| *name != taken);
    }
    let orphan = |name: &String| {
        let retouches = open.notebook.read::<Amendment>(name).ok()??.into_edits();
        let targets = retouches.iter().map(|retouch| &retouch.path).unique().collect_vec();
        let proposal = Proposal::new(Action::Revise, Some(&targets).filter(|all| !all.is_empty())?, name, RATIONALE)
            .editing([Edit::Impossible { reason: "the proposal that you edited has gone".into() }]);
        let proposal = Proposal { id: orphan_id(name), origin: Origin::OrphanedEdit, ..proposal };
        Some((proposal, Amendment { retouches, ..Amendment::default() }))
    };
    let (proposals, amendments): (Vec<_>, Vec<_>) = names.iter().filter_map(orphan).unzip();
    let (id, created_at, folder) = ("your-edits".into(), open.clock.now(), open.notebook.folder.clone());
    let dream =
        Arc::new(Dream { id, generator: Generator::Reviewer, created_at, folder, proposals, ..Dream::default() });
    amendments.into_iter().enumerate().map(|(at, amendment)| Waiting { dream: dream.clone(), at, amendment }).collect()
}
