//! What an agent hands in, as it is written, and the limits on it.
//!
//! A fault in one proposal must not cost the others, so each stays plain JSON until its turn comes.

use std::io::Read;

use anyhow::{Result, anyhow, ensure};
use clap::ValueEnum;
use itertools::Itertools;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::dream::{Action, Confidence, Generator, Refused, refuse};
use crate::note::text::one_line;
use crate::store::json_in;

const MOST_BYTES: usize = 4 << 20;
const MOST_PROPOSALS: usize = 100;
const MOST_EDITS: usize = 100;
const MOST_EVIDENCE: usize = 40;
/// In characters.
const LONGEST_AUTHOR: usize = 60;
const LONGEST_RATIONALE: usize = 1000;

/// The JSON schema of a batch.
pub fn schema() -> Value {
    serde_json::from_str(include_str!("../../assets/agent/schema.json")).expect("our own schema is JSON")
}

#[derive(Clone, Debug, Deserialize)]
#[serde(expecting = "an object with `author`, `summary` and `proposals`")]
pub struct Batch {
    pub author: String,
    #[serde(default)]
    pub summary: String,
    pub proposals: Vec<Value>,
    /// The notes that were read against the code, and need no further change.
    #[serde(default)]
    pub checked: Vec<String>,
}

impl Batch {
    pub fn read(input: impl Read) -> Result<Self> {
        let mut bytes = Vec::new();
        input.take(MOST_BYTES as u64 + 1).read_to_end(&mut bytes)?;
        ensure!(bytes.len() <= MOST_BYTES, "it is larger than the limit of {} MiB", MOST_BYTES >> 20);
        let batch: Self =
            json_in(&bytes).map_err(|cause| anyhow!("{cause:#}; `dreamwalk brief` ends with the format"))?;
        batch.within_limits()
    }

    pub fn within_limits(self) -> Result<Self> {
        let author = one_line(&self.author);
        ensure!(
            (1..=LONGEST_AUTHOR).contains(&author.chars().count()),
            "`author` must be a name of 1 to {LONGEST_AUTHOR} characters"
        );
        let passes_for_us = [Generator::Dreamwalk, Generator::Reviewer].map(|us| us.to_string());
        ensure!(!passes_for_us.contains(&author.to_lowercase()), "`author` cannot be “{author}”; give your own name");
        ensure!(self.proposals.len() <= MOST_PROPOSALS, "it has more than the limit of {MOST_PROPOSALS} proposals");
        Ok(Self { author, ..self })
    }
}

/// One proposal that has the right shape. Nothing that it says has been checked.
pub struct Offer {
    pub store: Option<String>,
    pub action: Action,
    pub rationale: String,
    pub confidence: Confidence,
    pub evidence: Vec<OfferedEvidence>,
    pub edits: Vec<OfferedEdit>,
}

#[derive(Deserialize)]
#[serde(expecting = "an object with `action`, `rationale`, `confidence`, `evidence` and `edits`")]
struct WrittenOffer {
    store: Option<String>,
    action: String,
    rationale: String,
    confidence: String,
    evidence: Vec<Value>,
    edits: Vec<Value>,
}

/// Which keys are set says what sort of evidence it is.
#[derive(Deserialize)]
#[serde(expecting = "an object")]
pub struct OfferedEvidence {
    pub file: Option<String>,
    pub path: Option<String>,
    pub quote: Option<String>,
    pub commit: Option<String>,
    pub absent: Option<String>,
    pub text: Option<String>,
}

/// A key that is not known is refused, since an edit without it would do something else than was meant.
#[derive(Deserialize)]
#[serde(tag = "op", rename_all = "lowercase", deny_unknown_fields, expecting = "an object with `op` and `path`")]
pub enum OfferedEdit {
    Replace { path: String, old: String, new: String },
    Create { path: String, text: String },
    Rewrite { path: String, text: String },
    Delete { path: String, into: Option<String> },
    Move { path: String, to: String },
    List { path: String, hook: Option<String> },
}

impl OfferedEdit {
    pub fn path(&self) -> &str {
        match self {
            Self::Replace { path, .. }
            | Self::Create { path, .. }
            | Self::Rewrite { path, .. }
            | Self::Delete { path, .. }
            | Self::Move { path, .. }
            | Self::List { path, .. } => path,
        }
    }
}

impl Offer {
    pub fn parse(json: &Value) -> Result<Self, Refused> {
        let written = WrittenOffer::deserialize(json).map_err(|cause| Refused(cause.to_string()))?;
        let Ok(action) = written.action.parse() else {
            refuse!("`action` must be one of: {}", Action::value_variants().iter().join(", "));
        };
        let Ok(confidence) = written.confidence.parse() else { refuse!("`confidence` must be low, med or high") };
        let rationale = one_line(&written.rationale);
        if !(1..=LONGEST_RATIONALE).contains(&rationale.chars().count()) {
            refuse!("`rationale` must say why, in 1 to {LONGEST_RATIONALE} characters");
        }
        if written.edits.is_empty() {
            refuse!("it has no edits; a note that is right as it is belongs in `checked`");
        }
        if written.evidence.is_empty() {
            refuse!("it has no evidence; give a quote from a file or a note, a commit, or an absent name");
        }
        Ok(Self {
            store: written.store,
            action,
            rationale,
            confidence,
            evidence: parse_each("evidence", &written.evidence, MOST_EVIDENCE)?,
            edits: parse_each("edits", &written.edits, MOST_EDITS)?,
        })
    }
}

fn parse_each<T: DeserializeOwned>(key: &str, items: &[Value], most: usize) -> Result<Vec<T>, Refused> {
    if items.len() > most {
        refuse!("`{key}` has more than the limit of {most} items; make it several proposals");
    }
    all_or_faults(key, items.iter().map(|item| T::deserialize(item).map_err(|cause| Refused(cause.to_string()))))
}

/// Every item of the list under `key`, or else the fault of each bad one, so that one round can mend them all.
pub fn all_or_faults<T>(key: &str, items: impl Iterator<Item = Result<T, Refused>>) -> Result<Vec<T>, Refused> {
    let placed = items.enumerate().map(|(index, item)| item.map_err(|why| format!("{key}[{index}]: {why}")));
    let (good, faults): (Vec<T>, Vec<String>) = placed.partition_result();
    if faults.is_empty() { Ok(good) } else { Err(Refused(faults.join("\n"))) }
}
