//! `check`: every finding, grouped, then what a dream would propose.

use anyhow::Result;
use itertools::Itertools;
use serde_json::json;

use super::Exit;
use super::output::{self, Output};
use crate::dream::{Finding, Severity};
use crate::note::text::one_line;
use crate::pipeline::{self, Checked};
use crate::review::NO_STORE;
use crate::store::{Clock, Problem, Store};
use crate::workspace::{Found, OpenStore};

pub fn run(Found { stores, mut problems, .. }: Found, clock: Clock, out: Output) -> Result<Exit> {
    let (mut exit, mut reports) = (Exit::Done, Vec::new());
    for store in &stores {
        let checked = OpenStore::new(store, clock).and_then(|open| {
            problems.extend_from_slice(open.live()?.problems());
            pipeline::check(&open, !out.is_json)
        });
        match checked {
            Ok(checked) => reports.push((store, checked)),
            Err(cause) => {
                problems.push(Problem::new(store.root.display(), &cause));
                exit = Exit::reporting(&cause);
            }
        }
    }
    let findings =
        || reports.iter().flat_map(|(store, checked)| checked.findings.iter().map(move |finding| (store, finding)));
    let json = || {
        let findings = findings().map(|(store, finding)| {
            let mut keys = json!(finding);
            keys["store"] = json!(store.root.to_string_lossy());
            keys
        });
        json!({"findings": findings.collect_vec(), "problems": problems, "remarks": reports.iter().flat_map(|(_, checked)| &checked.remarks).unique().collect_vec()})
    };
    out.either(json, || {
        output::problems(&problems);
        reports
            .iter()
            .map(|(store, checked)| report(store, checked))
            .chain(stores.is_empty().then(|| NO_STORE.into()))
            .collect()
    })?;
    let has_faults = !problems.is_empty() || findings().any(|(_, finding)| finding.severity != Severity::Note);
    Ok(exit.max(if has_faults { Exit::Refused } else { Exit::Done }))
}

fn report(store: &Store, checked: &Checked) -> String {
    let Checked { findings, proposals, remarks } = checked;
    let mut lines = vec![format!("{} ({}): {}", store.title(), store.root.display(), checked.tally())];
    lines.extend(remarks.iter().map(|remark| format!("  {remark}")));
    let line = |finding: &Finding| format!("  {:<7} {}", finding.severity.to_string(), one_line(&finding.to_string()));
    for (group, findings) in &findings.iter().chunk_by(|finding| finding.group) {
        lines.push(format!("\n{group}"));
        lines.extend(findings.map(line));
    }
    lines.extend((!proposals.is_empty()).then(|| "\nProposed actions".into()));
    lines.extend(
        proposals
            .iter()
            .zip(1..)
            .map(|(proposal, number)| format!("{number:>3}. {}: {}", proposal.action, one_line(&proposal.rationale))),
    );
    lines.join("\n") + if findings.is_empty() { "" } else { "\n" }
}
