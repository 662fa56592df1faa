//! The text of a fixture's snapshot: each finding, then each proposal with its diffs.
//!
//! It holds no id and no path of the scratch machine, so it changes only when the rule's behaviour does.

use itertools::Itertools;
use serde_json::Value;

use crate::support::{list, text};

/// A run of more lines than this that differ only in their digits is cut down to its two ends.
const LONGEST_RUN: usize = 4;

/// `proposals` are as `show` prints them.
pub fn of(findings: &[Value], proposals: &[Value]) -> String {
    let mut lines = findings.iter().map(finding_line).collect_vec();
    for proposal in proposals {
        lines.push(String::new());
        lines.extend(proposal_lines(proposal));
        for change in list(&proposal["changes"]) {
            lines.extend(change_lines(change));
        }
    }
    without_long_runs(&lines).join("\n").trim().to_owned()
}

fn finding_line(finding: &Value) -> String {
    let mut line = format!("{} {}: {}", text(&finding["severity"]), place(finding), text(&finding["message"]));
    for key in ["subject", "suggestion"] {
        if let Some(value) = finding[key].as_str() {
            line += &format!(" [{key}: {value}]");
        }
    }
    line
}

fn proposal_lines(proposal: &Value) -> Vec<String> {
    let action = text(&proposal["action"]);
    let confidence = text(&proposal["confidence"]);
    let mut lines = vec![format!("== {action} ({confidence}): {}", text(&proposal["rationale"]))];
    if let Some(reason) = proposal["lowered"]["reason"].as_str() {
        lines.push(format!("lowered: {reason}"));
    }
    for evidence in list(&proposal["evidence"]) {
        let said = format!("{} {}", place(evidence), text(&evidence["text"]));
        lines.push(format!("evidence: {}", said.trim()));
    }
    for notice in list(&proposal["notices"]) {
        lines.push(format!("notice: {}", text(notice)));
    }
    // Nearly every proposal can be amended to `keep`, so that choice says nothing about the rule.
    for choice in list(&proposal["choices"]).iter().filter(|choice| choice["action"] != "keep") {
        lines.push(format!("choice: {}", text(&choice["label"])));
    }
    for lost in list(&proposal["lost"]) {
        lines.push(format!("lost: {} {}", place(lost), text(&lost["text"])));
    }
    lines
}

/// A line that names the file, then the hunks of its diff.
fn change_lines(change: &Value) -> Vec<String> {
    let operation = text(&change["op"]);
    let path = text(&change["path"]);
    let mut lines = match change["from"].as_str() {
        Some(from) => vec![format!(">> {operation} {from} to {path}")],
        None => vec![format!(">> {operation} {path}")],
    };
    let hunks = text(&change["diff"]).lines().skip_while(|line| !line.starts_with("@@"));
    lines.extend(hunks.map(|line| line.trim_end().to_owned()));
    lines
}

/// Where a finding, a piece of evidence or a lost fact points: a file and maybe a line, a commit, or both.
fn place(value: &Value) -> String {
    let file = value["path"].as_str().or(value["file"].as_str()).unwrap_or_default();
    let in_file = match value["line"].as_u64() {
        Some(line) => format!("{file}:{line}"),
        None => file.to_owned(),
    };
    match value["commit"].as_str() {
        Some(commit) => format!("{in_file} commit {commit:.8}").trim_start().to_owned(),
        None => in_file,
    }
}

/// Keeps the snapshot of a fixture with a long `repeat` step short.
fn without_long_runs(lines: &[String]) -> Vec<String> {
    let mut kept = Vec::new();
    for run in lines.chunk_by(|one, next| without_digits(one) == without_digits(next)) {
        if run.len() > LONGEST_RUN {
            kept.push(run[0].clone());
            kept.push(format!("⋯ {} more like these", run.len() - 2));
            kept.push(run[run.len() - 1].clone());
        } else {
            kept.extend_from_slice(run);
        }
    }
    kept
}

fn without_digits(line: &str) -> String {
    line.split(|letter: char| letter.is_ascii_digit()).join("")
}
