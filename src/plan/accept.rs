//! Planning the acceptance of a proposal.
//!
//! The order is: the proposal's own edits, the links that follow them, the indexes, and last the reviewer's
//! choice of hunks and own edits.
//! Links and indexes are derived from the live store, so accepting one proposal does not undo another.

use std::collections::BTreeSet;

use itertools::Itertools;

use super::apply::Work;
use super::change::Change;
use super::compare::{self, is_note_or_log};
use super::history::History;
use super::outcome::Plan;
use super::{forward, hunks, references, tidy};
use crate::diff::{self, rebase};
use crate::dream::{Action, Edit, Forwarding, IndexEdit, Member, Proposal, Refused, ReviewerEdit, refuse};
use crate::kinds::Step;
use crate::note::{NotePath, text};
use crate::store::{Role, Snapshot};
use crate::workspace::OpenStore;

/// What a decision is to do.
#[derive(Clone, Debug, Default)]
pub struct Intent {
    pub action: Action,
    pub members: Vec<Member>,
    /// The reviewer's own edits to the files that the members change.
    pub retouches: Vec<ReviewerEdit>,
    /// The keys of the hunks that the reviewer has left out.
    pub hunks_left_out: BTreeSet<String>,
}

impl From<&Proposal> for Intent {
    fn from(proposal: &Proposal) -> Self {
        Self { action: proposal.action, members: proposal.members.clone(), ..Self::default() }
    }
}

/// The changes that `intent` would make to `live` now, or why it is outdated.
pub fn plan(open: &OpenStore, live: &Snapshot, history: &History, intent: &Intent) -> Result<Plan, Refused> {
    let mut work = Work::new(open, live, history);
    let Applied { edits, left_out } = apply_members(&mut work, intent)?;
    let Work { mut after, mut corrected, mut edited, moves, forwardings, unverified, .. } = work;
    let index_edits = index_edits_among(&edits);

    forward::in_moved_notes(&mut after, &moves, &forwardings);
    let linkers = forward::linkers(&after, &forwardings);
    forward::in_notes(open, &mut after, &forwardings, &linkers);
    // The proposal's text may link to a note that an earlier decision has moved since.
    forward::in_notes(open, &mut after, &history.forwardings, &edited);

    unlist_vanished_notes(open, &mut after, &index_edits);
    if intent.action != Action::Keep {
        let takes_back = intent.action == Action::Revert;
        open.kind.derive(&mut Step { takes_back, ..open.step(live, &mut after, &index_edits) });
    }
    references::rejoin(live, &mut after);
    tidy_up(open, live, &mut after, &mut corrected, &edits);
    if !index_edits.is_empty() {
        // The proposal asked for this change to the indexes, so it does not count as derived.
        edited.extend(after.changed_since(live).into_iter().filter(|path| is_index(open, &after, path)));
    }
    leave_hunks_out(live, &mut after, &mut corrected, &intent.hunks_left_out);
    apply_retouches(open, &mut after, &mut edited, &intent.retouches)?;

    if let Some(objection) = open.kind.objection(&open.step(live, &mut after, &index_edits), intent.action) {
        refuse!("{objection}");
    }
    let changes = compare::changes(open, live, &after, &moves, &edited, intent.action)?;
    if changes.is_empty() && must_change_a_file(intent, &edits) {
        refuse!("there is nothing left for it to change");
    }
    Ok(Plan { changes, after, forwardings, left_out, unverified, corrected })
}

/// How the members of a proposal fared.
struct Applied<'a> {
    /// The edits of the members that still apply.
    edits: Vec<&'a Edit>,
    /// The label of each other member, and why it no longer applies.
    left_out: Vec<(String, String)>,
}

/// Applies each member that can be applied. If none can, the first one's reason is the refusal.
fn apply_members<'a>(work: &mut Work, intent: &'a Intent) -> Result<Applied<'a>, Refused> {
    let Intent { members, hunks_left_out, .. } = intent;
    let mut edits = Vec::new();
    let mut left_out = Vec::new();
    for member in members {
        let wanted = member.edits.iter().filter(|edit| !hunks::is_among(edit, hunks_left_out)).collect_vec();
        match work.apply_all(&wanted) {
            Ok(()) => edits.extend(wanted),
            Err(Refused(why)) => left_out.push((member.label.clone(), why)),
        }
    }
    if left_out.len() == members.len()
        && let Some((_, why)) = left_out.first()
    {
        refuse!("{why}");
    }
    Ok(Applied { edits, left_out })
}

fn index_edits_among<'a>(edits: &[&'a Edit]) -> Vec<&'a IndexEdit> {
    let mut index_edits = Vec::new();
    for edit in edits {
        if let Edit::Index { change } = edit {
            index_edits.push(change);
        }
    }
    index_edits
}

fn is_index(open: &OpenStore, snapshot: &Snapshot, path: &NotePath) -> bool {
    snapshot.get(path).is_some_and(|note| open.role(note) == Role::Index)
}

/// Takes the pointers to notes that vanished out of the indexes. Links in other notes stay as they are.
fn unlist_vanished_notes(open: &OpenStore, after: &mut Snapshot, edits: &[&IndexEdit]) {
    let mut vanished = Vec::new();
    for edit in edits {
        if let IndexEdit::Unlist { target, successor } = edit {
            vanished.push(Forwarding::of_unseen(target, successor.clone()));
        }
    }
    let mut indexes = forward::linkers(after, &vanished);
    indexes.retain(|path| is_index(open, after, path));
    forward::in_notes(open, after, &vanished, &indexes);
}

/// Clears away what lines leave behind when they go. A file that is rewritten whole is as its writer wants it.
fn tidy_up(open: &OpenStore, live: &Snapshot, after: &mut Snapshot, corrected: &mut Snapshot, edits: &[&Edit]) {
    let shortened: BTreeSet<_> =
        edits.iter().filter(|edit| edit.removes_lines()).filter_map(|edit| edit.path()).collect();
    for path in after.changed_since(live) {
        let is_shortened = shortened.contains(&path);
        if let (Some(old), Some(new), true) = (live.get(&path), after.get(&path), is_shortened)
            && let Some(text) = text::with_gaps_closed(&old.text, &new.text)
        {
            after.put(&path, text);
        }
        let (Some(old), Some(new)) = (live.get(&path), after.get(&path)) else { continue };
        if !(is_shortened || forward::lists_notes(old, open.role(old))) || !has_lost_a_line(&old.text, &new.text) {
            continue;
        }
        let is_rewritten = edits.iter().any(|edit| matches!(edit, Edit::Rewrite { .. }) && edit.path() == Some(&path));
        if !is_rewritten && let Some(text) = tidy::tidied(old, new) {
            let for_loss_check = corrected.get(&path).unwrap_or(old);
            corrected.put(&path, tidy::without_dropped_labels(for_loss_check, new, &text));
            after.put(&path, text);
        }
    }
}

fn has_lost_a_line(old: &str, new: &str) -> bool {
    let [gone, _] = text::differing_lines(old, new);
    !gone.is_empty()
}

fn leave_hunks_out(live: &Snapshot, after: &mut Snapshot, corrected: &mut Snapshot, keys: &BTreeSet<String>) {
    if keys.is_empty() {
        return;
    }
    for path in after.changed_since(live) {
        let change = Change::between(live, after, &path);
        if let Some(text) = hunks::text_without(&change, keys) {
            let corrections = Change::between(live, corrected, &path);
            corrected.put(&path, with_corrections_made_in(&text, &corrections));
            after.put(&path, text);
        }
    }
}

/// The note with only those of its `corrections` whose wrong lines `planned` no longer has.
fn with_corrections_made_in(planned: &str, corrections: &Change) -> String {
    let [original, corrected] = corrections.texts();
    let hunks = diff::hunks(original, corrected);
    diff::with_hunks(original, corrected, |place| !planned.contains(&hunks[place].removed))
}

/// Merges the reviewer's edits into the planned files, and adds their paths to `edited`.
fn apply_retouches(
    open: &OpenStore,
    after: &mut Snapshot,
    edited: &mut BTreeSet<NotePath>,
    retouches: &[ReviewerEdit],
) -> Result<(), Refused> {
    if retouches.is_empty() {
        return Ok(());
    }
    let before_retouches = after.clone();
    for retouch in retouches {
        apply_retouch(after, retouch)?;
        edited.insert(retouch.path.clone());
    }
    // Deriving again would overrule a reviewer who has edited an index by hand.
    let mut retouched_notes = retouches.iter().filter_map(|retouch| after.get(&retouch.path));
    let only_notes_were_retouched = retouched_notes.all(|note| is_note_or_log(open, note));
    if only_notes_were_retouched {
        open.kind.derive(&mut open.step(&before_retouches, after, &[]));
    }
    Ok(())
}

fn apply_retouch(after: &mut Snapshot, retouch: &ReviewerEdit) -> Result<(), Refused> {
    let path = &retouch.path;
    let Some(planned) = after.get(path) else { refuse!("{path}, which you edited, is no longer there") };
    match rebase(&retouch.shown, &retouch.text, &planned.text) {
        Ok(merged) => after.put(path, merged),
        Err(overlap) => refuse!(
            "line {} of {path} has changed since you edited it \
             (Ctrl-x in the amend dialog, or `amend --drop-edit`, drops your edit)",
            overlap.line
        ),
    }
    Ok(())
}

/// Whether a plan that changes no file shows that the proposal is outdated.
fn must_change_a_file(intent: &Intent, edits: &[&Edit]) -> bool {
    if intent.action == Action::Resolve || !intent.retouches.is_empty() {
        return false;
    }
    edits.iter().any(|edit| !may_change_nothing(edit))
}

/// Any other accept renders the generated indexes too, which must not leave a refresh of them outdated.
fn may_change_nothing(edit: &Edit) -> bool {
    matches!(edit, Edit::Expect { .. } | Edit::Index { change: IndexEdit::Refresh })
}
