//! A model as one more judge of the rules' questions, and as three more reducers.
//!
//! It is held to the same evidence as the rules. Its text goes only where the rule that asked says, and what it cites
//! is checked before the reviewer sees it.

mod asker;
mod prompt;
mod verify;

use anyhow::{Context, Result, ensure};
use itertools::Itertools;

use super::digest::Digest;
use super::rank::Selection;
use crate::analysis::secret;
use crate::dream::{Action, Angle, Confidence, Dropped, Proposal, Stance};
use crate::note::NotePath;
use crate::note::text::clip;
use crate::provider::{Model, Progress, Settings};
use crate::rules::request::{Answer, Request};
use crate::rules::{Pass, Proposer, Results};
use crate::vet::SecondOpinion;
use crate::vet::reducers::Case;
use crate::workspace::OpenStore;
pub use asker::MOST_FILES;
use asker::{Asker, Purpose};
use prompt::LARGEST_PIECE;
use verify::{Reply, StanceReply};

/// In characters. A reason is one or two sentences on a card.
const LONGEST_REASON: usize = 300;
const TWICE_FAULTY: &str = "The model's own text lost or invented facts twice, so this is the lossless draft.";

/// All that one pass asks of a model.
pub struct Session<'a> {
    open: &'a OpenStore,
    pass: &'a Pass<'a>,
    settings: &'a Settings,
    asker: Asker<'a>,
    /// The notes of each request that the budget did not reach.
    put_off: Vec<Vec<NotePath>>,
    /// The answers that cited something which does not exist.
    invented: Vec<Dropped>,
}

impl<'a> Session<'a> {
    pub fn new(
        open: &'a OpenStore,
        pass: &'a Pass<'a>,
        model: &'a dyn Model,
        settings: &'a Settings,
        progress: &'a Progress,
    ) -> Self {
        let asker = Asker::new(&open.notebook, model, settings, progress, pass.options.max.unwrap_or(MOST_FILES));
        Self { open, pass, settings, asker, put_off: Vec::new(), invented: Vec::new() }
    }

    /// Puts the model's proposals in the place of the offline drafts that it was asked about.
    pub fn answer_requests(&mut self, results: &mut Results) -> Result<()> {
        let requests = std::mem::take(&mut results.requests);
        for (proposer, request) in requests.into_iter().sorted_by_key(|(_, request)| request.task) {
            if !self.is_worth_asking(&proposer, &request) {
                continue;
            }
            results.drafts.retain(|draft| Some(&draft.proposal.id) != request.replaces.as_ref());
            let proposal = self
                .proposal_for(&request)
                .with_context(|| format!("cannot get {} to judge {}", self.settings.provider, request.notes[0].path))?;
            results.drafts.extend(proposal.map(|proposal| proposer.draft(proposal)));
        }
        Ok(())
    }

    fn is_worth_asking(&self, proposer: &Proposer, request: &Request) -> bool {
        let declined = &self.pass.declined;
        let paths = request.paths();
        let is_declined = request.replaces.as_deref().is_some_and(|id| declined.closed.contains(id))
            || declined.forbids(&proposer.origin.to_string(), &paths);
        let fits = request.notes.iter().all(|note| note.text.len() <= LARGEST_PIECE);
        !is_declined && fits && self.pass.focus.has_any(&paths)
    }

    /// A text that loses or invents facts is asked for once more, with its faults named. After that, ours is used.
    fn proposal_for(&mut self, request: &Request) -> Result<Option<Proposal>> {
        let Some((mut answer, mut proposal)) = self.attempt(request, &[])? else { return Ok(None) };
        let faults = verify::faults(self.open, self.pass, request, &proposal, &answer);
        if !faults.is_empty() {
            let Some(second) = self.attempt(request, &faults)? else { return Ok(None) };
            (answer, proposal) = second;
            if !verify::faults(self.open, self.pass, request, &proposal, &answer).is_empty() {
                answer.text = None;
                let Some(lossless) = (request.build)(&answer) else { return Ok(None) };
                proposal = lossless.with_notice(TWICE_FAULTY);
            }
        }
        Ok(Some(self.signed(proposal, answer)))
    }

    /// `None` if the budget is spent, the model cites what is not there, or its answer calls for no change.
    fn attempt(&mut self, request: &Request, faults: &[String]) -> Result<Option<(Answer, Proposal)>> {
        let paths = request.paths();
        let question = prompt::of_request(self.pass, request, faults);
        let Some(reply) = self.asker.ask::<Reply>(&question, Purpose::Judge(&paths))? else {
            self.put_off.push(paths);
            return Ok(None);
        };
        ensure!(request.task.rulings().contains(&reply.ruling), "its reply has a ruling that was not offered");
        match reply.checked(self.pass, request) {
            Ok(answer) => Ok((request.build)(&answer).map(|proposal| (answer, proposal))),
            Err(reason) => {
                let reason = secret::mask(&reason).into_owned();
                self.invented.push(Dropped { action: Action::Keep, targets: paths, reason, stances: Vec::new() });
                Ok(None)
            }
        }
    }

    fn signed(&self, mut proposal: Proposal, answer: Answer) -> Proposal {
        // Only the bytes can show that one note holds all of another.
        let highest = if proposal.action == Action::Merge { Confidence::Med } else { Confidence::High };
        proposal.evidence.splice(0..0, answer.evidence);
        Proposal {
            confidence: answer.confidence.min(highest),
            author: Some(self.settings.author()),
            lasting: true,
            ..proposal
        }
    }

    /// Adds what was spent, put off and dropped to the pass's own account.
    pub fn close(self, selection: &mut Selection, digest: &mut Digest) {
        digest.files_left += self.put_off.iter().flatten().filter(|path| !self.asker.has_sent(path)).unique().count();
        digest.usage = self.asker.usage;
        digest.invented = self.invented.len();
        selection.held_back.extend(self.put_off);
        selection.dropped.extend(self.invented);
    }
}

impl SecondOpinion for Session<'_> {
    /// Each reducer is asked alone. `None` if the budget does not stretch to all three.
    fn stances(&mut self, case: &Case) -> Result<Option<Vec<Stance>>> {
        let mut stances = Vec::new();
        for angle in Angle::ALL {
            let reply = self
                .asker
                .ask::<StanceReply>(&prompt::of_case(case, angle), Purpose::Stance)
                .with_context(|| format!("cannot get {} to take the {angle} stance", self.settings.provider))?;
            let Some(reply) = reply else { return Ok(None) };
            let Some(stance) = reply.verdict() else { continue };
            stances.push(Stance {
                angle,
                stance,
                reason: clip(&reply.reason, LONGEST_REASON),
                checked: case.proposal.targets.iter().map(ToString::to_string).collect(),
                by: Some(self.settings.author()),
                nothing_at_stake: false,
            });
        }
        Ok(Some(stances))
    }
}
