//! One change that can be decided alone.
//!
//! A proposal's id is a hash of its action, its targets and the text that it is about. So the same fault gets the same
//! id in every dream, and a rejection holds until that text changes. These types are stored as they are, which makes
//! their serde names a part of the notebook's format.

use std::path::PathBuf;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::{Edit, Evidence, Origin, Stance};
use crate::note::{NotePath, short_id};

/// ctx never reopens an id that has been decided. To bring a proposal back, its id gains this and a number.
pub const AGAIN: &str = "-again";

/// The id that a proposal had before it was brought back: `abc`, for `abc-again2`.
pub fn first_id(id: &str) -> &str {
    match id.rsplit_once(AGAIN) {
        Some((first, number)) if number.parse::<u32>().is_ok() => first,
        _ => id,
    }
}

/// What sort of change a proposal makes. Its edits say what exactly is written.
// The variants have no doc comments, since clap would print them in `--help`.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    Hash,
    PartialOrd,
    Ord,
    Serialize,
    Deserialize,
    strum::Display,
    strum::EnumString,
    clap::ValueEnum,
)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case", ascii_case_insensitive)]
pub enum Action {
    Merge,
    Prune,
    Promote,
    Archive,
    MarkBlog,
    #[default]
    Keep,
    Rename,
    Extract,
    Repair,
    Relink,
    Reindex,
    Revise,
    Resolve,
    Redact,
    Restore,
    Revert,
    Move,
}

impl Action {
    /// Whether it takes notes or their text away, and so has to pass the gate.
    pub fn is_destructive(self) -> bool {
        matches!(self, Self::Merge | Self::Prune)
    }
}

/// How sure the author of a proposal is.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Serialize,
    Deserialize,
    strum::Display,
    strum::EnumString,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
pub enum Confidence {
    #[default]
    Low,
    #[serde(alias = "medium")]
    #[strum(to_string = "med", serialize = "medium")]
    Med,
    High,
}

/// What an idea was judged to be.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, strum::Display, strum::EnumString)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case", ascii_case_insensitive)]
pub enum Class {
    Implemented,
    Duplicate,
    Meritorious,
    Sidenote,
    BlogCandidate,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Proposal {
    pub id: String,
    #[serde(rename = "rule")]
    pub origin: Origin,
    pub action: Action,
    /// The notes that it is about.
    pub targets: Vec<NotePath>,
    /// A few words that name it in a list.
    pub label: String,
    pub confidence: Confidence,
    pub rationale: String,
    pub evidence: Vec<Evidence>,
    pub stances: Vec<Stance>,
    /// The fixes that it makes: one, or several in a batch.
    pub members: Vec<Member>,
    /// What the reviewer can choose to do instead, by amending it.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub choices: Vec<Choice>,
    /// Consequences that the diff does not show.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub notices: Vec<String>,
    /// What its author says must survive.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub preserve: Vec<String>,
    /// Set if the gate stopped the action that it first had.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub lowered: Option<Lowered>,
    /// Set if it is about an idea.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub class: Option<Class>,
    /// Who wrote it, unless the offline engine did.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub author: Option<String>,
    /// Whether later dreams carry it over for as long as it applies, since they might not find it again.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub lasting: bool,
    /// Whether the user asked for it with `--strict`, and so wants the index bare even though it has room.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub strict: bool,
    /// When it was first proposed, if an older dream did that.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub since: Option<Timestamp>,
    /// The fixes of ours that it stands in for, if it was handed in.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub replaces: Vec<Replaced>,
    /// The claims that our rules found stale and that it takes away, as they are written. Only if it was handed in.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub mends: Vec<String>,
    /// A hash of the lines that it changes, if it was handed in. A rejection that gives no reason closes this too,
    /// since an agent never words a fix in the same way twice.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub lines_key: Option<String>,
    /// Set if it takes its note to another store.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub destination: Option<Destination>,
}

/// Where a note is to go.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Destination {
    /// The root of a store. It is only ever looked up among the stores that were found.
    pub store: PathBuf,
    /// The file that takes in the note's text. Without one, the note keeps its own path.
    pub file: Option<NotePath>,
}

/// A member of a proposal in one of our dreams.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Replaced {
    pub dream: String,
    pub key: String,
}

/// The fix for one finding.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Member {
    /// A hash of what it is about. A rejection is remembered by it.
    pub key: String,
    pub label: String,
    pub targets: Vec<NotePath>,
    pub edits: Vec<Edit>,
    /// What the reviewer can have it do instead. Picking one picks it for every member that offers it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub choices: Vec<Choice>,
}

impl Member {
    /// Its targets, and the notes that it edits.
    pub fn paths(&self) -> impl Iterator<Item = &NotePath> {
        self.targets.iter().chain(self.edits.iter().filter_map(Edit::path))
    }
}

/// Other edits that the reviewer can accept in place of a proposal's own.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Choice {
    pub action: Action,
    /// The side that wins, in a `resolve`.
    pub keep: Option<NotePath>,
    pub label: String,
    pub edits: Vec<Edit>,
}

impl Choice {
    pub fn new(action: Action, label: impl Into<String>, edits: Vec<Edit>) -> Self {
        Self { action, keep: None, label: label.into(), edits }
    }

    /// The option of the `amend` command that picks this choice.
    pub fn flag(&self) -> String {
        match &self.keep {
            Some(path) => format!("--keep {path}"),
            None => format!("--action {}", self.action),
        }
    }
}

/// A destructive action that the gate stopped, and why it did.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Lowered {
    pub from: Action,
    pub reason: String,
}

impl Proposal {
    /// Every key has a default, so any JSON object reads as a proposal, if only as a blank one.
    pub fn is_filled_in(&self) -> bool {
        !self.id.is_empty() && (!self.targets.is_empty() || !self.members.is_empty())
    }

    /// A proposal with one member and no edits yet. `about` is the text that it concerns: a rejection holds until that
    /// changes.
    pub fn new(action: Action, targets: &[&NotePath], about: &str, rationale: impl Into<String>) -> Self {
        let targets: Vec<NotePath> = targets.iter().map(|path| (*path).clone()).collect();
        let action_name = action.to_string();
        let key = short_id([action_name.as_str(), about].into_iter().chain(targets.iter().map(NotePath::as_str)));
        let label = targets.first().map(NotePath::topic).unwrap_or_default().to_owned();
        let member = Member { key: key.clone(), label: label.clone(), targets: targets.clone(), ..Member::default() };
        let rationale = rationale.into();
        Self { id: key, action, targets, label, rationale, members: vec![member], ..Self::default() }
    }

    /// Sets the edits of its first member.
    pub fn editing(mut self, edits: impl IntoIterator<Item = Edit>) -> Self {
        if let Some(member) = self.members.first_mut() {
            member.edits = edits.into_iter().collect();
        }
        self
    }

    /// Sets its confidence, and adds to its evidence.
    pub fn backed(mut self, confidence: Confidence, evidence: impl IntoIterator<Item = Evidence>) -> Self {
        self.confidence = confidence;
        self.evidence.extend(evidence);
        self
    }

    /// Sets its id and the key of each member, by which a rejection is remembered.
    pub fn keyed(mut self, key: String) -> Self {
        for member in &mut self.members {
            member.key.clone_from(&key);
        }
        self.id = key;
        self
    }

    /// Sets its label, and that of each member.
    pub fn labelled(mut self, label: impl Into<String>) -> Self {
        self.label = label.into();
        for member in &mut self.members {
            member.label.clone_from(&self.label);
        }
        self
    }

    /// Adds a choice.
    pub fn with_choice(mut self, choice: Choice) -> Self {
        self.choices.push(choice);
        self
    }

    /// Adds a notice.
    pub fn with_notice(mut self, notice: impl Into<String>) -> Self {
        self.notices.push(notice.into());
        self
    }

    /// The edits of all its members.
    pub fn edits(&self) -> impl Iterator<Item = &Edit> {
        self.members.iter().flat_map(|member| &member.edits)
    }

    /// A secret must go wherever it stands, and what was lost must come back.
    pub(crate) fn is_needed_anywhere(&self) -> bool {
        matches!(self.action, Action::Redact | Action::Restore)
    }

    /// Whether it asks which of several notes is right.
    pub fn has_sides(&self) -> bool {
        self.choices.iter().any(|choice| choice.keep.is_some())
    }

    /// Whether it takes notes out of the store with nothing in their place. An idea is archived within its store.
    pub fn discards(&self) -> bool {
        self.action == Action::Prune || (self.action == Action::Archive && self.deletions().next().is_some())
    }

    /// The notes that it deletes, each with its successor.
    pub fn deletions(&self) -> impl Iterator<Item = (&NotePath, Option<&NotePath>)> {
        self.edits().filter_map(|edit| match edit {
            Edit::Delete { path, successor, .. } => Some((path, successor.as_ref())),
            _ => None,
        })
    }
}
