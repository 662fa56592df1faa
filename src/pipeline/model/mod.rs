//! A model as one more analyst and three more reducers, held to the same evidence as the rest.

mod prompt;
mod verify;

use std::collections::BTreeSet;

use anyhow::{Context, Result};
use itertools::Itertools;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::Digest;
use super::rank::Selection;
use crate::analysis::secret;
use crate::dream::{Action, Angle, Confidence, Dropped, Proposal, Stance};
use crate::note::text::clip;
use crate::note::{Hash, NotePath};
use crate::provider::{Model, Progress, Question, Settings, Usage};
use crate::rules::request::{Answer, Request};
use crate::rules::{Harvest, Pass};
use crate::vet::reducers::Case;

pub const MOST_FILES: usize = 50;
/// A note larger than this is not sent.
const LARGEST_NOTE: usize = 48 << 10;

pub struct Session<'a> {
    pass: &'a Pass<'a>,
    model: &'a dyn Model,
    settings: &'a Settings,
    progress: &'a Progress,
    usage: Usage,
    sent: BTreeSet<NotePath>,
    put_off: Vec<Vec<NotePath>>,
    invented: Vec<Dropped>,
}

/// What came of one request.
enum Ruled {
    Proposal(Box<Proposal>),
    Nothing,
    PutOff,
}

impl<'a> Session<'a> {
    pub fn new(pass: &'a Pass<'a>, model: &'a dyn Model, settings: &'a Settings, progress: &'a Progress) -> Self {
        Self {
            pass,
            model,
            settings,
            progress,
            usage: Usage::default(),
            sent: BTreeSet::new(),
            put_off: Vec::new(),
            invented: Vec::new(),
        }
    }

    /// Puts the model's proposals in the place of the offline drafts that it was asked about.
    pub fn answer(&mut self, harvest: &mut Harvest) -> Result<()> {
        let declined = self.pass.open.ledger.declined();
        for request in std::mem::take(&mut harvest.requests).into_iter().sorted_by_key(|request| request.task) {
            let paths = request.notes.iter().map(|note| note.path.clone()).collect_vec();
            let is_closed = request.replaces.as_deref().is_some_and(|id| declined.closed.contains(id))
                || declined.forbid(request.rule.name, &paths);
            if is_closed
                || !self.pass.focus.has_any(&paths)
                || request.notes.iter().any(|note| note.text.len() > LARGEST_NOTE)
            {
                continue;
            }
            harvest.drafts.retain(|draft| Some(&draft.proposal.id) != request.replaces.as_ref());
            match self
                .rule_on(&request, &paths)
                .with_context(|| format!("cannot get {} to judge {}", self.settings.provider, paths[0]))?
            {
                Ruled::Proposal(proposal) => harvest.propose(request.rule, *proposal),
                Ruled::Nothing => {}
                Ruled::PutOff => self.put_off.push(paths),
            }
        }
        Ok(())
    }

    fn rule_on(&mut self, request: &Request, paths: &[NotePath]) -> Result<Ruled> {
        let mut faults = Vec::new();
        loop {
            let question = prompt::of_request(self.pass, request, &faults);
            // Half of the budget is kept for the reducers.
            let Some(reply) = self.ask::<verify::Reply>(&question, paths, 2)? else { return Ok(Ruled::PutOff) };
            anyhow::ensure!(
                request.task.rulings().contains(&reply.ruling),
                "its reply has a ruling that was not offered"
            );
            let mut answer = match reply.checked(self.pass, request) {
                Ok(answer) => answer,
                Err(reason) => {
                    self.invented.push(Dropped {
                        action: Action::Keep,
                        targets: paths.to_vec(),
                        reason: secret::mask(&reason).into_owned(),
                        stances: Vec::new(),
                    });
                    return Ok(Ruled::Nothing);
                }
            };
            let Some(mut proposal) = (request.build)(&answer) else { return Ok(Ruled::Nothing) };
            let found = answer
                .text
                .as_ref()
                .map(|text| verify::faults(self.pass, request, &proposal, text))
                .unwrap_or_default();
            if !found.is_empty() && faults.is_empty() {
                faults = found;
                continue;
            } else if !found.is_empty() {
                answer.text = None;
                let Some(lossless) = (request.build)(&answer) else { return Ok(Ruled::Nothing) };
                proposal = lossless
                    .warning("The model's own text lost or invented facts twice, so this is the lossless draft.");
            }
            return Ok(Ruled::Proposal(Box::new(self.signed(proposal, answer))));
        }
    }

    fn signed(&self, mut proposal: Proposal, answer: Answer) -> Proposal {
        // Only the bytes can show that one note holds all of another.
        let most = if proposal.action == Action::Merge { Confidence::Med } else { Confidence::High };
        proposal.evidence.splice(0..0, answer.evidence);
        Proposal {
            confidence: answer.confidence.min(most),
            author: Some(self.settings.author()),
            lasting: true,
            ..proposal
        }
    }

    /// Each reducer is asked alone. `None` if the budget does not stretch to all three.
    pub fn stances(&mut self, case: &Case) -> Result<Option<Vec<Stance>>> {
        let mut stances = Vec::new();
        for angle in Angle::ALL {
            let asked = self.ask::<verify::Verdict>(&prompt::of_case(case, angle), &[], 1);
            let Some(verdict) =
                asked.with_context(|| format!("cannot get {} to take the {angle} stance", self.settings.provider))?
            else {
                return Ok(None);
            };
            let checked = case.proposal.targets.iter().map(ToString::to_string).collect();
            stances.extend(verdict.stance.map(|stance| Stance {
                angle,
                stance,
                reason: clip(&verdict.reason, 300),
                checked,
                by: Some(self.settings.author()),
            }));
        }
        Ok(Some(stances))
    }

    /// From the cache if it can be. `None` if one part in `share` of the budget is spent.
    fn ask<T: DeserializeOwned>(&mut self, question: &Question, files: &[NotePath], share: usize) -> Result<Option<T>> {
        let notebook = &self.pass.open.notebook;
        let name = format!(
            "answers/{}.json",
            Hash::of([self.settings.author().as_str(), &question.system, &question.user].join("\0")).hex()
        );
        if let Some(cached) =
            notebook.read::<Value>(&name).ok().flatten().and_then(|json| serde_json::from_value(json).ok())
        {
            self.usage.cached += 1;
            return Ok(Some(cached));
        }
        let most_files = self.pass.options.max.unwrap_or(MOST_FILES);
        let too_many =
            most_files > 0 && !files.is_empty() && self.sent.iter().chain(files).unique().count() > most_files;
        if too_many
            || self.usage.calls * share >= self.settings.max_calls
            || self.usage.tokens() * share >= self.settings.max_tokens
        {
            return Ok(None);
        }
        self.progress.step(&format!("asking {} ({})", self.settings.author(), self.usage))?;
        self.sent.extend(files.iter().cloned());
        let (mut json, usage) = self.model.ask(question, self.progress)?;
        self.usage.add(usage);
        secret::mask_json(&mut json);
        let reply = serde_json::from_value(json.clone()).context("its reply does not fit the schema")?;
        notebook.lock().and_then(|_lock| notebook.write(&name, &json))?;
        Ok(Some(reply))
    }

    pub fn close(self, selection: &mut Selection, digest: &mut Digest) {
        digest.files_left += self.put_off.iter().flatten().filter(|path| !self.sent.contains(*path)).unique().count();
        (digest.usage, digest.invented) = (self.usage, self.invented.len());
        selection.held_back.extend(self.put_off);
        selection.dropped.extend(self.invented);
    }
}
