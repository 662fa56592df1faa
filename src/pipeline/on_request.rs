//! Fixes of any rule that an ordinary dream leaves out, because of the notes that they would change.

use crate::analysis::generated::is_generated;
use crate::dream::{Action, Proposal};
use crate::note::text::whole_lines;
use crate::note::{Note, NotePath};
use crate::rules::{Draft, Harm, Pass};
use crate::store::{KindName, Role, is_subagent_memory};
use crate::words::succession::{ARCHIVE_FOLDER, WRITTEN_OFF};

pub fn leave_out(pass: &Pass, drafts: &mut Vec<Draft>) {
    if pass.options.asks_for_every_fix() || pass.store.kind != KindName::Memory {
        return;
    }
    let superseded = pass.loaded_index.map(called_superseded_in).unwrap_or_default();
    drafts.retain(|Draft { ranking, proposal }| {
        let is_left_as_it_is = is_put_away(pass, proposal, &superseded) || would_be_overwritten(pass, proposal);
        let is_needless = ranking.harm == Harm::Cosmetic && is_costly_to_tidy(pass, proposal);
        proposal.is_needed_anywhere() || !(is_left_as_it_is || is_needless)
    });
}

fn called_superseded_in(index: &Note) -> Vec<&NotePath> {
    let lines = WRITTEN_OFF.find_iter(&index.text).map(|found| whole_lines(&index.text, found.range()));
    lines.filter_map(|line| index.links_in(&line).first()?.path()).collect()
}

/// An owner who has moved a memory into an archive, or called it superseded in the index, keeps it as it was.
/// The way to that archive still has to work.
fn is_put_away(pass: &Pass, proposal: &Proposal, superseded: &[&NotePath]) -> bool {
    let Some(path) = proposal.targets.first() else { return false };
    (ARCHIVE_FOLDER.is_match(path.as_str()) || superseded.contains(&path))
        && pass.live.get(path).is_some_and(|note| !pass.is(note, Role::Index))
}

/// What is wrong in a generated note or index has to be mended in what it is made from.
fn would_be_overwritten(pass: &Pass, proposal: &Proposal) -> bool {
    let changed = match proposal.action {
        Action::Reindex => pass.loaded_index,
        _ => proposal.targets.first().and_then(|path| pass.live.get(path)).map(AsRef::as_ref),
    };
    changed.is_some_and(is_generated)
}

/// A change to a note in git has to be committed, and perhaps reviewed by others. A project may have a dozen subagents,
/// and a row for each would bury what matters.
fn is_costly_to_tidy(pass: &Pass, proposal: &Proposal) -> bool {
    is_subagent_memory(&pass.store.root) || proposal.targets.first().is_some_and(|path| pass.is_tracked(path))
}
