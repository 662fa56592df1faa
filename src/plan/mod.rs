//! A proposal and the live store give file changes. Showing and applying both start here.

mod apply;
mod forward;
mod history;
pub mod undo;

use std::collections::BTreeSet;
use std::sync::Arc;

use itertools::Itertools;
use rustc_hash::FxHashSet;

use crate::diff::rebase;
use crate::dream::{Action, Edit, Forwarding, IndexEdit, Member, Proposal, Refused, Retouch, refuse};
use crate::evidence::loss::{self, Loss};
use crate::kinds::{OpenStore, Step};
use crate::note::{Note, NotePath};
use crate::store::{Role, Snapshot, ensure_no_symlink};
use apply::Work;
pub use history::History;

const LARGE_INDEX: usize = 64 << 10;
/// Unchanged targets that are read closely for homes, as the changed notes are.
const MOST_WITNESSES: usize = 200;

/// What a decision is to do.
#[derive(Clone, Debug, Default)]
pub struct Intent {
    pub action: Action,
    pub members: Vec<Member>,
    pub retouches: Vec<Retouch>,
}

impl From<&Proposal> for Intent {
    fn from(proposal: &Proposal) -> Self {
        Self { action: proposal.action, members: proposal.members.clone(), retouches: Vec::new() }
    }
}

#[derive(Clone, Debug)]
pub struct Change {
    pub before: Option<Arc<Note>>,
    pub after: Option<Arc<Note>>,
    /// Only its links or index lines follow a change made elsewhere.
    pub derived: bool,
    path: NotePath,
}

#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Op {
    Create,
    Modify,
    Delete,
    Move,
}

impl Change {
    pub fn new(path: NotePath, before: Option<Arc<Note>>, after: Option<Arc<Note>>, derived: bool) -> Self {
        Self { before, after, derived, path }
    }

    /// Where the file is afterwards, or was if it is deleted.
    pub fn path(&self) -> &NotePath {
        &self.path
    }

    pub fn moved_from(&self) -> Option<&NotePath> {
        self.before.as_ref().map(|note| &note.path).filter(|from| **from != self.path)
    }

    pub fn op(&self) -> Op {
        match (&self.before, &self.after) {
            (None, _) => Op::Create,
            (_, None) => Op::Delete,
            _ if self.moved_from().is_some() => Op::Move,
            _ => Op::Modify,
        }
    }

    pub fn texts(&self) -> [&str; 2] {
        [&self.before, &self.after].map(|note| note.as_ref().map_or("", |note| &note.text))
    }
}

impl PartialEq for Change {
    fn eq(&self, other: &Self) -> bool {
        (self.path(), self.moved_from(), self.op(), self.texts())
            == (other.path(), other.moved_from(), other.op(), other.texts())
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

    forward::everywhere(open, &mut after, &forwardings, |_| true);
    forward::everywhere(open, &mut after, &history.forwardings, |note| edited.contains(&note.path));
    let unlisted = index_edits.iter().filter_map(|edit| match edit {
        IndexEdit::Unlist { target, successor } => {
            Some(Forwarding { from: target.clone(), names: Vec::new(), to: successor.clone() })
        }
        _ => None,
    });
    forward::everywhere(open, &mut after, &unlisted.collect_vec(), |note| open.role(note) == Role::Index);
    open.kind.derive(&mut Step { open, before: live, after: &mut after, edits: &index_edits });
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
            open.kind.derive(&mut Step { open, before: &derived, after: &mut after, edits: &[] });
        }
    }
    if let Some(objection) =
        open.kind.objection(&Step { open, before: live, after: &mut after, edits: &index_edits }, intent.action)
    {
        refuse!("{objection}");
    }
    let changes = changes(open, live, &after, &moves, &edited, intent.action)?;
    if changes.is_empty()
        && applied.iter().any(|edit| !matches!(edit, Edit::Expect { .. }))
        && intent.retouches.is_empty()
        && intent.action != Action::Resolve
    {
        refuse!("there is nothing left for it to change");
    }
    Ok(Plan { changes, after, forwardings, left_out, unverified, corrected })
}

fn apply_retouch(after: &mut Snapshot, Retouch { path, shown, text }: &Retouch) -> Result<(), Refused> {
    let Some(planned) = after.get(path) else { refuse!("{path}, which you edited, is no longer there") };
    match rebase(shown, text, &planned.text) {
        Ok(merged) => after.put(path, merged),
        Err(overlap) => refuse!("line {} of {path} has changed since you edited it", overlap.line),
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
    changes.sort_by_cached_key(|change| {
        (change.derived, is_index(change) && change.op() == Op::Modify, change.op() == Op::Delete)
    });
    Ok(changes)
}

impl Plan {
    /// The facts that would have no home in the store or in the project's instructions.
    pub fn loss(&self, open: &OpenStore, targets: &[NotePath]) -> Loss {
        let names = self.after.names();
        let (mut before, mut near) = (Vec::new(), Vec::new());
        for change in &self.changes {
            let old = change.before.as_ref().and_then(|old| self.corrected.get(&old.path));
            let Some(role) = old
                .or(change.after.as_ref())
                .map(|note| open.role(note))
                .filter(|role| !change.derived || role.is_analysed())
            else {
                continue;
            };
            let relinked = |old: &Arc<Note>| {
                forward::in_note(old, &names, &self.forwardings, false)
                    .map_or(old.clone(), |text| Arc::new(Note::new(old.path.clone(), text)))
            };
            let (old, new) = match (old.map(relinked), change.after.clone()) {
                (Some(old), Some(new)) if role == Role::Index && old.text.len() > LARGE_INDEX => {
                    (Some(lines_only_in(&old, &new)), Some(lines_only_in(&new, &old)))
                }
                both => both,
            };
            before.extend(old.map(|old| (old, role == Role::Index)));
            near.extend(new);
        }
        let witnesses = self
            .forwardings
            .iter()
            .filter_map(|forwarding| forwarding.to.as_ref())
            .chain(targets)
            .filter_map(|path| self.after.get(path));
        let near = near
            .iter()
            .chain(witnesses.take(MOST_WITNESSES))
            .map(AsRef::as_ref)
            .unique_by(|note| &note.path)
            .filter(|note| open.role(note) != Role::Generated);
        let others = self.after.notes().map(AsRef::as_ref).chain(open.instructions()).collect_vec();
        loss::check(
            &before.iter().map(|(note, is_index)| (note.as_ref(), *is_index)).collect_vec(),
            &near.collect_vec(),
            &others,
        )
    }
}

/// `note` with the lines that `other` has too left blank, so that they need not be read and the rest keep their numbers.
fn lines_only_in(note: &Note, other: &Note) -> Arc<Note> {
    let shared: FxHashSet<_> = other.text.lines().collect();
    Arc::new(Note::new(
        note.path.clone(),
        note.text.lines().map(|line| if shared.contains(line) { "" } else { line }).join("\n"),
    ))
}
