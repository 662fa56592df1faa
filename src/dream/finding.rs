//! Something that a rule found wrong or notable, with its place.
//!
//! Findings are worked out anew in every pass and never stored. `check --json` prints them with these keys.

use serde::Serialize;

use super::Evidence;
use crate::note::NotePath;

const NO_FIX: &str = "; no fix is proposed, as ";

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
    #[strum(to_string = "Ready to promote")]
    Promotions,
}

#[derive(Clone, Debug, Serialize)]
pub struct Finding {
    /// The name of the rule that found it.
    pub rule: &'static str,
    #[serde(skip)]
    pub group: Group,
    pub severity: Severity,
    pub path: NotePath,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub line: Option<usize>,
    pub message: String,
    /// What it is about, such as the citation as written or the other note of a pair.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub subject: Option<String>,
    /// What the subject should be instead.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub suggestion: Option<String>,
    /// Among the findings of one rule, the highest is reported first.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub score: Option<f64>,
    /// What shows it in the code or the history.
    #[serde(skip)]
    pub proof: Vec<Evidence>,
}

impl Finding {
    pub fn about(self, subject: impl ToString) -> Self {
        Self { subject: Some(subject.to_string()), ..self }
    }

    pub fn suggesting(self, suggestion: impl ToString) -> Self {
        Self { suggestion: Some(suggestion.to_string()), ..self }
    }

    pub fn scored(self, score: f64) -> Self {
        Self { score: Some(score), ..self }
    }

    pub fn proved_by(self, proof: impl IntoIterator<Item = Evidence>) -> Self {
        Self { proof: proof.into_iter().collect(), ..self }
    }

    /// Adds why the rule proposes no fix.
    pub fn unfixed_since(self, doubt: Option<impl std::fmt::Display>) -> Self {
        match doubt {
            Some(doubt) => Self { message: format!("{}{NO_FIX}{doubt}", self.message), ..self },
            None => self,
        }
    }

    /// The message, without why the rule proposes no fix.
    pub fn claim(&self) -> &str {
        self.message.split_once(NO_FIX).map_or(&self.message, |(claim, _)| claim)
    }

    /// What stays the same while lines are added around it.
    pub fn identity(&self) -> String {
        format!("{} {} {}", self.path, self.rule, self.subject.as_deref().unwrap_or_default())
    }

    /// For a case that is more or less serious than its rule's others.
    pub fn rated(self, severity: Severity) -> Self {
        Self { severity, ..self }
    }
}

impl std::fmt::Display for Finding {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        let Self { path, line, message, rule, .. } = self;
        match line {
            Some(line) => write!(f, "{path}:{line}: {message} [{rule}]"),
            None => write!(f, "{path}: {message} [{rule}]"),
        }
    }
}
