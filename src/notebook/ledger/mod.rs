//! The append-only record of decisions, in a line format that `ctx dream` shares.
//!
//! No line is ever changed or removed: an undo is one more entry. So an entry keeps its place, counted from 0, and the
//! ledger's length marks a moment in its history. A decision "stands" until it is undone.

mod entry;

use std::path::Path;

use anyhow::{Context, Result, ensure};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::disk;
use super::files::Notebook;
use crate::dream::ensure_known;
use crate::note::NotePath;
use crate::note::text::{self, BOM};
use crate::store::read_bytes;
pub use entry::{Decision, Entry, FileChange, GitMoment, Moved, Never, Seen};

const FILE: &str = "ledger.md";

/// The byte order mark with which Windows tools start a file in UTF-16.
const UTF16_BOM: [u8; 2] = [0xff, 0xfe];

#[derive(Debug, Default)]
pub struct Ledger {
    pub entries: Vec<Entry>,
    /// For each entry, whether it is a decision that has not been undone.
    standing: Vec<bool>,
    /// The places of the entries on each proposal, in order.
    by_proposal: FxHashMap<String, Vec<usize>>,
}

impl Ledger {
    pub fn read(notebook: &Notebook) -> Result<Self> {
        let file = notebook.file(FILE)?;
        if !file.exists() {
            return Ok(Self::default());
        }
        let entries = parse_entries(&read_lossily(&file)?);
        for version in entries.iter().filter_map(|entry| entry.version) {
            ensure_known(version).with_context(|| format!("cannot read {}", file.display()))?;
        }
        Ok(Self::of(entries))
    }

    fn of(entries: Vec<Entry>) -> Self {
        let mut standing = Vec::with_capacity(entries.len());
        let mut by_proposal = FxHashMap::<String, Vec<usize>>::default();
        by_proposal.reserve(entries.len());
        for (place, entry) in entries.iter().enumerate() {
            let places = by_proposal.entry(entry.proposal_id.clone()).or_default();
            if let Some(undone_transaction) = &entry.undoes {
                for &earlier in places.iter() {
                    if entries[earlier].transaction == *undone_transaction {
                        standing[earlier] = false;
                    }
                }
            }
            places.push(place);
            standing.push(entry.undoes.is_none());
        }
        Self { entries, standing, by_proposal }
    }

    pub fn append(notebook: &Notebook, entries: &[Entry]) -> Result<()> {
        let file = notebook.file(FILE)?;
        let mut lines = String::new();
        for entry in entries {
            lines.push_str(&format!("- {}\n", serde_json::to_string(entry)?));
        }
        disk::append_lines(&file, &lines)
    }

    /// Whether the entry at `place` is a decision that has not been undone.
    pub fn stands(&self, place: usize) -> bool {
        self.standing[place]
    }

    /// The decisions that have not been undone, with their places, oldest first.
    pub fn standing(&self) -> impl DoubleEndedIterator<Item = (usize, &Entry)> {
        self.entries.iter().enumerate().filter(|(place, _)| self.stands(*place))
    }

    /// Every entry on one proposal, with its place, oldest first.
    pub fn about(&self, id: &str) -> impl DoubleEndedIterator<Item = (usize, &Entry)> {
        let places = self.by_proposal.get(id).into_iter().flatten();
        places.map(|&place| (place, &self.entries[place]))
    }

    /// The latest standing decision on a proposal, among the entries from the place `since` on.
    pub fn decision(&self, id: &str, since: usize) -> Option<&Entry> {
        let (_, entry) = self.about(id).rfind(|&(place, _)| place >= since && self.stands(place))?;
        Some(entry)
    }

    pub fn declined(&self) -> Declined<'_> {
        let mut declined = Declined::default();
        for (_, entry) in self.standing() {
            declined.closed.extend(entry.closes.iter().map(String::as_str));
            match entry.never {
                Some(Never::Rule) => {
                    declined.rules.insert(&entry.rule);
                }
                Some(Never::Note) => declined.notes.extend(&entry.targets),
                None => {}
            }
        }
        declined
    }
}

/// A line that was cut short in the middle of a character must not hide the others, so invalid UTF-8 is no error.
fn read_lossily(file: &Path) -> Result<String> {
    let bytes = read_bytes(file).with_context(|| format!("cannot read {}", file.display()))?;
    ensure!(!bytes.starts_with(&UTF16_BOM), "cannot read {}: it is UTF-16; save it as UTF-8", file.display());
    match String::from_utf8(bytes) {
        Ok(text) => Ok(text),
        Err(invalid) => Ok(String::from_utf8_lossy(invalid.as_bytes()).into_owned()),
    }
}

/// Entries are large and a ledger only grows, so they are parsed into one allocation and then moved up within it.
#[expect(clippy::filter_map_identity, reason = "`flatten` would allocate anew")]
fn parse_entries(text: &str) -> Vec<Entry> {
    let lines: Vec<_> = text::lines(text.trim_start_matches(BOM)).map(|(_, line)| line).collect();
    let mut parsed = Vec::new();
    lines.into_par_iter().map(Entry::parse).collect_into_vec(&mut parsed);
    parsed.into_iter().filter_map(|entry| entry).collect()
}

/// What the reviewer does not want to be asked again.
#[derive(Default)]
pub struct Declined<'a> {
    /// The ids of the members that standing decisions have closed.
    pub closed: FxHashSet<&'a str>,
    pub rules: FxHashSet<&'a str>,
    pub notes: FxHashSet<&'a NotePath>,
}

impl Declined<'_> {
    /// Whether the reviewer has ruled out `rule`, or any of the `targets`.
    pub fn forbids(&self, rule: &str, targets: &[NotePath]) -> bool {
        self.rules.contains(rule) || targets.iter().any(|target| self.notes.contains(target))
    }
}
