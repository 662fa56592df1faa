//! What one reducer concludes. There is no abstaining, and no verdict without a reason.

use crate::dream::{Angle, Stance, Verdict};

/// A verdict with its reason, in words for the reviewer.
pub enum Judgement {
    Endorse(String),
    Challenge(String),
}

impl Judgement {
    /// `checked` names the files that the reducer looked at.
    pub fn into_stance(self, angle: Angle, checked: Vec<String>) -> Stance {
        match self {
            Self::Endorse(reason) => Stance { angle, stance: Verdict::Endorse, reason, checked, by: None },
            Self::Challenge(reason) => Stance { angle, stance: Verdict::Challenge, reason, checked, by: None },
        }
    }
}
