//! The agent that dreams over a wiki, and leaves its dreams in `proposed/`.
//!
//! We read its dreams, and write ours in the same place with the keys that its tools expect. Of a dream that it
//! wrote, we change nothing but the `review_status`.

mod foreign;
mod manifest;
mod operation;
mod overlay;
mod proposal;
mod review_status;

use std::path::PathBuf;

use anyhow::Result;

use super::{Counts, Outcome, Protocol, Record};
use crate::dream::Dream;
use crate::kinds::wiki::layout::active_session;
use crate::store::{Problem, Snapshot};
use crate::workspace::{Focus, OpenStore, Options};

pub struct WikiDreamer;

impl Protocol for WikiDreamer {
    /// The page of the active session is taken up whatever the scope and the limit.
    fn focus(&self, open: &OpenStore, live: &Snapshot, options: &Options) -> Result<Focus> {
        let max_pages = match options.max {
            None | Some(0) => None,
            limit => limit,
        };
        let mut focus = Focus::in_turn(open, live, options, max_pages)?;
        focus.also = active_session(live, open.clock.today()).map(|page| page.path.clone());
        Ok(focus)
    }

    fn record(&self, open: &OpenStore, outcome: &Outcome, dream: &mut Dream) -> Result<Record> {
        manifest::sort_by_step(&mut dream.proposals);
        Ok(Record { manifest: manifest::keys(open, outcome, dream), files: Vec::new() })
    }

    fn closing_line(&self, written: Option<(&Dream, &Outcome)>) -> Option<String> {
        let Some((dream, outcome)) = written else {
            return Some("NO SIGNAL TO CONSOLIDATE".into());
        };
        let Counts { new, changed, deleted } = outcome.counts;
        Some(format!("DREAM COMPLETE: dream_id={} changed={changed} new={new} deleted={deleted}", dream.id))
    }

    fn leaves_dreams_on_our_shelf(&self) -> bool {
        true
    }

    fn foreign(&self, open: &OpenStore, others: &[PathBuf], problems: &mut Vec<Problem>) -> Vec<Dream> {
        foreign::read_all(open, others, problems)
    }

    fn settle(&self, open: &OpenStore) -> Result<()> {
        review_status::settle(open)
    }
}
