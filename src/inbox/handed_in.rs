//! The dreams that agents, scripts and the reviewer have handed in, and the fixes of ours that they stand in for.
//!
//! They have a shelf of their own in the notebook, so no pass of ours retires them and no other tool reads them.

use anyhow::Result;
use itertools::Itertools;

use crate::analysis::secret;
use crate::dream::{Dream, Edit, FORMAT, Generator, Proposal};
use crate::note::short_id;
use crate::note::text::count;
use crate::notebook::Notebook;
use crate::notebook::dreams::Shelf;
use crate::notebook::ledger::Ledger;
use crate::workspace::OpenStore;

const FOLDER: &str = "handed-in";
/// How much of a hash ends a dream's id, to tell it from the other dreams of its second.
const MARK_LENGTH: usize = 4;

pub fn shelf(notebook: &Notebook) -> Result<Shelf> {
    Ok(Shelf { folder: notebook.file(FOLDER)?, mirror: "proposed/", shared: false })
}

/// Puts `proposals` on the shelf as one dream. Call this with the lock held.
pub fn write(open: &OpenStore, author: &str, summary: String, proposals: Vec<Proposal>) -> Result<Dream> {
    let live = open.live()?;
    for edit in proposals.iter().flat_map(Proposal::edits) {
        // A rewrite can follow a later edit only from the text that it replaces.
        if let Edit::Rewrite { path, .. } = edit
            && let Some(note) = live.get(path).filter(|note| secret::find(&note.text).is_empty())
        {
            open.notebook.keep_copy(&note.text)?;
        }
    }
    let shelf = shelf(&open.notebook)?;
    let mark = short_id([open.store.name.as_str(), author]);
    let used_ids = open.ledger.entries.iter().map(|entry| &entry.dream);
    let id = shelf.next_id(open.clock.now(), &mark[..MARK_LENGTH], used_ids);
    let targets = proposals.iter().flat_map(|proposal| &proposal.targets);
    let dream = Dream {
        version: FORMAT,
        generator: Generator::Dreamwalk,
        author: Some(author.to_owned()),
        folder: shelf.folder.join(&id),
        id,
        created_at: open.clock.now(),
        summary,
        ledger_length: open.ledger.entries.len(),
        base_file_hashes: targets.filter_map(|path| Some((path.clone(), live.get(path)?.hash()))).collect(),
        proposals,
        ..Dream::default()
    };
    shelf.write(&dream, Default::default(), &[])?;
    Ok(dream)
}

/// Takes out of `ours` each fix that a proposal of `handed_in` stands in for.
pub(super) fn take_out_replaced(ours: &mut [Dream], handed_in: &[Dream], ledger: &Ledger) {
    for dream in handed_in {
        for proposal in dream.proposals.iter().filter(|proposal| waits_or_was_applied(proposal, dream, ledger)) {
            for (replaced_dream, replaced) in proposal.replaces.iter().into_group_map_by(|replaced| &replaced.dream) {
                let keys = replaced.iter().map(|replaced| &replaced.key).collect_vec();
                if let Some(own) = ours.iter_mut().find(|own| own.id == *replaced_dream) {
                    own.proposals.retain_mut(|own| keeps_a_member(own, &keys, &dream.maker()));
                }
            }
        }
    }
}

/// Once it is turned down the fault still stands, so our own fix comes back.
fn waits_or_was_applied(proposal: &Proposal, dream: &Dream, ledger: &Ledger) -> bool {
    ledger.decision_in(dream, &proposal.id).is_none_or(|entry| !entry.files.is_empty())
}

/// Takes the members with these `keys` out of `proposal`.
fn keeps_a_member(proposal: &mut Proposal, keys: &[&String], author: &str) -> bool {
    let taken = proposal.members.extract_if(.., |member| keys.contains(&&member.key)).collect_vec();
    if taken.is_empty() {
        return true;
    }
    let labels = taken.iter().map(|member| &member.label).join(", ");
    proposal
        .notices
        .push(format!("A proposal by {author} takes the place of {}: {labels}.", count(taken.len(), "part")));
    !proposal.members.is_empty()
}
