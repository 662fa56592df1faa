//! The agent that dreams over a wiki, and leaves its dreams in `proposed/`.

mod foreign;
mod manifest;

use std::path::PathBuf;

use anyhow::Result;

use super::{Outcome, Protocol, Record};
use crate::dream::Dream;
use crate::kinds::wiki::layout::active_session;
use crate::store::{Problem, Snapshot};
use crate::workspace::{Focus, OpenStore, Options};

pub struct WikiDreamer;

impl Protocol for WikiDreamer {
    fn focus(&self, open: &OpenStore, live: &Snapshot, options: &Options) -> Result<Focus> {
        let mut focus = Focus::in_turn(open, live, options, options.max.filter(|max| *max > 0))?;
        focus.also = active_session(live, open.clock.today()).map(|page| page.path.clone());
        Ok(focus)
    }

    fn record(&self, open: &OpenStore, outcome: &Outcome, dream: &mut Dream) -> Result<Record> {
        Ok(manifest::record(open, outcome, dream))
    }

    fn closing_line(&self, written: Option<(&Dream, &Outcome)>) -> Option<String> {
        Some(written.map_or("NO SIGNAL TO CONSOLIDATE".into(), |(dream, Outcome { counts, .. })| {
            format!(
                "DREAM COMPLETE: dream_id={} changed={} new={} deleted={}",
                dream.id, counts.changed, counts.new, counts.deleted
            )
        }))
    }

    fn foreign(&self, open: &OpenStore, others: &[PathBuf], problems: &mut Vec<Problem>) -> Vec<Dream> {
        foreign::read_all(open, others, problems)
    }

    fn settle(&self, open: &OpenStore) -> Result<()> {
        manifest::settle(open)
    }
}
