//! What accepting a proposal would do now, with all that the reviewer is shown about that.

use itertools::Itertools;

use super::Item;
use crate::analysis::loss::{self, Homes, Loss, Lost};
use crate::dream::{Action, Amendment, Evidence, Proposal, Refused, Stance};
use crate::note::{Note, word};
use crate::plan::{self, Change, History, Plan};
use crate::store::{Load, Snapshot};
use crate::vet::reducers::{self, Case};

pub struct Preview {
    pub action: Action,
    pub plan: Result<Plan, Refused>,
    pub loss: Loss,
    /// What the agent loads before and after, if that changes.
    pub load: Option<(Load, Load)>,
    /// How many lines that load now would move to a second index to make room.
    pub crowded_out: usize,
    /// Our reducers on another tool's proposal, or on one that was amended. They stop nothing.
    pub advice: Vec<Stance>,
    pub lint: Vec<String>,
    /// With the lines that it names where they are now.
    pub evidence: Vec<Evidence>,
    /// The labels of the members that the reviewer has left out.
    pub unticked: Vec<String>,
    /// The reviewer's edits as changes to the text that they were shown, if no plan shows them.
    pub stranded: Vec<Change>,
    /// What the reviewer has edited that accepting would not apply: other choices, and unticked notes.
    pub unapplied: Vec<String>,
}

impl Item {
    pub fn preview(&self, amendment: &Amendment) -> Preview {
        match self.loaded.open.live() {
            Ok(live) => self.preview_on(live, self.loaded.history(), amendment),
            Err(cause) => self.bare(amendment, Err(Refused(format!("{cause:#}")))),
        }
    }

    /// What can be said without reading the plan.
    fn bare(&self, amendment: &Amendment, plan: Result<Plan, Refused>) -> Preview {
        let edited = amendment.retouches.iter().map(|retouch| &retouch.path).unique();
        let left_out = edited.filter(|path| self.is_left_out(path, amendment));
        let stranded = amendment.retouches.iter().filter(|_| plan.is_err()).map(Change::of_retouch).collect();
        Preview {
            action: amendment.outcome(self.proposal()),
            plan,
            loss: Loss::default(),
            load: None,
            crowded_out: 0,
            advice: Vec::new(),
            lint: Vec::new(),
            evidence: self.evidence(),
            unticked: self.unticked(amendment),
            stranded,
            unapplied: amendment.edited_choices(self.proposal()).chain(left_out.map(ToString::to_string)).collect(),
        }
    }

    pub(super) fn preview_on(&self, live: &Snapshot, history: &History, amendment: &Amendment) -> Preview {
        let (open, proposal) = (&self.loaded.open, self.proposal());
        let (intent, plan) = match self
            .intent(amendment)
            .and_then(|intent| plan::plan(open, live, history, &intent).map(|plan| (intent, plan)))
        {
            Ok(planned) => planned,
            Err(why) => return self.bare(amendment, Err(why)),
        };
        let mut loss = plan.loss(open, &proposal.targets);
        let unkept = if plan.forwardings.is_empty() { Vec::new() } else { self.unpreserved(&plan) };
        loss.lost.extend(unkept);
        let is_vetted = amendment.retouches.is_empty() && proposal.stances.iter().any(|stance| stance.by.is_none());
        let advice = if is_vetted || plan.changes.is_empty() {
            Vec::new()
        } else {
            let proposal = &Proposal { action: intent.action, members: intent.members, ..proposal.clone() };
            let stances = reducers::stances(&Case {
                open,
                live,
                proposal,
                plan: &plan,
                loss: &loss,
                siblings: &self.waiting.dream.proposals,
            });
            stances.into_iter().map(|stance| Stance { by: Some("dreamwalk".into()), ..stance }).collect()
        };
        let index = open.kind.load(live);
        let load = index
            .zip(open.kind.load(&plan.after))
            .map(|((_, before), (_, after))| (before, after))
            .filter(|(before, after)| before != after);
        let loaded = index.filter(|(_, load)| load.cut_at.is_none() && intent.action != Action::Extract);
        let crowded_out = loaded.map_or(0, |(index, _)| plan.lines_moved_from(&index.path));
        let written =
            plan.changes.iter().filter(|change| !change.derived).filter_map(|change| change.after.as_ref()).take(20);
        let lint = written
            .flat_map(|note| {
                open.kind.lint(&plan.after, note).into_iter().map(|fault| format!("{}: {fault}", note.path))
            })
            .chain(plan.new_dead_links())
            .collect();
        Preview { loss, load, crowded_out, advice, lint, ..self.bare(amendment, Ok(plan)) }
    }

    /// The notes on what to preserve, which are paraphrases, whose words the survivor lacks.
    fn unpreserved(&self, plan: &Plan) -> Vec<Lost> {
        let proposal = self.proposal();
        let homes = Homes::of(proposal.targets.iter().filter_map(|path| plan.after.get(path)).map(AsRef::as_ref));
        let is_kept = |wish: &&String| {
            let wish = Note::new(proposal.targets[0].clone(), wish.as_str());
            wish.facts().iter().all(|fact| {
                homes.find(fact, loss::REWORDED).is_some()
                    || (homes.cover_label(fact) && word::terms(&wish.text).len() >= 4)
            })
        };
        let unkept = proposal.preserve.iter().filter(|wish| !proposal.targets.is_empty() && !is_kept(wish));
        unkept
            .filter_map(|wish| {
                Some(Lost {
                    path: proposal.targets.last()?.clone(),
                    line: 1,
                    last_line: 0,
                    text: format!("to preserve: {wish}"),
                })
            })
            .collect()
    }
}
