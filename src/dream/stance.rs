//! What a reducer says of a proposal.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, strum::Display)]
pub enum Angle {
    #[serde(rename = "consolidation-preservation")]
    #[strum(to_string = "preservation")]
    Preservation,
    #[serde(rename = "currency-accuracy")]
    #[strum(to_string = "currency")]
    Currency,
    #[serde(rename = "knowledge-architecture")]
    #[strum(to_string = "architecture")]
    Architecture,
}

impl Angle {
    pub const ALL: [Self; 3] = [Self::Preservation, Self::Currency, Self::Architecture];
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Verdict {
    Endorse,
    Challenge,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Stance {
    pub angle: Angle,
    pub stance: Verdict,
    pub reason: String,
    #[serde(default)]
    pub checked: Vec<String>,
    /// Whose reducer, unless it is the offline engine's.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub by: Option<String>,
}

impl Stance {
    pub fn is_challenge(&self) -> bool {
        self.stance == Verdict::Challenge
    }
}
