//! `ctx dream`, which triages an ideas folder with the same files as we do.
//!
//! The two tools share a lock, a ledger, `state.json` and a folder of runs. Whatever we write there stays readable to
//! ctx, so that either tool can review what the other proposed.

mod choices;
mod focus;
mod foreign;
mod history;
mod left_behind;
mod lock;
mod record;
mod reopening;
mod runs;
mod state;

use std::path::PathBuf;

use anyhow::{Result, bail, ensure};

use super::{Outcome, Protocol, Record};
use crate::dream::{Choice, Dream, Proposal};
use crate::store::{Problem, Snapshot};
use crate::workspace::{Focus, OpenStore, Options};
use state::State;

pub struct Ctx;

impl Protocol for Ctx {
    fn ensure_own_records(&self, open: &OpenStore) -> Result<()> {
        // A `state.json` that cannot be read is reported by whatever needs it.
        let Some(owner) = State::read(open).ok().and_then(|state| state.other_owner(&open.store.root)) else {
            return Ok(());
        };
        ensure!(open.store.root.exists(), "there is no such folder; the ideas beside it are in {owner}/");
        bail!(
            "{} holds the records of {owner}/, and cannot serve two folders of ideas; move this one elsewhere",
            open.notebook.folder.display()
        )
    }

    fn around_pass(&self, open: &OpenStore, pass: &mut dyn FnMut() -> Result<()>) -> Result<()> {
        lock::around(open, pass)
    }

    fn focus(&self, open: &OpenStore, live: &Snapshot, options: &Options) -> Result<Focus> {
        focus::new_and_changed_ideas(open, live, options)
    }

    fn id_for(&self, open: &OpenStore, proposal: &Proposal) -> Option<String> {
        reopening::unused_id(open, proposal)
    }

    fn record(&self, open: &OpenStore, outcome: &Outcome, dream: &mut Dream) -> Result<Record> {
        record::record(open, outcome.live, dream)
    }

    fn after_pass(&self, open: &OpenStore, outcome: &Outcome) -> Result<()> {
        focus::mark_triaged(open, outcome)
    }

    fn leaves_dreams_on_our_shelf(&self) -> bool {
        true
    }

    fn foreign(&self, open: &OpenStore, others: &[PathBuf], problems: &mut Vec<Problem>) -> Vec<Dream> {
        foreign::read_all(open, others, problems)
    }

    fn is_reopened(&self, open: &OpenStore, proposal: &Proposal) -> bool {
        reopening::is_left_undone(open, proposal)
    }

    fn choices(&self, open: &OpenStore, proposal: &Proposal) -> Vec<Choice> {
        choices::other_actions(open, proposal)
    }

    fn settle(&self, open: &OpenStore) -> Result<()> {
        history::settle(open)
    }
}
