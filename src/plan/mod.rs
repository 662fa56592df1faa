//! A proposal and the live store give file changes. Showing and applying both start here.

mod apply;
mod change;
mod effects;
mod forward;
mod history;
mod loss;
pub mod undo;

use std::collections::BTreeSet;

use itertools::Itertools;

use crate::diff::rebase;
use crate::dream::{Action, Edit, Forwarding, IndexEdit, Member, Proposal, Refused, ReviewerEdit, refuse};
use crate::note::NotePath;
use crate::store::{Role, Snapshot, ensure_no_symlink};
use crate::workspace::OpenStore;
use apply::Work;
pub use change::{Change, Op};
pub use history::History;

/// What a decision is to do.
#[derive(Clone, Debug, Default)]
pub struct Intent {
    pub action: Action,
    pub members: Vec<Member>,
    pub retouches: Vec<ReviewerEdit>,
}

impl From<&Proposal> for Intent {
    fn from(proposal: &Proposal) -> Self {
        Self { action: proposal.action, members: proposal.members.clone(), retouches: Vec::new() }
    }
}

#[derive(Clone, Debug)]
pub struct Plan {
    pub changes: Vec<Change>,
    pub after: Snapshot,
    pub forwardings: Vec<Forwarding>,
    /// The members of a batch that no longer apply: each label, and why.
    pub left_out: Vec<(String, String)>,
    /// Notes that a foreign dream replaces without saying which text it saw.
    pub unverified: Vec<NotePath>,
    /// The store before, with only the corrections that lose nothing.
    corrected: Snapshot,
}

/// The changes that `intent` would make to `live` now, or why it is outdated.
pub fn plan(open: &OpenStore, live: &Snapshot, history: &History, intent: &Intent) -> Result<Plan, Refused> {
    let mut work = Work::new(open, live, history);
    let mut left_out = Vec::new();
    let mut applied: Vec<&Edit> = Vec::new();
    for member in &intent.members {
        match work.apply_all(&member.edits) {
            Ok(()) => applied.extend(&member.edits),
            Err(Refused(why)) => left_out.push((member.label.clone(), why)),
        }
    }
    if let Some((_, why)) = left_out.first().filter(|_| left_out.len() == intent.members.len()) {
        refuse!("{why}");
    }
    let Work { mut after, corrected, mut edited, moves, forwardings, unverified, .. } = work;
    let index_edits = applied
        .iter()
        .filter_map(|edit| if let Edit::Index { change } = edit { Some(change) } else { None })
        .collect_vec();

    let linkers = forward::linkers(&after, &forwardings);
    forward::in_notes(open, &mut after, &forwardings, &linkers);
    forward::in_notes(open, &mut after, &history.forwardings, &edited);
    unlist(open, &mut after, &index_edits);
    if intent.action != Action::Keep {
        open.kind.derive(&mut open.step(live, &mut after, &index_edits));
    }
    if !index_edits.is_empty() {
        edited.extend(
            after
                .changed_since(live)
                .into_iter()
                .filter(|path| after.get(path).is_some_and(|note| open.role(note) == Role::Index)),
        );
    }
    if !intent.retouches.is_empty() {
        let derived = after.clone();
        intent.retouches.iter().try_for_each(|retouch| apply_retouch(&mut after, retouch))?;
        edited.extend(intent.retouches.iter().map(|retouch| retouch.path.clone()));
        let listed = intent.retouches.iter().any(|retouch| {
            after.get(&retouch.path).is_some_and(|note| !matches!(open.role(note), Role::Note | Role::Log))
        });
        if !listed {
            open.kind.derive(&mut open.step(&derived, &mut after, &[]));
        }
    }
    if let Some(objection) = open.kind.objection(&open.step(live, &mut after, &index_edits), intent.action) {
        refuse!("{objection}");
    }
    let changes = changes(open, live, &after, &moves, &edited, intent.action)?;
    // Any other accept renders the generated indexes too, which must not leave this one outdated.
    if changes.is_empty()
        && applied.iter().any(|edit| !matches!(edit, Edit::Expect { .. } | Edit::Index { change: IndexEdit::Refresh }))
        && intent.retouches.is_empty()
        && intent.action != Action::Resolve
    {
        refuse!("there is nothing left for it to change");
    }
    Ok(Plan { changes, after, forwardings, left_out, unverified, corrected })
}

/// Takes the pointers to notes that vanished out of the indexes.
fn unlist(open: &OpenStore, after: &mut Snapshot, edits: &[&IndexEdit]) {
    let gone = edits.iter().filter_map(|edit| match edit {
        IndexEdit::Unlist { target, successor } => Some(Forwarding::of_unseen(target, successor.clone())),
        _ => None,
    });
    let gone = gone.collect_vec();
    let mut indexes = forward::linkers(after, &gone);
    indexes.retain(|path| after.get(path).is_some_and(|note| open.role(note) == Role::Index));
    forward::in_notes(open, after, &gone, &indexes);
}

fn apply_retouch(after: &mut Snapshot, ReviewerEdit { path, shown, text }: &ReviewerEdit) -> Result<(), Refused> {
    let Some(planned) = after.get(path) else { refuse!("{path}, which you edited, is no longer there") };
    match rebase(shown, text, &planned.text) {
        Ok(merged) => after.put(path, merged),
        Err(overlap) => refuse!(
            "line {} of {path} has changed since you edited it (Ctrl-x in the amend dialog, or `amend --drop-edit`, drops your edit)",
            overlap.line
        ),
    }
    Ok(())
}

/// The differences between two snapshots, if all of them may be written.
fn changes(
    open: &OpenStore,
    live: &Snapshot,
    after: &Snapshot,
    moves: &[(NotePath, NotePath)],
    edited: &BTreeSet<NotePath>,
    action: Action,
) -> Result<Vec<Change>, Refused> {
    let mut changes = Vec::new();
    for path in after.changed_since(live) {
        if !open.may_write(&path, action) {
            refuse!("{path} is not a path that may be written in this store");
        } else if let Err(cause) = ensure_no_symlink(&open.store.root, &path.on_disk(&open.store.root)) {
            refuse!("{path} cannot be written: {cause}");
        } else if live.get(&path).is_none() && live.exists(&path) {
            refuse!("{path} could not be read, so it is never edited");
        }
        if moves.iter().all(|(from, _)| *from != path) {
            let from = moves.iter().find(|(_, to)| *to == path).map_or(&path, |(from, _)| from);
            changes.push(Change::new(
                path.clone(),
                live.get(from).cloned(),
                after.get(&path).cloned(),
                !edited.contains(&path),
            ));
        }
    }
    let is_index =
        |change: &Change| change.after.as_ref().is_some_and(|note| !matches!(open.role(note), Role::Note | Role::Log));
    // What the reviewer has to judge comes first. When lines enter or leave the index, that is the index.
    changes.sort_by_cached_key(|change| {
        let is_late =
            (is_index(change) && change.op() == Op::Modify) != matches!(action, Action::Extract | Action::Reindex);
        (change.derived, is_late, change.op() == Op::Delete)
    });
    Ok(changes)
}
