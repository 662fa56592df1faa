//! perk, whose dreams over `docs/learned` end in a report.
//!
//! In a perk dream the docs are split into lanes. An analyst reads each lane and gives every doc a disposition, and
//! three reducers then take a stance on those. `read` turns such a report into proposals, and `write` describes a dream
//! of ours in the same shapes. perk's own files are never changed.

mod bundle;
mod read;
mod write;

use std::path::PathBuf;

use anyhow::Result;

use super::{Outcome, Protocol, Record};
use crate::dream::Dream;
use crate::store::Problem;
use crate::workspace::OpenStore;

pub struct Perk;

impl Protocol for Perk {
    fn most_deletions_judged(&self) -> usize {
        bundle::MAX_STANCES
    }

    fn record(&self, open: &OpenStore, outcome: &Outcome, dream: &mut Dream) -> Result<Record> {
        write::record(open, outcome, dream)
    }

    fn foreign(&self, open: &OpenStore, _: &[PathBuf], problems: &mut Vec<Problem>) -> Vec<Dream> {
        read::all_runs(open, problems)
    }
}
