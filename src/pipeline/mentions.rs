//! Files beyond the store that name a note which a proposal takes away. Accepting mends only the store's own links.

use itertools::Itertools;

use crate::dream::{Edit, Proposal};
use crate::note::NotePath;
use crate::rules::Pass;

/// One search of the project serves all of `proposals`.
pub fn warn(pass: &Pass, proposals: &mut [Proposal]) {
    let (open, project) = (pass.open, &pass.open.project);
    // The project's files have no reason to name a note that git does not know.
    let is_tracked = |path: &&NotePath| open.place_of(path).is_some_and(|place| project.tracks(place.as_str()));
    let leaving = proposals.iter().enumerate().flat_map(|(at, proposal)| {
        proposal.edits().filter_map(taken_away).filter(is_tracked).map(move |path| (at, path.clone()))
    });
    let leaving = leaving.collect_vec();
    let tails = leaving.iter().map(|(_, path)| format!("{}/{path}", open.store.folder_name())).collect_vec();
    let is_note = |file: &str| {
        let path = project.root.as_ref().and_then(|root| NotePath::under(&open.store.root, &root.join(file)));
        path.is_some_and(|path| pass.live.get(&path).is_some())
    };
    let namers = project.search(&tails.iter().collect_vec(), |file| !is_note(file));
    let named = leaving.into_iter().zip(namers).filter_map(|((at, path), namer)| Some((at, path, namer?)));
    for (at, path, namer) in named.unique_by(|(at, ..)| *at) {
        proposals[at].notices.push(format!("Another file names {path}, and is not updated: {namer}"));
    }
}

fn taken_away(edit: &Edit) -> Option<&NotePath> {
    edit.path().filter(|_| matches!(edit, Edit::Delete { .. } | Edit::Move { .. }))
}
