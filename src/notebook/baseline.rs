//! The store's text as last seen, to notice what others remove and to merge whole-file changes.

use std::collections::BTreeMap;
use std::io::{BufWriter, Read};

use anyhow::{Context, Result};
use lz4_flex::frame::{FrameDecoder, FrameEncoder};
use serde::{Deserialize, Serialize};

use super::Notebook;
use super::ledger::{FileChange, Ledger};
use crate::diff::rebase;
use crate::dream::{Action, FORMAT, ensure_known};
use crate::note::{Hash, NotePath};
use crate::store::read_bytes;

const FILE: &str = "baseline.json.lz4";
const LARGEST: u64 = 2 << 30;

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Baseline<Text = String> {
    version: u32,
    /// How many ledger entries are already reflected in `notes`.
    ledger_length: usize,
    pub notes: BTreeMap<NotePath, Text>,
}

impl Baseline {
    pub fn read(notebook: &Notebook) -> Result<Self> {
        let file = notebook.file(FILE)?;
        if !file.exists() {
            return Ok(Self::default());
        }
        let read = || -> Result<Self> {
            let mut json = Vec::new();
            FrameDecoder::new(read_bytes(&file)?.as_slice()).take(LARGEST).read_to_end(&mut json)?;
            let baseline = serde_json::from_slice::<Self>(&json);
            ensure_known(match &baseline {
                Ok(baseline) => baseline.version,
                Err(_) => serde_json::from_slice::<super::Version>(&json)?.version,
            })?;
            Ok(baseline?)
        };
        read().with_context(|| format!("cannot read {}; move it away to start a new one", file.display()))
    }

    /// The baseline with our decisions since then carried out on it, so that they count as no loss.
    pub fn advanced(mut self, ledger: &Ledger, notebook: &Notebook) -> Self {
        let unseen = if self.notes.is_empty() { ledger.entries.len() } else { self.ledger_length };
        for entry in ledger.entries.iter().skip(unseen) {
            for change in &entry.files {
                let known = self.notes.remove(change.old_path()).filter(|_| entry.action != Some(Action::Restore));
                self.notes.extend(advance(known, change, notebook).map(|text| (change.path.clone(), text)));
            }
        }
        self
    }

    pub fn is_at(&self, ledger: &Ledger) -> bool {
        self.version == FORMAT && self.ledger_length == ledger.entries.len()
    }

    pub fn text_with(&self, path: &NotePath, hash: Hash) -> Option<&String> {
        self.notes.get(path).filter(|text| Hash::of(text) == hash)
    }
}

/// What others removed before our change stays in the text, unless the two overlap.
fn advance(known: Option<String>, change: &FileChange, notebook: &Notebook) -> Option<String> {
    let after = notebook.copy(change.after?)?;
    match known.zip(change.before.and_then(|hash| notebook.copy(hash))) {
        Some((known, before)) => Some(rebase(&before, &after, &known).unwrap_or(known)),
        None => Some(after),
    }
}

/// A baseline, ready to be written.
pub struct Packed(Vec<u8>);

impl Packed {
    pub fn of<Text: Serialize>(ledger: &Ledger, notes: BTreeMap<NotePath, Text>) -> Result<Self> {
        let mut encoder = BufWriter::new(FrameEncoder::new(Vec::new()));
        serde_json::to_writer(&mut encoder, &Baseline { version: FORMAT, ledger_length: ledger.entries.len(), notes })?;
        Ok(Self(encoder.into_inner().map_err(|failed| failed.into_error())?.finish()?))
    }

    pub fn write(&self, notebook: &Notebook) -> Result<()> {
        notebook.write_bytes(FILE, &self.0)
    }
}
