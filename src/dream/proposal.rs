//! One change that can be decided alone.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::{Edit, Evidence, Origin, Stance};
use crate::note::{NotePath, short_id};

/// Joins an id that ctx can never reopen to the count that makes it new.
pub const AGAIN: &str = "-again";

pub fn first_id(id: &str) -> &str {
    id.rsplit_once(AGAIN).filter(|(_, number)| number.parse::<u32>().is_ok()).map_or(id, |(first, _)| first)
}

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
}

impl Action {
    pub fn is_destructive(self) -> bool {
        matches!(self, Self::Merge | Self::Prune)
    }
}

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
    pub targets: Vec<NotePath>,
    /// A few words for the list.
    pub label: String,
    pub confidence: Confidence,
    pub rationale: String,
    pub evidence: Vec<Evidence>,
    pub stances: Vec<Stance>,
    /// One, or several in a batch.
    pub members: Vec<Member>,
    /// What amending can do instead.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub choices: Vec<Choice>,
    /// Consequences that the diff does not show.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub notices: Vec<String>,
    /// What its author says must survive.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub preserve: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub lowered: Option<Lowered>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub class: Option<Class>,
    /// Who wrote it, unless the offline engine did.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub author: Option<String>,
    /// A later pass may not find it again, so it is carried over for as long as it applies.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub lasting: bool,
    /// When it was first proposed, if an older dream did that.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub since: Option<Timestamp>,
}

/// The fix for one finding.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Member {
    /// A hash of what it is about. A rejection is remembered by it.
    pub key: String,
    pub label: String,
    pub targets: Vec<NotePath>,
    pub edits: Vec<Edit>,
}

impl Member {
    /// Its targets, and the notes that it edits.
    pub fn paths(&self) -> impl Iterator<Item = &NotePath> {
        self.targets.iter().chain(self.edits.iter().filter_map(Edit::path))
    }
}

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

    /// How `amend` is told to take it.
    pub fn flag(&self) -> String {
        self.keep.as_ref().map_or(format!("--action {}", self.action), |path| format!("--keep {path}"))
    }
}

/// The gate stopped a destructive action.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Lowered {
    pub from: Action,
    pub reason: String,
}

impl Proposal {
    /// `about` is the text that it concerns: a rejection holds until that changes.
    pub fn new(action: Action, targets: &[&NotePath], about: &str, rationale: impl Into<String>) -> Self {
        let targets: Vec<NotePath> = targets.iter().map(|path| (*path).clone()).collect();
        let name = action.to_string();
        let key = short_id([name.as_str(), about].into_iter().chain(targets.iter().map(NotePath::as_str)));
        let label = targets.first().map_or("", NotePath::topic).to_owned();
        let member = Member { key: key.clone(), label: label.clone(), targets: targets.clone(), edits: Vec::new() };
        let rationale = rationale.into();
        Self { id: key, action, targets, label, rationale, members: vec![member], ..Self::default() }
    }

    pub fn editing(mut self, edits: impl IntoIterator<Item = Edit>) -> Self {
        if let Some(member) = self.members.first_mut() {
            member.edits = edits.into_iter().collect();
        }
        self
    }

    pub fn backed(mut self, confidence: Confidence, evidence: impl IntoIterator<Item = Evidence>) -> Self {
        self.confidence = confidence;
        self.evidence.extend(evidence);
        self
    }

    /// Sets what a rejection is remembered by.
    pub fn keyed(mut self, key: String) -> Self {
        self.members.iter_mut().for_each(|member| member.key.clone_from(&key));
        Self { id: key, ..self }
    }

    pub fn labelled(mut self, label: impl Into<String>) -> Self {
        self.label = label.into();
        self.members.iter_mut().for_each(|member| member.label.clone_from(&self.label));
        self
    }

    pub fn or(mut self, choice: Choice) -> Self {
        self.choices.push(choice);
        self
    }

    pub fn warning(mut self, notice: impl Into<String>) -> Self {
        self.notices.push(notice.into());
        self
    }

    pub fn edits(&self) -> impl Iterator<Item = &Edit> {
        self.members.iter().flat_map(|member| &member.edits)
    }

    /// The notes that it deletes, each with its successor.
    pub fn deletions(&self) -> impl Iterator<Item = (&NotePath, Option<&NotePath>)> {
        self.edits().filter_map(|edit| match edit {
            Edit::Delete { path, successor, .. } => Some((path, successor.as_ref())),
            _ => None,
        })
    }
}
