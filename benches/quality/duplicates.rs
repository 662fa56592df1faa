//! How well duplicates are ranked, and how many of the proposed merges are right.
//!
//! A row labels the pair of notes in its columns `a` and `b`. A pair with no row counts as no duplicate.

use std::path::Path;

use anyhow::Result;
use itertools::Itertools;

use crate::labels::{Row, names_note, print_share};
use crate::run;

/// How many of the highest-scoring findings the ranking is judged on.
const TOP: usize = 10;

pub fn measure(store: &Path, rows: &[Row]) -> Result<()> {
    let duplicates = rows.iter().filter(|row| row["label"] == "duplicate").collect_vec();
    measure_ranking(store, &duplicates)?;
    measure_merges(store, &duplicates)
}

fn is_among(duplicates: &[&Row], one: &str, other: &str) -> bool {
    duplicates.iter().any(|row| {
        let in_order = names_note(&row["a"], one) && names_note(&row["b"], other);
        let reversed = names_note(&row["a"], other) && names_note(&row["b"], one);
        in_order || reversed
    })
}

fn measure_ranking(store: &Path, duplicates: &[&Row]) -> Result<()> {
    let mut findings = run::findings(store, &["duplicate"])?;
    findings.sort_by(|a, b| b.score.unwrap_or(0.0).total_cmp(&a.score.unwrap_or(0.0)));
    let mut ranks = Vec::new();
    for (finding, rank) in findings.iter().zip(1..) {
        if is_among(duplicates, &finding.path, &finding.subject) {
            ranks.push(rank);
        }
    }
    let in_top = ranks.iter().filter(|rank| **rank <= TOP).count();
    println!("ranks of the labelled duplicates: {ranks:?}");
    print_share(&format!("precision in the top {TOP}"), in_top, TOP);
    print_share(&format!("recall in the top {TOP}"), in_top, duplicates.len());
    Ok(())
}

/// A merge of several notes counts once for each pair among them.
fn measure_merges(store: &Path, duplicates: &[&Row]) -> Result<()> {
    let mut proposed = 0;
    let mut right = 0;
    let mut wrong_but_confident = 0;
    for merge in run::proposals(store)?.iter().filter(|proposal| proposal.action == "merge") {
        for [one, other] in merge.targets.iter().array_combinations() {
            proposed += 1;
            if is_among(duplicates, one, other) {
                right += 1;
            } else if merge.confidence == "high" {
                wrong_but_confident += 1;
            }
        }
    }
    print_share("precision of proposed merges", right, proposed);
    print_share("recall of proposed merges", right, duplicates.len());
    println!("false merges with high confidence: {wrong_but_confident}");
    Ok(())
}
