//! One line of the ledger: a decision on one proposal, and the files that it changed.
//!
//! The names of the fields are stored, and other tools read and write the first five.

use std::path::{Path, PathBuf};

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::dream::{Action, Forwarding, ensure_known};
use crate::note::{Hash, NotePath};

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

/// What the reviewer asked never to be proposed again, along with a rejection.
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
    /// The format's version. The lines of other tools lack this field, and all that follow.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub version: Option<u32>,
    /// The id that the entries which were written together share.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub transaction: String,
    /// How many entries of this ledger belong to its transaction, itself included. Older entries do not say.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub one_of: Option<usize>,
    /// For an undo, the transaction whose decision on this proposal it takes back.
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
    /// Whether only a part of the proposal or the change was taken.
    #[serde(rename = "partial", skip_serializing_if = "std::ops::Not::not")]
    pub is_partial: bool,
    /// For a decision on what someone else changed: the texts that now count as seen.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub seen: Vec<Seen>,
    /// Where git stood when they were.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub seen_at: Option<GitMoment>,
    /// For one side of a move between two stores: the root of the other.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub moved: Option<Moved>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Moved {
    To(PathBuf),
    From(PathBuf),
}

impl Moved {
    pub fn other_store(&self) -> &Path {
        match self {
            Self::To(root) | Self::From(root) => root,
        }
    }
}

/// What the reviewer had seen of one file before a decision, and after it. The texts are among the copies.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Seen {
    pub path: NotePath,
    pub before: Option<Hash>,
    pub after: Option<Hash>,
}

impl Seen {
    pub fn reversed(&self) -> Self {
        Self { path: self.path.clone(), before: self.after, after: self.before }
    }
}

/// A place in a repository's reflog.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct GitMoment {
    pub head: String,
    /// The time of the newest entry in seconds, and how many entries have that time or a later one.
    pub time: i64,
    pub entries: usize,
}

/// One file before and after. The texts are among the notebook's copies; `None` is no file.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FileChange {
    pub path: NotePath,
    pub before: Option<Hash>,
    pub after: Option<Hash>,
    /// Where the file was before, if it moved.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub from: Option<NotePath>,
    /// Whether only the file's links or index lines followed a change made elsewhere.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub derived: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub mode: Option<u32>,
    /// How many folders were made for the file, which go with it if they are left empty.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub folders: Option<usize>,
}

impl FileChange {
    /// Where the file was before the change, whether or not it moved.
    pub fn old_path(&self) -> &NotePath {
        self.from.as_ref().unwrap_or(&self.path)
    }
}

impl Entry {
    /// Whether dreamwalk wrote the entry, rather than another tool.
    pub fn is_ours(&self) -> bool {
        self.version.is_some()
    }

    /// Whether the proposal was carried out, as it was or amended.
    pub fn is_applied(&self) -> bool {
        matches!(self.decision, Decision::Accepted | Decision::Amended)
    }

    /// Whether it is about what someone else changed, rather than about a proposal.
    pub fn is_on_a_change(&self) -> bool {
        !self.seen.is_empty()
    }

    /// Whether it brought a note's text in from another store.
    pub fn is_an_arrival(&self) -> bool {
        matches!(self.moved, Some(Moved::From(_)))
    }

    /// "accepted", "partly accepted", "kept"
    pub fn verb(&self) -> String {
        let verb = match (self.decision, self.action) {
            (Decision::Undone, _) => return self.decision.to_string(),
            (_, Some(Action::Revert)) => "reverted".to_owned(),
            (_, Some(Action::Revise)) if self.is_on_a_change() => "edited".to_owned(),
            _ if self.is_on_a_change() => "kept".to_owned(),
            _ if self.is_partial => Decision::Accepted.to_string(),
            (decision, _) => decision.to_string(),
        };
        if self.is_partial { format!("partly {verb}") } else { verb }
    }

    /// The entry on a line of the ledger. `None` for any other line, such as a heading or one that was cut short.
    pub fn parse(line: &str) -> Option<Self> {
        let json = line.trim().strip_prefix("- ")?;
        match serde_json::from_str::<Self>(json) {
            Ok(entry) if entry.is_ours() => Some(entry),
            _ => Self::parse_loosely(json),
        }
    }

    /// Reads a line as ctx does: keys may be in any letter case, and any word may stand for the action.
    fn parse_loosely(json: &str) -> Option<Self> {
        let fields = LooseFields(serde_json::from_str(json).ok()?);
        let at = match fields.text("at") {
            Some(written) => Some(written.parse().ok()?),
            None => None,
        };
        Some(Self {
            proposal_id: fields.text("proposal_id")?.to_owned(),
            decision: fields.get("decision").and_then(|word| Decision::deserialize(word).ok()).unwrap_or_default(),
            action: fields.text("action").and_then(|action| action.parse().ok()),
            at,
            note: fields.text("note").map(str::to_owned),
            version: fields.unknown_version(),
            ..Self::default()
        })
    }
}

/// A JSON object whose keys are matched in any letter case.
struct LooseFields(Map<String, Value>);

impl LooseFields {
    fn get(&self, key: &str) -> Option<&Value> {
        self.0.iter().find(|(name, _)| name.eq_ignore_ascii_case(key)).map(|(_, value)| value)
    }

    fn text(&self, key: &str) -> Option<&str> {
        self.get(key)?.as_str()
    }

    /// The version, if a later dreamwalk wrote the line. It is kept so that the ledger is refused rather than misread.
    fn unknown_version(&self) -> Option<u32> {
        let version = self.get("version")?.as_u64()?.try_into().ok()?;
        if ensure_known(version).is_ok() { None } else { Some(version) }
    }
}
