//! `propose`: taking in a batch, and telling its author what became of each proposal.

use std::fs::File;
use std::io;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use itertools::Itertools;
use serde_json::{Value, json};

use super::exit::Exit;
use super::output::Output;
use crate::agent::batch::Batch;
use crate::agent::intake::{self, Mode, Receipt};
use crate::note::text::{count, one_line};
use crate::review::{Inbox, NO_STORE};

pub fn run(inbox: &Inbox, file: &Path, mode: Mode, out: Output) -> Result<Exit> {
    ensure!(!inbox.stores.is_empty(), NO_STORE);
    let batch = if file == "-" {
        Batch::read(io::stdin()).context("cannot take the proposals on standard input")?
    } else {
        let read = File::open(file).map_err(Into::into).and_then(Batch::read);
        read.with_context(|| format!("cannot take the proposals in {}", file.display()))?
    };
    let receipt = intake::hand_in(&inbox.stores.iter().map(|loaded| &loaded.open).collect_vec(), &batch, mode)?;
    out.print(|| as_json(&receipt), || as_text(&receipt, mode));
    Ok(if receipt.refused.is_empty() { Exit::Done } else { Exit::Refused })
}

fn as_json(receipt: &Receipt) -> Value {
    json!({
        "taken": receipt.taken.iter().map(|taken| &taken.id).collect_vec(),
        "refused": receipt.refused,
        "warnings": receipt.warnings,
        "unknown_notes": receipt.unknown,
    })
}

fn as_text(receipt: &Receipt, mode: Mode) -> Vec<String> {
    let taken = if mode == Mode::DryRun { "would be taken" } else { "taken" };
    let mut lines = Vec::new();
    for one in &receipt.taken {
        lines.push(format!("Proposal {} ({}): {taken} as {}", one.index, one.path, one.id));
        let warnings = receipt.warnings.iter().filter(|warning| warning.index == one.index);
        lines.extend(warnings.map(|warning| format!("  the owner is told: {}", one_line(&warning.reason))));
    }
    for refusal in &receipt.refused {
        lines.push(format!("Proposal {}: refused", refusal.index));
        lines.extend(refusal.reason.lines().map(|fault| format!("  {fault}")));
    }
    if !receipt.unknown.is_empty() {
        lines.push(format!(
            "Not recorded as checked, since no note, or more than one, has the name: {}",
            receipt.unknown.join(", ")
        ));
    }
    let next = match mode {
        Mode::DryRun => "Nothing was handed in.",
        _ if receipt.taken.is_empty() => "No note was changed.",
        _ => "No note was changed. Review with `dreamwalk`.",
    };
    lines.push(format!(
        "{} {taken}, {} refused. {next}",
        count(receipt.taken.len(), "proposal"),
        receipt.refused.len()
    ));
    lines
}
