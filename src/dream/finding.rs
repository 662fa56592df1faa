//! What is wrong or notable, and the rules that say so.

use serde::Serialize;

use crate::note::{Note, NotePath};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Severity {
    Error,
    Warning,
    Note,
}

impl Severity {
    /// In a count, "6 notes" would be read as files.
    pub fn noun(self) -> &'static str {
        match self {
            Self::Error => "error",
            Self::Warning => "warning",
            Self::Note => "minor finding",
        }
    }
}

/// Worst first. Proposals are ranked by it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Harm {
    Secret,
    Loss,
    Wrong,
    Unloaded,
    Duplicate,
    Untidy,
}

/// The sections of `check`'s report, in order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, strum::Display)]
pub enum Group {
    Secrets,
    #[strum(to_string = "Format violations")]
    Format,
    #[strum(to_string = "Stale content")]
    Stale,
    Duplicates,
    #[strum(to_string = "Rename candidates")]
    Renames,
}

#[derive(Debug, PartialEq)]
pub struct Rule {
    pub name: &'static str,
    pub severity: Severity,
    pub harm: Harm,
    pub group: Group,
    pub batch: Option<Batch>,
}

/// How the mechanical fixes of one rule travel as one proposal.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Batch {
    /// Fewer than this are proposed one by one.
    pub from: usize,
    /// The rationale is the counted noun, then the rest.
    pub noun: &'static str,
    pub rest: &'static str,
}

impl Rule {
    pub const fn new(name: &'static str, severity: Severity, harm: Harm, group: Group) -> Self {
        Self { name, severity, harm, group, batch: None }
    }

    pub const fn batched(self, from: usize, noun: &'static str, rest: &'static str) -> Self {
        Self { batch: Some(Batch { from, noun, rest }), ..self }
    }

    pub fn on(&'static self, path: &NotePath, message: impl Into<String>) -> Finding {
        Finding {
            rule: self.name,
            group: self.group,
            old: self,
            severity: self.severity,
            path: path.clone(),
            line: None,
            message: message.into(),
            subject: None,
            suggestion: None,
            score: None,
        }
    }

    pub fn at(&'static self, note: &Note, offset: usize, message: impl Into<String>) -> Finding {
        Finding { line: Some(note.line_of(offset)), ..self.on(&note.path, message) }
    }
}

#[derive(Clone, Debug, Serialize)]
pub struct Finding {
    /// The name of the rule that found it.
    pub rule: &'static str,
    #[serde(skip)]
    pub group: Group,
    #[serde(skip)]
    pub old: &'static Rule,
    pub severity: Severity,
    pub path: NotePath,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub line: Option<usize>,
    pub message: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub subject: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub suggestion: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub score: Option<f64>,
}

impl Finding {
    pub fn about(self, subject: impl ToString) -> Self {
        Self { subject: Some(subject.to_string()), ..self }
    }

    pub fn suggesting(self, suggestion: impl ToString) -> Self {
        Self { suggestion: Some(suggestion.to_string()), ..self }
    }

    pub fn rated(self, severity: Severity) -> Self {
        Self { severity, ..self }
    }
}

impl std::fmt::Display for Finding {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(
            f,
            "{}{}: {} [{}]",
            self.path,
            self.line.map(|line| format!(":{line}")).unwrap_or_default(),
            self.message,
            self.rule
        )
    }
}
