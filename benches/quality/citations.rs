//! How well stale citations are found.
//!
//! A row labels one `citation` in one `note`. Only labelled citations are scored, and those labelled `unsure` are not.

use std::path::Path;

use anyhow::Result;

use crate::labels::{Row, names_note, print_share};
use crate::run::{self, Finding};

#[derive(Default)]
struct Tally {
    stale: usize,
    flagged: usize,
    stale_and_flagged: usize,
    new_paths: usize,
    right_new_paths: usize,
}

pub fn measure(store: &Path, rows: &[Row]) -> Result<()> {
    let findings = run::findings(store, &["citation-deleted", "citation-moved"])?;
    let mut tally = Tally::default();
    for row in rows.iter().filter(|row| row["label"] != "unsure") {
        tally.add(row, findings.iter().find(|finding| is_about(finding, row)));
    }
    print_share("precision", tally.stale_and_flagged, tally.flagged);
    print_share("recall", tally.stale_and_flagged, tally.stale);
    print_share("new paths that are right", tally.right_new_paths, tally.new_paths);
    Ok(())
}

/// A label names only the cited file, while a finding may add a line, a symbol or an anchor.
fn is_about(finding: &Finding, row: &Row) -> bool {
    let file = finding.subject.split([':', '#']).next().unwrap_or_default();
    file == row["citation"] && names_note(&row["note"], &finding.path)
}

impl Tally {
    fn add(&mut self, row: &Row, finding: Option<&Finding>) {
        let is_stale = row["label"] != "fine";
        let is_flagged = finding.is_some();
        if is_stale != is_flagged {
            println!("wrong on {} in {}, labelled {}", row["citation"], row["note"], row["label"]);
        }
        self.stale += usize::from(is_stale);
        self.flagged += usize::from(is_flagged);
        self.stale_and_flagged += usize::from(is_stale && is_flagged);
        if let Some(new_path) = finding.and_then(|finding| finding.suggestion.as_ref()) {
            self.new_paths += 1;
            self.right_new_paths += usize::from(*new_path == row["new_path"]);
        }
    }
}
