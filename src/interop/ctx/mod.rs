//! `ctx dream`, which triages an ideas folder with the same files as we do.

mod choices;
mod lock;
mod runs;
mod state;

use std::path::PathBuf;

use anyhow::Result;

use super::{Outcome, Protocol, Record};
use crate::dream::{Choice, Dream, Proposal};
use crate::note::header;
use crate::note::text::BOM;
use crate::store::{Problem, Role, Snapshot, Store, read_text};
use crate::workspace::{Focus, OpenStore, Options};

const DEFAULT_MAX: usize = 50;

pub struct Ctx;

impl Protocol for Ctx {
    fn around_pass(&self, open: &OpenStore, pass: &mut dyn FnMut() -> Result<()>) -> Result<()> {
        lock::around(open, pass)
    }

    fn focus(&self, open: &OpenStore, live: &Snapshot, options: &Options) -> Result<Focus> {
        let (state, store) = (state::State::read(open)?, open.store.folder_name());
        let ideas =
            live.notes().filter(|idea| open.role(idea) == Role::Note && options.has_in_scope(&store, &idea.path));
        let delta = ideas.filter(|idea| state.hash(&idea.path) != Some(idea.hash())).map(|idea| idea.path.clone());
        let mut focus =
            Focus::on(delta.collect(), options.max.or_else(|| configured_max(&open.store)).unwrap_or(DEFAULT_MAX));
        focus.taken_up_before =
            focus.only.iter().flatten().filter(|path| state.hash(path).is_some()).cloned().collect();
        Ok(focus)
    }

    fn id_for(&self, open: &OpenStore, proposal: &Proposal) -> Option<String> {
        runs::unused_id(open, proposal)
    }

    fn record(&self, open: &OpenStore, outcome: &Outcome, dream: &mut Dream) -> Result<Record> {
        runs::record(open, outcome.live, dream)
    }

    fn after_pass(&self, open: &OpenStore, outcome: &Outcome) -> Result<()> {
        state::mark_processed(open, outcome)
    }

    fn foreign(&self, open: &OpenStore, others: &[PathBuf], problems: &mut Vec<Problem>) -> Vec<Dream> {
        runs::read_all(open, others, problems)
    }

    fn is_reopened(&self, open: &OpenStore, proposal: &Proposal) -> bool {
        runs::is_left_undone(open, proposal)
    }

    fn choices(&self, open: &OpenStore, proposal: &Proposal) -> Vec<Choice> {
        choices::choices(open, proposal)
    }

    fn settle(&self, open: &OpenStore) -> Result<()> {
        state::settle(open)
    }
}

/// The one setting that we take from `.ctxrc`.
fn configured_max(store: &Store) -> Option<usize> {
    let text = read_text(&store.root.with_file_name(".ctxrc")).ok()?;
    let max = header::strict(text.trim_start_matches(BOM)).ok()?["dream"]["max"].as_u64()?;
    usize::try_from(max).ok().filter(|max| *max > 0)
}
