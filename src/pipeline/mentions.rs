//! Files beyond the store that name a note which a proposal takes away.
//!
//! Accepting mends only the store's own links, so the proposal says which other file it leaves behind.

use itertools::Itertools;

use crate::dream::{Edit, Proposal};
use crate::note::NotePath;
use crate::rules::Pass;

/// One search of the project serves all of `proposals`.
pub fn warn(pass: &Pass, proposals: &mut [Proposal]) {
    let leaving = proposals.iter().map(|proposal| tracked_notes_leaving(pass, proposal)).collect_vec();
    let mut namers = pass.named_by(&leaving.iter().flatten().collect_vec()).into_iter();
    for (proposal, paths) in proposals.iter_mut().zip(leaving) {
        let named = paths.into_iter().zip(&mut namers).filter_map(|(path, namer)| Some((path, namer?))).collect_vec();
        if let Some((path, namer)) = named.first() {
            proposal.notices.push(format!("Another file names {path}, and is not updated: {namer}"));
        }
    }
}

/// The project's files have no reason to name a note that git does not know.
fn tracked_notes_leaving(pass: &Pass, proposal: &Proposal) -> Vec<NotePath> {
    let leaving = proposal.edits().filter_map(|edit| match edit {
        Edit::Delete { path, .. } | Edit::Move { path, .. } => Some(path),
        _ => None,
    });
    leaving.filter(|path| pass.is_tracked(path)).cloned().collect()
}
