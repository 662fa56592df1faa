//! What accepting a proposal would do now, with all that the reviewer is shown about that.
//!
//! Deciding makes its plan with this same code, so what is applied is what was previewed.

use std::sync::Arc;

use itertools::Itertools;
use serde::Serialize;

use super::LoadedStore;
use super::item::{Item, written_notes};
use crate::analysis::loss::{self, Homes, Loss, Lost};
use crate::dream::{Action, Amendment, Evidence, Proposal, Refused, Stance, refuse};
use crate::note::{Note, NotePath, word};
use crate::plan::{self, Change, History, Intent, Plan};
use crate::store::{Load, Snapshot};
use crate::vet::corrections;
use crate::vet::reducers::{self, Case};
use crate::workspace::OpenStore;

/// A batch can write a great many notes. Only this many are linted, so that its preview stays quick.
const MOST_NOTES_LINTED: usize = 20;

/// A batch can have a great many targets. Only this many are shown whole.
const MOST_NOTES_SHOWN_WHOLE: usize = 50;

/// A request to preserve something counts as met by words that are spread over several facts only if it has this many
/// terms. Fewer would turn up by chance.
const FEWEST_SCATTERED_TERMS: usize = 4;

pub struct Preview {
    /// What accepting does, once the amendment is applied.
    pub action: Action,
    /// The changes, or why the proposal is outdated.
    pub plan: Result<Plan, Refused>,
    /// For a move, the changes in the store that the note goes to.
    pub arrival: Option<Arrival>,
    pub loss: Loss,
    /// `None` if the agent would load as much as before.
    pub load: Option<LoadChange>,
    /// The lines of the index that load now, and would move to where they do not.
    pub stop_loading: Vec<String>,
    /// What our reducers say of another tool's proposal, or of one that was edited. It stops nothing.
    pub advice: Vec<Stance>,
    /// The faults that the written notes would have.
    pub lint: Vec<String>,
    /// The proposal's evidence, at the lines where that is now.
    pub evidence: Vec<Evidence>,
    /// The labels of the members that the reviewer has left out.
    pub unticked: Vec<String>,
    pub hunks_left_out: usize,
    /// The reviewer's edits as diffs of their own, if the proposal is outdated and so no plan shows them.
    pub stranded: Vec<Change>,
    /// What the reviewer has edited that accepting would not apply: other choices, and unticked notes.
    pub unapplied: Vec<String>,
}

pub struct Arrival {
    pub store: Arc<LoadedStore>,
    pub plan: Plan,
}

/// How much of the index an agent is given, before a change and after it.
#[derive(Clone, Copy, Serialize)]
pub struct LoadChange {
    pub before: Load,
    pub after: Load,
}

impl LoadChange {
    /// `None` if the load is the same in both, or if either has no index that is loaded.
    pub(super) fn between(open: &OpenStore, before: &Snapshot, after: &Snapshot) -> Option<Self> {
        let (_index, before) = open.kind.load(before)?;
        let (_index, after) = open.kind.load(after)?;
        if before == after { None } else { Some(Self { before, after }) }
    }
}

impl Preview {
    /// The lost facts that `proposal` sets right, and the rest.
    pub fn corrected_and_dropped(&self, proposal: &Proposal) -> (Vec<&Lost>, Vec<&Lost>) {
        let Loss { lost, whole_notes, .. } = &self.loss;
        lost.iter().partition(|lost| !whole_notes.contains(&lost.path) && corrections::is_corrected(proposal, lost))
    }

    /// An outdated proposal has no changes.
    pub fn changes(&self) -> &[Change] {
        match &self.plan {
            Ok(plan) => &plan.changes,
            Err(_) => &[],
        }
    }
}

impl Item {
    pub fn preview(&self, amendment: &Amendment) -> Preview {
        match self.live_store() {
            Ok(live) => self.preview_on(live, self.loaded.history(), amendment),
            Err(why) => self.unanalysed_preview(amendment, Err(why)),
        }
    }

    /// The preview against `live` and `history`, which may hold earlier decisions that are not written yet.
    pub(super) fn preview_on(&self, live: &Snapshot, history: &History, amendment: &Amendment) -> Preview {
        self.analysed_preview(live, history, amendment)
            .unwrap_or_else(|why| self.unanalysed_preview(amendment, Err(why)))
    }

    fn analysed_preview(&self, live: &Snapshot, history: &History, amendment: &Amendment) -> Result<Preview, Refused> {
        let open = &self.loaded.open;
        let intent = self.intent(amendment)?;
        self.ensure_hunks_are_as_ticked(amendment)?;
        let plan = plan::plan(open, live, history, &intent)?;
        let arrival = self.is_a_move(amendment).then(|| self.arrival_now()).transpose()?;
        let loss = self.loss(&plan, arrival.as_ref());
        let needs_advice = !plan.changes.is_empty() && !self.is_vetted(amendment) && !self.waiting.is_own();
        let advice = if needs_advice { self.advice(intent, live, &plan, &loss) } else { Vec::new() };
        let load = LoadChange::between(open, live, &plan.after);
        let stop_loading = plan.lines_that_stop_loading(open, live);
        let lint = lint(open, &plan);
        Ok(Preview { arrival, loss, load, stop_loading, advice, lint, ..self.unanalysed_preview(amendment, Ok(plan)) })
    }

    fn arrival_now(&self) -> Result<Arrival, Refused> {
        let Some(store) = self.destination.clone() else {
            refuse!("the store that it goes to is not open; start with --everywhere, or give both with --store");
        };
        let live = store.open.live().map_err(|cause| Refused(format!("{cause:#}")))?;
        Ok(Arrival { plan: self.arrival(&store, live, store.history())?, store })
    }

    /// A hunk that was left out and has changed since would otherwise come back in unasked.
    fn ensure_hunks_are_as_ticked(&self, amendment: &Amendment) -> Result<(), Refused> {
        if amendment.hunks_left_out.is_empty() {
            return Ok(());
        }
        let hunks = self.hunks(amendment)?;
        if !amendment.hunks_left_out.iter().all(|key| hunks.iter().any(|hunk| hunk.key == *key)) {
            refuse!("a hunk that you left out has changed; tick them again (h in the walk, or `amend --hunk`)");
        }
        Ok(())
    }

    /// A preview with only what can be said without looking into the plan.
    fn unanalysed_preview(&self, amendment: &Amendment, plan: Result<Plan, Refused>) -> Preview {
        let stranded = match plan {
            Ok(_) => Vec::new(),
            Err(_) => amendment.retouches.iter().map(Change::of_reviewer_edit).collect(),
        };
        Preview {
            action: amendment.outcome(self.proposal()),
            plan,
            arrival: None,
            loss: Loss::default(),
            load: None,
            stop_loading: Vec::new(),
            advice: Vec::new(),
            lint: Vec::new(),
            evidence: self.evidence(),
            unticked: self.unticked_labels(amendment),
            hunks_left_out: amendment.hunks_left_out.len(),
            stranded,
            unapplied: self.unapplied_edits(amendment),
        }
    }

    fn unapplied_edits(&self, amendment: &Amendment) -> Vec<String> {
        let edited_notes = amendment.retouches.iter().map(|retouch| &retouch.path).unique();
        let unticked_notes = edited_notes.filter(|path| self.is_left_out(path, amendment));
        amendment.edited_choices(self.proposal()).chain(unticked_notes.map(ToString::to_string)).collect()
    }

    /// Whether our own reducers have already judged the text that would be written. Only their stances have no author.
    fn is_vetted(&self, amendment: &Amendment) -> bool {
        amendment.retouches.is_empty()
            && amendment.hunks_left_out.is_empty()
            && self.proposal().stances.iter().any(|stance| stance.by.is_none())
    }

    fn advice(&self, intent: Intent, live: &Snapshot, plan: &Plan, loss: &Loss) -> Vec<Stance> {
        let amended = Proposal { action: intent.action, members: intent.members, ..self.proposal().clone() };
        let siblings = &self.waiting.dream.proposals;
        let case = Case { open: &self.loaded.open, live, proposal: &amended, plan, loss, siblings };
        reducers::stances(&case).into_iter().map(|stance| Stance { by: Some("dreamwalk".into()), ..stance }).collect()
    }

    fn loss(&self, plan: &Plan, arrival: Option<&Arrival>) -> Loss {
        let elsewhere = arrival.iter().flat_map(|arrival| arrival.plan.after.notes()).map(AsRef::as_ref).collect_vec();
        let mut loss = plan.loss_beside(&self.loaded.open, &self.proposal().targets, &elsewhere);
        let takes_a_note_away = !plan.forwardings.is_empty();
        if takes_a_note_away {
            loss.lost.extend(self.unpreserved(plan));
        }
        loss
    }

    /// What the proposal asks to preserve that its surviving targets would not say.
    fn unpreserved(&self, plan: &Plan) -> Vec<Lost> {
        let Proposal { targets, preserve, .. } = self.proposal();
        let (Some(first_target), Some(last_target)) = (targets.first(), targets.last()) else { return Vec::new() };
        let survivors = Homes::of(targets.iter().filter_map(|path| plan.after.get(path)).map(AsRef::as_ref));
        let mut lost = Vec::new();
        for request in preserve {
            if !is_preserved(&Note::new(first_target.clone(), request.as_str()), &survivors) {
                lost.push(Lost::unplaced(last_target.clone(), format!("to preserve: {request}")));
            }
        }
        lost
    }

    /// The targets to show whole, because no diff shows them: when nothing changes, and always for an idea.
    pub fn unshown(&self, preview: &Preview) -> Vec<Arc<Note>> {
        let changes = preview.changes();
        let has_diff = !changes.is_empty() || !preview.stranded.is_empty();
        let holds_ideas = !self.loaded.open.kind.profile().notes_can_go_stale;
        if has_diff && !holds_ideas {
            return Vec::new();
        }
        let untouched = self.proposal().targets.iter().filter(|path| !touches(changes, path));
        untouched.take(MOST_NOTES_SHOWN_WHOLE).filter_map(|path| self.live_note(path).cloned()).collect()
    }
}

/// A request to preserve something is a paraphrase, so its exact words are not required.
fn is_preserved(request: &Note, survivors: &Homes) -> bool {
    request.facts().iter().all(|fact| {
        survivors.find(fact, loss::REWORDED).is_some()
            || (survivors.cover_label(fact) && word::terms(&request.text).len() >= FEWEST_SCATTERED_TERMS)
    })
}

fn lint(open: &OpenStore, plan: &Plan) -> Vec<String> {
    let mut faults = Vec::new();
    for note in written_notes(plan).take(MOST_NOTES_LINTED) {
        faults.extend(open.kind.lint(&plan.after, note).iter().map(|fault| format!("{}: {fault}", note.path)));
    }
    faults.extend(plan.new_dead_links(open));
    faults
}

fn touches(changes: &[Change], path: &NotePath) -> bool {
    changes.iter().any(|change| change.path() == path || change.moved_from() == Some(path))
}
