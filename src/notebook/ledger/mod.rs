//! The append-only record of decisions, in a line format that `ctx dream` shares.

use anyhow::{Context, Result};
use jiff::Timestamp;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::{Notebook, disk};
use crate::dream::{Action, Forwarding, ensure_known};
use crate::note::text::{self, BOM};
use crate::note::{Hash, NotePath};
use crate::store::read_bytes;

const FILE: &str = "ledger.md";

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Decision {
    Accepted,
    Rejected,
    Amended,
    Undone,
    /// Another tool's word. It still closes the proposal.
    #[default]
    #[serde(other)]
    Decided,
}

/// A standing wish that came with a rejection.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, strum::Display, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Never {
    /// Never propose this rule in this store
    #[strum(to_string = "never this rule here")]
    Rule,
    /// Leave the proposal's notes alone
    #[strum(to_string = "leave this note alone")]
    Note,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Entry {
    pub proposal_id: String,
    pub decision: Decision,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub action: Option<Action>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub at: Option<Timestamp>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub note: Option<String>,
    /// Absent from the lines of other tools, as is all that follows.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub version: Option<u32>,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub transaction: String,
    /// The transaction in which this proposal's decision is taken back.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub undoes: Option<String>,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub dream: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub rule: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub label: String,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub targets: Vec<NotePath>,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub rationale: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub amended_rationale: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub proposed_action: Option<Action>,
    /// The members that are not to be proposed again.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub closes: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub never: Option<Never>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub files: Vec<FileChange>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub forwardings: Vec<Forwarding>,
}

/// One file before and after. The texts are among the notebook's copies; `None` is no file.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FileChange {
    pub path: NotePath,
    pub before: Option<Hash>,
    pub after: Option<Hash>,
    /// Where it was before, if it moved.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub from: Option<NotePath>,
    /// Only its links or index lines followed a change made elsewhere.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub derived: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub mode: Option<u32>,
    /// How many folders were made for the file, which go with it if they are left empty.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub folders: Option<usize>,
}

impl FileChange {
    pub fn old_path(&self) -> &NotePath {
        self.from.as_ref().unwrap_or(&self.path)
    }
}

impl Entry {
    pub fn is_ours(&self) -> bool {
        self.version.is_some()
    }

    pub fn is_taken(&self) -> bool {
        matches!(self.decision, Decision::Accepted | Decision::Amended)
    }

    fn parse(line: &str) -> Option<Self> {
        let json = line.trim().strip_prefix("- ")?;
        let typed = serde_json::from_str::<Self>(json).ok().filter(Self::is_ours);
        typed.or_else(|| {
            // ctx reads keys in any case, and any word as an action.
            let keys: Map<String, Value> = serde_json::from_str(json).ok()?;
            let get = |key: &str| keys.iter().find(|(name, _)| name.eq_ignore_ascii_case(key)).map(|(_, value)| value);
            let text = |key: &str| get(key).and_then(Value::as_str);
            Some(Self {
                proposal_id: text("proposal_id")?.to_owned(),
                decision: get("decision").and_then(|word| Decision::deserialize(word).ok()).unwrap_or_default(),
                action: text("action").and_then(|action| action.parse().ok()),
                at: text("at").map(str::parse).transpose().ok()?,
                note: text("note").map(str::to_owned),
                version: get("version")
                    .and_then(|version| version.as_u64()?.try_into().ok())
                    .filter(|v| ensure_known(*v).is_err()),
                ..Self::default()
            })
        })
    }
}

#[derive(Debug, Default)]
pub struct Ledger {
    pub entries: Vec<Entry>,
    /// For each entry, whether it is a decision that has not been undone.
    standing: Vec<bool>,
    by_proposal: FxHashMap<String, Vec<usize>>,
}

impl Ledger {
    pub fn read(notebook: &Notebook) -> Result<Self> {
        let file = notebook.file(FILE)?;
        if !file.exists() {
            return Ok(Self::default());
        }
        let cannot = || format!("cannot read {}", file.display());
        let bytes = read_bytes(&file).with_context(cannot)?;
        anyhow::ensure!(!bytes.starts_with(&[0xff, 0xfe]), "{}: it is UTF-16; save it as UTF-8", cannot());
        let text = String::from_utf8(bytes).unwrap_or_else(|bad| String::from_utf8_lossy(bad.as_bytes()).into_owned());
        let lines: Vec<_> = text::lines(text.trim_start_matches(BOM)).map(|(_, line)| line).collect();
        // Collected in place, and then thinned in place: entries are large, and a ledger only grows.
        let mut parsed = Vec::new();
        lines.into_par_iter().map(Entry::parse).collect_into_vec(&mut parsed);
        #[expect(clippy::filter_map_identity, reason = "`flatten` would allocate anew")]
        let entries: Vec<_> = parsed.into_iter().filter_map(|entry| entry).collect();
        entries.iter().filter_map(|entry| entry.version).try_for_each(ensure_known).with_context(cannot)?;
        let mut ledger = Self::default();
        ledger.by_proposal.reserve(entries.len());
        for (at, entry) in entries.iter().enumerate() {
            let earlier = ledger.by_proposal.entry(entry.proposal_id.clone()).or_default();
            for undone in
                earlier.iter().filter(|earlier| Some(&entries[**earlier].transaction) == entry.undoes.as_ref())
            {
                ledger.standing[*undone] = false;
            }
            earlier.push(at);
            ledger.standing.push(entry.undoes.is_none());
        }
        Ok(Self { entries, ..ledger })
    }

    pub fn append(notebook: &Notebook, entries: &[Entry]) -> Result<()> {
        let lines = entries.iter().map(|entry| Ok(format!("- {}\n", serde_json::to_string(entry)?)));
        disk::append_lines(&notebook.file(FILE)?, &lines.collect::<Result<String>>()?)
    }

    pub fn stands(&self, at: usize) -> bool {
        self.standing[at]
    }

    /// The decisions that have not been undone, with their places, oldest first.
    pub fn standing(&self) -> impl DoubleEndedIterator<Item = (usize, &Entry)> {
        self.entries.iter().enumerate().filter(|(at, _)| self.standing[*at])
    }

    /// Every entry on one proposal, with its place.
    pub fn about(&self, id: &str) -> impl DoubleEndedIterator<Item = (usize, &Entry)> {
        self.by_proposal.get(id).into_iter().flatten().map(|at| (*at, &self.entries[*at]))
    }

    /// The latest standing decision on a proposal, among the entries from `since` on.
    pub fn decision(&self, id: &str, since: usize) -> Option<&Entry> {
        self.about(id).rev().find(|(at, _)| *at >= since && self.standing[*at]).map(|(_, entry)| entry)
    }

    pub fn declined(&self) -> Declined<'_> {
        let mut declined = Declined::default();
        for (_, entry) in self.standing() {
            declined.closed.extend(entry.closes.iter().map(String::as_str));
            match entry.never {
                Some(Never::Rule) => drop(declined.rules.insert(&entry.rule)),
                Some(Never::Note) => declined.notes.extend(&entry.targets),
                None => {}
            }
        }
        declined
    }
}

/// What the reviewer does not want to be asked again.
#[derive(Default)]
pub struct Declined<'a> {
    pub closed: FxHashSet<&'a str>,
    pub rules: FxHashSet<&'a str>,
    pub notes: FxHashSet<&'a NotePath>,
}

impl Declined<'_> {
    pub fn forbid(&self, rule: &str, targets: &[NotePath]) -> bool {
        self.rules.contains(rule) || targets.iter().any(|target| self.notes.contains(target))
    }
}
