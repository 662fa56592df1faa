//! ctx's own runs, read as dreams.
//!
//! A row names an action and its targets, but no edits, and not the text that was judged. We work out both, and a
//! proposal is outdated unless each of its ideas still has the text that the run saw.

use std::path::PathBuf;

use anyhow::{Result, bail, ensure};
use itertools::Itertools;
use jiff::Timestamp;

use super::left_behind;
use super::reopening::action_left_to_agent;
use super::runs::{self, PROPOSALS_FILE, Row, Run, path_from_store};
use super::state::State;
use crate::dream::{Action, Base, Confidence, Dream, Edit, Evidence, Generator, Origin, Proposal, first_id};
use crate::kinds::ideas::{actions, layout};
use crate::note::{Note, NotePath};
use crate::notebook::dreams::MANIFEST;
use crate::store::{Problem, Snapshot, name_of};
use crate::workspace::OpenStore;

const LEFT_UNDONE: &str = "This was accepted in ctx, which leaves the work to an agent, and it has not been done.";
/// The characters, besides white space, that may stand around a path in a sentence.
const AROUND_PATHS: &str = "`'\"(),;:";

/// ctx's runs, newest first, without the proposals that a later run of ours has taken over.
pub fn read_all(open: &OpenStore, others: &[PathBuf], problems: &mut Vec<Problem>) -> Vec<Dream> {
    let runs = runs::all(open);
    let state = State::read(open).unwrap_or_default();
    let mut taken_over_ids = Vec::new();
    let mut dreams = Vec::new();
    for (index, run) in runs.iter().enumerate().rev() {
        dreams.extend(left_behind::dream(open, run, &taken_over_ids));
        if is_ours(run, others) {
            taken_over_ids.extend(run.readable_rows().map(|row| first_id(&row.id).to_owned()));
            continue;
        }
        let next_run_at = runs.get(index + 1).map(|next| next.started_at);
        let reader = RunReader { open, state: &state, run, written_at: run.written_at(), next_run_at };
        dreams.push(reader.dream(&taken_over_ids, problems));
    }
    dreams
}

/// A run with a manifest is ours even if the manifest cannot be read.
fn is_ours(run: &Run, others: &[PathBuf]) -> bool {
    !others.contains(&run.folder) || run.folder.join(MANIFEST).exists()
}

/// Reads one of ctx's runs.
struct RunReader<'a> {
    open: &'a OpenStore,
    state: &'a State,
    run: &'a Run,
    written_at: Option<Timestamp>,
    /// When the next run of either tool started, if there has been one.
    next_run_at: Option<Timestamp>,
}

impl RunReader<'_> {
    fn dream(&self, taken_over_ids: &[String], problems: &mut Vec<Problem>) -> Dream {
        let id = name_of(&self.run.folder);
        let mut proposals = Vec::new();
        for row in self.run.rows() {
            match row.and_then(|row| self.waiting_proposal(row, taken_over_ids)) {
                Ok(Some(proposal)) => proposals.push(proposal),
                Ok(None) => {}
                Err(cause) => problems.push(Problem::new(format!("../dreams/{id}/{PROPOSALS_FILE}"), cause)),
            }
        }
        Dream {
            id,
            generator: Generator::Ctx,
            created_at: self.run.started_at,
            folder: self.run.folder.clone(),
            proposals: proposals.into_iter().unique_by(|proposal| proposal.id.clone()).collect(),
            ..Dream::default()
        }
    }

    /// `None` for a row that we have taken over, or that is decided and needs no more work.
    fn waiting_proposal(&self, row: Row, taken_over_ids: &[String]) -> Result<Option<Proposal>> {
        if taken_over_ids.contains(&row.id) {
            return Ok(None);
        }
        let is_decided = self.open.ledger.decision(&row.id).is_some();
        if !is_decided {
            let action = parse_action(&row)?;
            return Ok(Some(self.proposal(row, action)?));
        }
        match action_left_to_agent(self.open, &row.id) {
            Some(action) => Ok(Some(self.proposal(row, action)?.with_notice(LEFT_UNDONE))),
            None => Ok(None),
        }
    }

    fn proposal(&self, row: Row, action: Action) -> Result<Proposal> {
        ensure!(!row.id.is_empty() && !row.targets.is_empty(), "a proposal with no id or no targets is left out");
        let live = self.open.live()?;
        let cited_note = self.first_note_named_in(&row.evidence, live);
        let targets = self.targets(&row, action, cited_note.as_ref());
        let ideas = ideas_among(&targets, live);
        let edits = match row.targets.iter().find(|written| !self.names_an_idea(written)) {
            Some(stray) => {
                let reason = format!("{stray} is not an idea in {}/", self.open.store.folder_name());
                vec![Edit::Impossible { reason }]
            }
            None => {
                let guards = targets.iter().map(|path| self.guard(path, live));
                guards.chain(actions::edits(action, &ideas, live)).collect()
            }
        };

        let mut evidence = vec![Evidence { path: cited_note, ..Evidence::said(row.evidence) }];
        evidence.extend(ideas.iter().map(|idea| actions::summary(idea)));
        let judged_text = ideas.iter().map(|idea| &idea.text).join("");
        let rationale = row.rationale.unwrap_or_default();
        let proposal = Proposal::new(action, &targets.iter().collect_vec(), &judged_text, rationale)
            .editing(edits)
            .backed(row.confidence.parse().unwrap_or(Confidence::Low), evidence);
        Ok(Proposal {
            id: row.id,
            origin: Origin::Ctx,
            class: row.status.parse().ok(),
            author: Some("ctx".into()),
            ..proposal
        })
    }

    fn first_note_named_in(&self, text: &str, live: &Snapshot) -> Option<NotePath> {
        text.split(|character: char| character.is_whitespace() || AROUND_PATHS.contains(character))
            .map(|word| word.trim_end_matches('.'))
            .filter_map(|word| path_from_store(self.open, word))
            .find(|path| live.get(path).is_some())
    }

    /// A merge may have one target, and name the other idea only in its evidence.
    fn targets(&self, row: &Row, action: Action, cited_note: Option<&NotePath>) -> Vec<NotePath> {
        let mut targets = row.target_paths(self.open).collect_vec();
        let lacks_second_idea = action == Action::Merge && row.targets.len() == 1;
        if lacks_second_idea
            && let Some(cited_note) = cited_note
            && layout::is_idea(cited_note)
        {
            targets.push(cited_note.clone());
        }
        targets.into_iter().unique().collect()
    }

    fn names_an_idea(&self, written: &str) -> bool {
        path_from_store(self.open, written).is_some_and(|path| layout::is_idea(&path))
    }

    /// An edit that checks that the idea still has the text that this run judged.
    fn guard(&self, idea: &NotePath, live: &Snapshot) -> Edit {
        Edit::Expect { path: idea.clone(), base: self.judged_text(idea, live) }
    }

    fn judged_text(&self, idea: &NotePath, live: &Snapshot) -> Base {
        if let Some(hash) = self.state.triaged_hash(idea) {
            // A later run triages an idea again only if it has changed.
            return if self.was_triaged_by_later_run(idea) { Base::Overtaken } else { Base::Known(hash) };
        }
        // With no hash on record, the idea's file has to be no newer than the run's.
        match live.get(idea) {
            Some(note) if live.modified(idea) <= self.written_at => Base::Known(note.hash()),
            _ => Base::Overtaken,
        }
    }

    fn was_triaged_by_later_run(&self, idea: &NotePath) -> bool {
        match (self.state.triaged_at(idea), self.next_run_at) {
            (Some(triaged_at), Some(next_run_at)) => triaged_at >= next_run_at,
            _ => false,
        }
    }
}

fn parse_action(row: &Row) -> Result<Action> {
    match row.action.parse() {
        Ok(action) if actions::ALL.contains(&action) => Ok(action),
        _ => bail!("{} is left out: `{}` is not an action", row.id, row.action),
    }
}

fn ideas_among<'a>(paths: &[NotePath], live: &'a Snapshot) -> Vec<&'a Note> {
    paths.iter().filter(|path| layout::is_idea(path)).filter_map(|path| live.get(path)).map(AsRef::as_ref).collect()
}
