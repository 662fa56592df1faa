//! perk, whose dreams over `docs/learned` end in a report.

mod bundle;
mod record;
mod runs;

use std::path::PathBuf;

use anyhow::Result;

use super::{Outcome, Protocol, Record};
use crate::dream::Dream;
use crate::store::Problem;
use crate::workspace::OpenStore;

pub struct Perk;

impl Protocol for Perk {
    fn most_stances(&self) -> usize {
        bundle::MOST_STANCES
    }

    fn record(&self, open: &OpenStore, outcome: &Outcome, dream: &mut Dream) -> Result<Record> {
        record::record(open, outcome, dream)
    }

    fn foreign(&self, open: &OpenStore, _: &[PathBuf], problems: &mut Vec<Problem>) -> Vec<Dream> {
        runs::read_all(open, problems)
    }
}
