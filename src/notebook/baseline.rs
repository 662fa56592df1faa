//! The store's text as last seen, to notice what others remove and to merge whole-file changes.
//!
//! A baseline records how long the ledger was when it was written. Later decisions are replayed on it, so that what
//! still differs from the live store is only what others did.

use std::collections::BTreeMap;
use std::io::{BufWriter, IntoInnerError, Read};
use std::path::Path;

use anyhow::{Context, Result};
use lz4_flex::frame::{FrameDecoder, FrameEncoder};
use serde::{Deserialize, Serialize};

use super::copies::CopyReader;
use super::files::{Notebook, VersionOnly};
use super::ledger::{FileChange, Ledger, Seen};
use crate::diff::rebase;
use crate::dream::{Action, FORMAT, ensure_known};
use crate::note::{Hash, NotePath, text};
use crate::store::read_bytes;

const FILE: &str = "baseline.json.lz4";

/// A damaged file could unpack to any size, so no more than these 2 GiB are read.
const LARGEST_UNPACKED: u64 = 2 << 30;

/// `Text` is a `String` in a baseline that was read. One that is being written may borrow its texts.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Baseline<Text = String> {
    version: u32,
    /// How many ledger entries are already reflected in `notes`.
    ledger_length: usize,
    pub notes: BTreeMap<NotePath, Text>,
}

impl Baseline {
    /// The baseline on disk, or an empty one if none has been written.
    pub fn read(notebook: &Notebook) -> Result<Self> {
        let file = notebook.file(FILE)?;
        if !file.exists() {
            return Ok(Self::default());
        }
        Self::unpack(&file).with_context(|| format!("cannot read {}; move it away to start a new one", file.display()))
    }

    fn unpack(file: &Path) -> Result<Self> {
        let packed = read_bytes(file)?;
        let mut json = Vec::new();
        FrameDecoder::new(packed.as_slice()).take(LARGEST_UNPACKED).read_to_end(&mut json)?;
        let baseline = serde_json::from_slice::<Self>(&json);
        let version = match &baseline {
            Ok(baseline) => baseline.version,
            Err(_) => serde_json::from_slice::<VersionOnly>(&json)?.version,
        };
        // A later format is the better explanation for a file that could not be parsed, so it is reported first.
        ensure_known(version)?;
        Ok(baseline?)
    }

    /// The baseline with our decisions since then carried out on it, so that they count as no loss.
    pub fn advanced(mut self, ledger: &Ledger, notebook: &Notebook) -> Self {
        if self.notes.is_empty() {
            return self;
        }
        let copies = notebook.copy_reader();
        for entry in ledger.entries.iter().skip(self.ledger_length) {
            for change in &entry.files {
                let mut last_seen = self.notes.remove(change.old_path());
                if entry.action == Some(Action::Restore) {
                    // Restoring settles what others removed, so the new text is taken as it is.
                    last_seen = None;
                }
                if let Some(text) = text_after(change, last_seen, &copies) {
                    self.notes.insert(change.path.clone(), text);
                }
            }
            // What the reviewer has kept or reverted is no loss to ask about.
            for Seen { path, after, .. } in &entry.seen {
                match after.and_then(|hash| copies.copy(hash)) {
                    Some(text) => self.notes.insert(path.clone(), text),
                    None => self.notes.remove(path),
                };
            }
        }
        self
    }

    /// Whether the baseline was written in this format, and nothing has been decided since.
    pub fn is_current(&self, ledger: &Ledger) -> bool {
        self.version == FORMAT && self.ledger_length == ledger.entries.len()
    }

    /// The text last seen at `path`, if it has this hash.
    pub fn text_with(&self, path: &NotePath, hash: Hash) -> Option<&String> {
        self.notes.get(path).filter(|text| Hash::of(text) == hash)
    }
}

/// The text that was `last_seen`, with our `change` made to it. `None` if the file is gone, or our copy of it.
///
/// What others removed before our change stays in the text, so that the loss can still be noticed.
fn text_after(change: &FileChange, last_seen: Option<String>, copies: &CopyReader) -> Option<String> {
    let after = copies.copy(change.after?)?;
    if let Some(last_seen) = last_seen
        && let Some(before) = change.before.and_then(|hash| copies.copy(hash))
    {
        let last_seen = text::with_line_ends_of(&before, &last_seen);
        // If our change overlaps theirs, the text stays as it was last seen.
        return Some(rebase(&before, &after, &last_seen).unwrap_or(last_seen));
    }
    Some(after)
}

/// A baseline that is compressed and ready to be written.
pub struct Packed(Vec<u8>);

impl Packed {
    /// `notes` must reflect every entry of `ledger`.
    pub fn of<Text: Serialize>(ledger: &Ledger, notes: BTreeMap<NotePath, Text>) -> Result<Self> {
        let baseline = Baseline { version: FORMAT, ledger_length: ledger.entries.len(), notes };
        let mut buffered = BufWriter::new(FrameEncoder::new(Vec::new()));
        serde_json::to_writer(&mut buffered, &baseline)?;
        let encoder = buffered.into_inner().map_err(IntoInnerError::into_error)?;
        Ok(Self(encoder.finish()?))
    }

    pub fn write(&self, notebook: &Notebook) -> Result<()> {
        notebook.write_bytes(FILE, &self.0)
    }
}
