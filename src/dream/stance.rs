//! What a reducer says of a proposal.
//!
//! Our own reducers and those of other tools give their stances in this one form, so one gate serves them all.

use serde::{Deserialize, Serialize};

/// The question that a reducer asks.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, strum::Display)]
pub enum Angle {
    /// Would anything worth keeping be lost?
    #[serde(rename = "consolidation-preservation")]
    #[strum(to_string = "preservation")]
    Preservation,
    /// Is the proposal true to the project as it is today?
    #[serde(rename = "currency-accuracy")]
    #[strum(to_string = "currency")]
    Currency,
    /// Would the store still be easy to find things in, and cheap to read?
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
    /// Some of the notes or files that the reducer looked at.
    #[serde(default)]
    pub checked: Vec<String>,
    /// The model or tool whose reducer this is. `None` for our own.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub by: Option<String>,
    /// It endorses because the proposal does nothing that this reducer guards against.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub nothing_at_stake: bool,
}

impl Stance {
    pub fn is_challenge(&self) -> bool {
        self.stance == Verdict::Challenge
    }
}
