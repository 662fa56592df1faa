//! What one reducer concludes. There is no abstaining, and no verdict without a reason.

use crate::dream::{Angle, Stance, Verdict};

/// A verdict with its reason, in words for the reviewer.
pub enum Judgement {
    /// The proposal does nothing that this reducer guards against. That endorses it, but is not worth a line on a card.
    NothingAtStake(String),
    /// The reducer looked into a real risk, and found the proposal sound.
    Endorse(String),
    Challenge(String),
}

impl Judgement {
    /// `checked` names the files that the reducer looked at.
    pub fn into_stance(self, angle: Angle, checked: Vec<String>) -> Stance {
        let nothing_at_stake = matches!(self, Self::NothingAtStake(_));
        let (stance, reason) = match self {
            Self::NothingAtStake(reason) | Self::Endorse(reason) => (Verdict::Endorse, reason),
            Self::Challenge(reason) => (Verdict::Challenge, reason),
        };
        Stance { angle, stance, reason, checked, by: None, nothing_at_stake }
    }
}
