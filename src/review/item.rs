//! One waiting proposal, and what an amendment makes of it.
//!
//! Nothing here writes. The amendment is always a parameter, so that the walk can try out one that is not saved yet.

use std::sync::Arc;

use itertools::Itertools;

use super::LoadedStore;
use crate::dream::{Action, Amendment, Choice, Member, Proposal, Refused, refuse};
use crate::inbox::waiting::Waiting;
use crate::interop;
use crate::note::{Note, NotePath};
use crate::notebook::dreams::MANIFEST;
use crate::plan::hunks::{self, Hunk};
use crate::plan::{self, Departure, History, Intent, Plan};
use crate::project::Project;
use crate::store::Snapshot;

#[derive(Clone)]
pub struct Item {
    pub loaded: Arc<LoadedStore>,
    pub waiting: Waiting,
    /// The store that it moves a note to, if it does and that store is open.
    pub destination: Option<Arc<LoadedStore>>,
}

impl Item {
    pub fn proposal(&self) -> &Proposal {
        self.waiting.proposal()
    }

    /// A proposal that came with a repository could name any of the user's stores, so it gets none.
    pub(super) fn find_destination(&mut self, stores: &[Arc<LoadedStore>]) {
        let Some(destination) = &self.proposal().destination else { return };
        let is_from_git = Project::at(Some(&self.waiting.dream.folder)).tracks(MANIFEST);
        let found = stores
            .iter()
            .find(|loaded| loaded.open.store.root == destination.store && !Arc::ptr_eq(loaded, &self.loaded));
        self.destination = found.filter(|_| !is_from_git).cloned();
    }

    /// Whether accepting with `amendment` takes its note to another store.
    pub fn is_a_move(&self, amendment: &Amendment) -> bool {
        self.proposal().destination.is_some() && amendment.chosen(self.proposal()) == Action::Move
    }

    /// What accepting does in the store that the note moves to, whose notes are then `live`.
    pub(super) fn arrival(&self, to: &LoadedStore, live: &Snapshot, history: &History) -> Result<Plan, Refused> {
        let Proposal { targets, destination, .. } = self.proposal();
        let Some(note) = targets.first().and_then(|path| self.live_note(path)) else {
            refuse!("its note is no longer there")
        };
        let from = Departure { open: &self.loaded.open, live: self.live_store()?, note };
        plan::arrival(
            &from,
            &to.open,
            live,
            history,
            destination.as_ref().and_then(|destination| destination.file.as_ref()),
        )
    }

    /// What the reviewer can pick instead of the proposal's own action. `keep` comes last.
    pub fn choices(&self, amendment: &Amendment) -> Vec<Choice> {
        let open = &self.loaded.open;
        let proposal = self.without_unticked_members(amendment);
        let mut choices = interop::protocol(open).choices(open, &proposal);
        let keep = Choice::new(Action::Keep, keep_label(&proposal), Vec::new());
        let of_members = proposal.members.iter().flat_map(|member| &member.choices);
        choices.extend(of_members.unique_by(|choice| choice.action).sorted_by_key(|choice| choice.action).cloned());
        choices.extend(proposal.choices);
        if proposal.action != Action::Keep {
            choices.push(keep);
        }
        choices
    }

    fn without_unticked_members(&self, amendment: &Amendment) -> Proposal {
        let mut proposal = self.proposal().clone();
        if !amendment.left_out.is_empty() {
            proposal.members.retain(|member| !is_unticked(member, amendment));
            proposal.targets.retain(|path| proposal.members.iter().any(|member| member.targets.contains(path)));
        }
        proposal
    }

    /// Whether this has no fix of its own, and the reviewer has neither picked one nor edited the text.
    pub fn needs_choice(&self, amendment: &Amendment) -> bool {
        amendment.chosen(self.proposal()) == Action::Resolve
            && amendment.keep.is_none()
            && amendment.retouches.is_empty()
    }

    /// The edits that accepting would make. It is refused if the amendment picks a choice that is not on offer.
    pub fn intent(&self, amendment: &Amendment) -> Result<Intent, Refused> {
        let proposal = self.proposal();
        let picks_a_choice = amendment.chosen(proposal) != proposal.action || amendment.keep.is_some();
        let ticked = proposal.members.iter().filter(|member| !is_unticked(member, amendment)).cloned().collect_vec();
        let members = if !picks_a_choice {
            ticked
        } else if let Some(members) = with_own_choices(&ticked, amendment.chosen(proposal)) {
            self.ensure_unticked_are_spared(&members, amendment)?;
            members
        } else {
            vec![self.picked_choice_as_member(amendment)?]
        };
        let mut retouches = amendment.retouches.clone();
        retouches.retain(|retouch| !self.is_left_out(&retouch.path, amendment));
        let hunks_left_out = amendment.hunks_left_out.clone();
        Ok(Intent { action: amendment.outcome(proposal), members, retouches, hunks_left_out })
    }

    /// Two claims in one sentence each offer to remove it, and it cannot go for the one and stay for the other.
    fn ensure_unticked_are_spared(&self, ticked: &[Member], amendment: &Amendment) -> Result<(), Refused> {
        let action = amendment.chosen(self.proposal());
        for unticked in self.proposal().members.iter().filter(|member| is_unticked(member, amendment)) {
            let its_choices = unticked.choices.iter().filter(|choice| choice.action == action);
            let its_edits = its_choices.flat_map(|choice| &choice.edits).collect_vec();
            if let Some(other) = ticked.iter().find(|member| member.edits.iter().any(|edit| its_edits.contains(&edit)))
            {
                refuse!(
                    "{} stands in the same text as {}, which you left out; leave both out, or edit the note",
                    other.label,
                    unticked.label
                );
            }
        }
        Ok(())
    }

    fn picked_choice_as_member(&self, amendment: &Amendment) -> Result<Member, Refused> {
        let proposal = self.proposal();
        let action = amendment.chosen(proposal);
        let choices = self.choices(amendment);
        let Some(choice) = choices.iter().find(|choice| choice.action == action && choice.keep == amendment.keep)
        else {
            refuse!("that is not one of its choices, which are: {}", choices.iter().map(Choice::flag).join(", "));
        };
        let mut edits = Vec::new();
        // The own edits of a `resolve` only check that both sides are still there, which matters whichever is picked.
        if action == Action::Resolve {
            edits.extend(proposal.edits().cloned());
        }
        edits.extend_from_slice(&choice.edits);
        Ok(Member { edits, ..Member::default() })
    }

    /// Whether only unticked members are about this note. The reviewer's edit to it is then left out with them.
    pub(super) fn is_left_out(&self, path: &NotePath, amendment: &Amendment) -> bool {
        let mut about_it = self.proposal().members.iter().filter(|member| member.paths().contains(path)).peekable();
        about_it.peek().is_some() && about_it.all(|member| is_unticked(member, amendment))
    }

    /// The file changes that accepting would make now, or why the proposal is outdated.
    pub fn plan(&self, amendment: &Amendment) -> Result<Plan, Refused> {
        let live = self.live_store()?;
        plan::plan(&self.loaded.open, live, self.loaded.history(), &self.intent(amendment)?)
    }

    /// The hunks that can be ticked or unticked. The reviewer's own edits are none.
    pub fn hunks(&self, amendment: &Amendment) -> Result<Vec<Hunk>, Refused> {
        let whole = Amendment { hunks_left_out: Default::default(), retouches: Vec::new(), ..amendment.clone() };
        let members = self.intent(&whole)?.members;
        Ok(hunks::of_plan(&self.plan(&whole)?.changes, members.iter().flat_map(|member| &member.edits)))
    }

    /// A store that cannot be read is a refusal here, so that its proposals show as outdated.
    pub(super) fn live_store(&self) -> Result<&Snapshot, Refused> {
        self.loaded.open.live().map_err(|cause| Refused(format!("{cause:#}")))
    }

    pub(super) fn live_note(&self, path: &NotePath) -> Option<&Arc<Note>> {
        self.loaded.open.live().ok()?.get(path)
    }

    pub(super) fn unticked_labels(&self, amendment: &Amendment) -> Vec<String> {
        let unticked = self.proposal().members.iter().filter(|member| is_unticked(member, amendment));
        unticked.map(|member| member.label.clone()).collect()
    }

    /// The proposal's label. "13 sections" becomes "12 of 13 sections" once one of them is unticked.
    pub fn label(&self, amendment: &Amendment) -> String {
        let Proposal { label, members, .. } = self.proposal();
        let unticked = self.unticked_labels(amendment).len();
        if unticked > 0 && label.starts_with(&format!("{} ", members.len())) {
            format!("{} of {label}", members.len() - unticked)
        } else {
            label.clone()
        }
    }

    /// The texts that the reviewer can edit: the notes that the plan writes, then the other targets that remain.
    pub fn editable(&self, plan: &Plan, amendment: &Amendment) -> Vec<Arc<Note>> {
        let targets = self.proposal().targets.iter().filter_map(|path| plan.after.get(path));
        written_notes(plan)
            .chain(targets)
            .unique_by(|note| &note.path)
            .filter(|note| !self.is_left_out(&note.path, amendment))
            .cloned()
            .collect()
    }
}

/// The notes that `plan` writes for their own sake, and not just to keep their links or index lines true.
pub(super) fn written_notes(plan: &Plan) -> impl Iterator<Item = &Arc<Note>> {
    plan.changes.iter().filter(|change| !change.derived).filter_map(|change| change.after.as_ref())
}

/// The members, each with the edits of its own choice for `action` if it has one. `None` if none has.
fn with_own_choices(members: &[Member], action: Action) -> Option<Vec<Member>> {
    let choice_of = |member: &Member| member.choices.iter().find(|choice| choice.action == action).cloned();
    members.iter().find_map(choice_of)?;
    let mut so_far: Vec<Member> = Vec::new();
    for member in members {
        let mut edits = choice_of(member).map_or_else(|| member.edits.clone(), |choice| choice.edits);
        // Two claims in one sentence each offer to remove it.
        edits.retain(|edit| !so_far.iter().any(|earlier| earlier.edits.contains(edit)));
        so_far.push(Member { edits, ..member.clone() });
    }
    Some(so_far)
}

fn is_unticked(member: &Member, amendment: &Amendment) -> bool {
    amendment.left_out.contains(&member.key)
}

fn keep_label(proposal: &Proposal) -> &'static str {
    match (proposal.action, proposal.targets.len()) {
        _ if !proposal.has_sides() => "change nothing",
        (Action::Resolve, 2) => "both are right; change nothing",
        (Action::Resolve, _) => "all are right; change nothing",
        _ => "change nothing",
    }
}
