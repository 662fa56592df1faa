//! What `dreamwalk check` would say of a store, for the Stores and Notes views and the end of a walk.
//!
//! A check that fails is reported in place of the tally, so every store has a health to show.

use std::collections::HashMap;

use itertools::Itertools;

use crate::dream::Finding;
use crate::note::text::{count, one_line};
use crate::note::{Note, NotePath};
use crate::pipeline::{self, CheckFor};
use crate::provider::Progress;
use crate::review::LoadedStore;
use crate::store::Snapshot;
use crate::workspace::Options;

/// The pane is for a look at the gravest findings. `dreamwalk check` prints the rest.
const MOST_FINDINGS: usize = 500;
/// The longest name of a severity fits in this, so that the findings line up after it.
const SEVERITY_WIDTH: usize = 9;

#[derive(Default)]
pub struct Health {
    /// Such as "1 error, 3 warnings".
    pub tally: String,
    /// A line for each finding, the gravest first.
    pub lines: Vec<String>,
    /// The gravest first.
    pub findings: Vec<Finding>,
    has_failed: bool,
    checked: Snapshot,
    /// The places in `findings` of each note's own.
    by_note: HashMap<NotePath, Vec<usize>>,
}

impl Health {
    /// Runs every rule, which is too slow for the loop's own thread.
    pub fn check(loaded: &LoadedStore) -> Self {
        match pipeline::check(&loaded.open, &Options::default(), CheckFor::Findings, &Progress::default()) {
            Ok(checked) => {
                let tally = checked.tally();
                let findings = checked.findings.into_iter().sorted_by_key(|finding| finding.severity).collect_vec();
                let by_note = findings.iter().map(|finding| finding.path.clone()).zip(0..).into_group_map();
                let checked = loaded.open.live().cloned().unwrap_or_default();
                Self { checked, tally, lines: finding_lines(&findings), findings, has_failed: false, by_note }
            }
            Err(cause) => Self { tally: format!("{cause:#}"), has_failed: true, ..Self::default() },
        }
    }

    pub fn has_checked(&self, note: &Note) -> bool {
        self.checked.get(&note.path).is_some_and(|checked| checked.text == note.text)
    }

    pub fn has_failed(&self) -> bool {
        self.has_failed
    }

    pub fn is_clean(&self) -> bool {
        self.findings.is_empty() && !self.has_failed
    }

    /// The gravest first.
    pub fn of_note(&self, path: &NotePath) -> impl ExactSizeIterator<Item = &Finding> {
        self.by_note.get(path).map_or(&[][..], Vec::as_slice).iter().map(|place| &self.findings[*place])
    }
}

fn finding_lines(gravest_first: &[Finding]) -> Vec<String> {
    let mut lines = Vec::new();
    for finding in gravest_first.iter().take(MOST_FINDINGS) {
        let severity = finding.severity.to_string();
        lines.push(format!("{severity:<SEVERITY_WIDTH$}{}", one_line(&finding.to_string())));
    }
    let left_out = gravest_first.len() - lines.len();
    if left_out > 0 {
        lines.push(format!("and {}; `dreamwalk check` prints all", count(left_out, "other")));
    }
    lines
}
