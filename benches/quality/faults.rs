//! How many labelled faults `check` finds in whole repositories, and how many decoys it flags.
//!
//! A fault is found by a finding of any severity in its note, with its subject or on its line. A decoy needs both.

use std::path::Path;

use anyhow::{Result, ensure};
use itertools::Itertools;
use serde::Deserialize;

use crate::checkout::Checkout;
use crate::labels::{Row, print_share};
use crate::run;

const SECONDS_PER_DAY: u64 = 86_400;
/// Findings on a note's form say nothing of whether its line is true.
const FORM_RULES: [&str; 5] = ["header-", "index-inline", "index-long-entry", "index-rule", "index-nearly-full"];
/// Any finding on the index finds a fault of these classes.
const INDEX_CLASSES: [&str; 4] = ["index-drift", "reindex", "extract", "shorten-hook"];
/// A shorter subject is a part of another by chance.
const SHORTEST_SUBJECT: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Place {
    InGit,
    OutsideGit,
}

#[derive(Deserialize)]
struct Finding {
    rule: String,
    path: String,
    line: Option<usize>,
    #[serde(default)]
    subject: String,
}

#[derive(Deserialize)]
struct Checked {
    findings: Vec<Finding>,
}

/// `clones` holds a clone of each repository that the labels name, as `owner/name`.
pub fn measure(clones: &Path, rows: &[Row]) -> Result<()> {
    let mut outcomes = Vec::new();
    let by_store = rows.iter().into_group_map_by(|row| (&row["repo"], &row["commit"], &row["store"]));
    for ((repo, commit, store), rows) in by_store {
        let checkout = Checkout::new(&clones.join(repo), commit)?;
        ensure!(checkout.root.join(store).is_dir(), "{store} of {repo} could not be checked out");
        for place in [Place::InGit, Place::OutsideGit] {
            let found = findings(&checkout, Path::new(store), place)?;
            outcomes.extend(rows.iter().map(|row| (place, (*row, found.iter().any(|finding| matches(row, finding))))));
        }
    }
    for (place, outcomes) in outcomes.into_iter().into_group_map().into_iter().sorted_by_key(|(place, _)| *place as u8)
    {
        let share = |name: &str, is_counted: fn(&Row) -> bool| {
            let counted = outcomes.iter().filter(|(row, _)| is_counted(row)).collect_vec();
            print_share(
                &format!("{place:?}, {name}"),
                counted.iter().filter(|(_, is_hit)| *is_hit).count(),
                counted.len(),
            );
        };
        share("provable faults found", |row| row["label"] == "fault" && row["provable"] == "yes");
        share("all faults found", |row| row["label"] == "fault");
        share("decoys flagged", |row| row["label"] != "fault");
    }
    Ok(())
}

/// As of the day after the commit. A store that is the whole project holds instruction files, which are not read.
fn findings(checkout: &Checkout, store: &Path, place: Place) -> Result<Vec<Finding>> {
    if store == Path::new(".") {
        return Ok(Vec::new());
    }
    let now = jiff::Timestamp::from_second((checkout.last_commit_of(Path::new("."))? + SECONDS_PER_DAY).try_into()?)?;
    let folder = if place == Place::InGit { checkout.root.join(store) } else { checkout.copy_out(store)? };
    let Checked { mut findings } = run::printed_by(|command| {
        command.env("DREAMWALK_NOW", now.to_string()).arg("--project").arg(&checkout.root);
        command.arg("--store").arg(folder).arg("check")
    })?;
    findings.retain(|finding| !FORM_RULES.iter().any(|rule| finding.rule.starts_with(rule)));
    Ok(findings)
}

fn matches(row: &Row, finding: &Finding) -> bool {
    let (ours, theirs) = (finding.subject.as_str(), row["subject"].as_str());
    let is_fault = row["label"] == "fault";
    if finding.path != row["note"] {
        // A pair of notes may be reported from either side.
        return is_fault && finding.path == theirs && ours == row["note"];
    }
    let are_long_enough = [ours, theirs].iter().all(|subject| subject.chars().count() >= SHORTEST_SUBJECT);
    let has_subject = are_long_enough && (ours.contains(theirs) || theirs.contains(ours));
    let has_line = finding.line.is_some_and(|line| line.to_string() == row["line"]);
    if !is_fault {
        return has_line && (has_subject || ours.is_empty());
    }
    has_subject || has_line || (INDEX_CLASSES.contains(&row["class"].as_str()) && finding.rule.starts_with("index-"))
}
