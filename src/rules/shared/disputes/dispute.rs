//! One passage against those of one or more other notes.

use crate::analysis::conflict::Passage;
use crate::dream::{Confidence, Evidence};

/// No reviewer gets through more than this, so looking for more is wasted time.
pub const MOST_DISPUTES: usize = 300;
/// A name that more notes than this use is the project's vocabulary, and no sign of one subject.
pub const MOST_NOTES_ON_A_NAME: usize = 4;

pub struct Dispute<'a> {
    pub claim: Passage<'a>,
    /// Never empty.
    pub others: Vec<Passage<'a>>,
    /// The disagreement, in a sentence for the reviewer.
    pub why: String,
    pub confidence: Confidence,
    /// What becomes of the other passages if the claim wins.
    pub remedy: Remedy,
    /// What the project's code says to it.
    pub code: Option<Evidence>,
}

pub enum Remedy {
    /// The winner's sentence takes the place of the loser's.
    Swap,
    /// The same, for the clauses that the two have in common. What else the loser's sentence says stays.
    SwapClause,
    /// The clause that the winner denies goes.
    Remove,
    /// The loser's sentence stays, followed by this remark.
    Mark(String),
}

impl<'a> Dispute<'a> {
    /// The claim, then the others.
    pub fn sides(&self) -> impl Iterator<Item = &Passage<'a>> {
        [&self.claim].into_iter().chain(&self.others)
    }
}
