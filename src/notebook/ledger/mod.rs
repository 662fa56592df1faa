//! The append-only record of decisions, in a line format that `ctx dream` shares.
//!
//! No line is ever changed or removed: an undo is one more entry. So an entry keeps its place, counted from 0, and the
//! ledger's length marks a moment in its history. A decision "stands" until it is undone.

mod damage;
mod entry;

use std::path::Path;

use anyhow::{Context, Result, ensure};
use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::disk;
use super::files::Notebook;
use crate::dream::{Dream, ensure_known};
use crate::note::NotePath;
use crate::note::text::{self, BOM};
use crate::store::{Problem, is_utf16, read_bytes};
use damage::Damage;
pub use entry::{Decision, Entry, FileChange, GitMoment, Moved, Never, Seen};

const FILE: &str = "ledger.md";

#[derive(Debug, Default)]
pub struct Ledger {
    pub entries: Vec<Entry>,
    /// For each entry, whether it is a decision that has not been undone.
    standing: Vec<bool>,
    /// The places of the entries on each proposal, in order.
    by_proposal: FxHashMap<String, Vec<usize>>,
    damage: Vec<Damage>,
}

impl Ledger {
    pub fn read(notebook: &Notebook) -> Result<Self> {
        let file = notebook.file(FILE)?;
        if !file.exists() {
            return Ok(Self::default());
        }
        let (entries, damage) = parse_entries(&read_lossily(&file)?);
        for version in entries.iter().filter_map(|entry| entry.version) {
            ensure_known(version).with_context(|| format!("cannot read {}", file.display()))?;
        }
        Ok(Self::of(entries, damage))
    }

    fn of(entries: Vec<Entry>, damage: Vec<Damage>) -> Self {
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
        Self { entries, standing, by_proposal, damage }
    }

    pub fn problems(&self, notebook: &Notebook) -> impl Iterator<Item = Problem> {
        self.damage.iter().map(|damage| {
            let message = format!("line {} is damaged, so its decision is forgotten; mend or delete it", damage.line);
            Problem::new(notebook.folder.join(FILE).display(), message)
        })
    }

    /// The number of a damaged line that may be a part of `transaction`, or may have been written after it.
    pub fn damage_since(&self, transaction: &str) -> Option<usize> {
        let places = self.entries.iter().positions(|entry| entry.transaction == transaction).collect_vec();
        // The line above a transaction is no part of it if all of its entries are there.
        let is_whole = |first: &usize| self.entries[*first].one_of == Some(places.len());
        let entries_above = places.first().map_or(usize::MAX, |first| first + usize::from(is_whole(first)));
        self.damage.iter().find(|damage| damage.may_be_from(transaction, entries_above)).map(|damage| damage.line)
    }

    pub fn append(notebook: &Notebook, entries: &[Entry]) -> Result<()> {
        let lines: String = entries.iter().map(line_for).try_collect()?;
        disk::append_lines(&notebook.file(FILE)?, &lines)
    }

    /// Takes off the start of a line that a crash left while `entries` were being added. It was never an entry.
    pub fn drop_unfinished_line(notebook: &Notebook, entries: &[Entry]) -> Result<()> {
        let file = notebook.file(FILE)?;
        let Ok(bytes) = read_bytes(&file) else { return Ok(()) };
        let last = bytes.rsplit(|byte| *byte == b'\n').next().unwrap_or_default();
        let lines: Vec<_> = entries.iter().map(line_for).try_collect()?;
        let is_unfinished = |line: &String| line.as_bytes().starts_with(last) && last.len() < line.trim_end().len();
        if !last.is_empty() && lines.iter().any(is_unfinished) {
            disk::shorten(&file, bytes.len() - last.len())?;
        }
        Ok(())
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

    /// The latest standing decision on a proposal.
    pub fn decision(&self, id: &str) -> Option<&Entry> {
        let (_, entry) = self.about(id).rfind(|&(place, _)| self.stands(place))?;
        Some(entry)
    }

    /// The standing decision on a proposal of `dream`. Its name in an entry holds even if a line above has been lost.
    pub fn decision_in(&self, dream: &Dream, id: &str) -> Option<&Entry> {
        let is_on_it = |place: usize, entry: &Entry| place >= dream.ledger_length || entry.dream == dream.id;
        self.about(id).rfind(|&(place, entry)| self.stands(place) && is_on_it(place, entry)).map(|(_, entry)| entry)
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

fn line_for(entry: &Entry) -> Result<String> {
    Ok(format!("- {}\n", serde_json::to_string(entry)?))
}

/// A line that was cut short in the middle of a character must not hide the others, so invalid UTF-8 is no error.
fn read_lossily(file: &Path) -> Result<String> {
    let bytes = read_bytes(file).with_context(|| format!("cannot read {}", file.display()))?;
    ensure!(!is_utf16(&bytes), "cannot read {}: it is UTF-16; save it as UTF-8", file.display());
    match String::from_utf8(bytes) {
        Ok(text) => Ok(text),
        Err(invalid) => Ok(String::from_utf8_lossy(invalid.as_bytes()).into_owned()),
    }
}

/// Entries are large and a ledger only grows, so they are parsed into one allocation and then moved up within it.
#[expect(clippy::filter_map_identity, reason = "`flatten` would allocate anew")]
fn parse_entries(text: &str) -> (Vec<Entry>, Vec<Damage>) {
    let lines: Vec<_> = text::lines(text.trim_start_matches(BOM)).map(|(_, line)| line).collect();
    let mut parsed = Vec::new();
    lines.par_iter().map(|line| Entry::parse(line)).collect_into_vec(&mut parsed);
    let (mut damage, mut place) = (Vec::new(), 0);
    for ((line, entry), number) in lines.iter().zip(&parsed).zip(1..) {
        damage.extend(Damage::of(line, entry.as_ref(), number, place));
        place += usize::from(entry.is_some());
    }
    (parsed.into_iter().filter_map(|entry| entry).collect(), damage)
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
