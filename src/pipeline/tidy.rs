//! Cosmetic fixes, gathered so that all those of a store take one row, and the last.

use itertools::Itertools;

use crate::dream::{Action, Origin};
use crate::rules::{Draft, Harm, Ranking};

const ONE_ROW: Ranking =
    Ranking::batched(Harm::Cosmetic, 2, "small change", "for tidiness. The agent is no worse off without them.");

/// Puts the cosmetic drafts in one queue. They keep their rule's name and action as long as they all share it.
pub fn gather(drafts: &mut [Draft]) {
    let mut cosmetic = drafts.iter_mut().filter(|draft| draft.ranking.harm == Harm::Cosmetic).collect_vec();
    let has_one_origin = cosmetic.iter().map(|draft| &draft.proposal.origin).all_equal();
    let has_one_action = cosmetic.iter().map(|draft| draft.proposal.action).all_equal();
    for draft in &mut cosmetic {
        draft.ranking = ONE_ROW;
        if !has_one_origin {
            draft.proposal.origin = Origin::Tidy;
        }
        if !has_one_action {
            draft.proposal.action = Action::Revise;
        }
    }
}
