//! How a rule's proposals compete for the few places in a dream.
//!
//! Drafts with the same origin and ranking wait in one queue, and the queues take turns, worst harm first.

use crate::dream::{Origin, Proposal};

/// In bytes. The agent is no better off without one line of this length.
const SHORT_LINE: usize = 200;

/// What it costs to leave a fault as it is, worst first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Harm {
    /// A secret goes to the model.
    Secret,
    /// Text is gone.
    Loss,
    /// The agent is told something false.
    Wrong,
    /// The agent does not get to see a note.
    Unloaded,
    /// The agent reads the same thing twice.
    Duplicate,
    Untidy,
    /// The agent would be no better off. All such fixes of a store share one last proposal.
    Cosmetic,
}

/// How the mechanical fixes of one rule travel as one proposal.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Batch {
    /// Fewer fixes than this are proposed one by one.
    pub smallest: usize,
    /// What the rationale counts, such as "note".
    pub noun: &'static str,
    /// What the rationale goes on to say of them.
    pub predicate: &'static str,
}

/// How surely an agent reads a stale claim and acts on it, worst first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Exposure {
    AlwaysLoaded,
    /// It is in an order, a rule or a command.
    Order,
    Description,
    Body,
    /// It is an aside in a long note, and has no sure fix. Alone, it is not worth a question.
    InPassing,
    /// It may hold whatever the code does now: it reports a piece of work, or explains a library.
    Background,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ranking {
    pub harm: Harm,
    pub batch: Option<Batch>,
    /// Set for a fix that joins the other fixes of its note in one proposal.
    pub exposure: Option<Exposure>,
}

impl Ranking {
    /// Each fix is a proposal of its own.
    pub const fn single(harm: Harm) -> Self {
        Self { harm, batch: None, exposure: None }
    }

    pub const fn by_note(exposure: Exposure) -> Self {
        Self { harm: Harm::Wrong, batch: None, exposure: Some(exposure) }
    }

    pub const COSMETIC: Self = Self::single(Harm::Cosmetic);

    /// That of a fix which only takes this many bytes of repeats out of an index.
    pub fn for_saving(self, bytes: usize) -> Self {
        if bytes <= SHORT_LINE { Self::COSMETIC } else { self }
    }

    /// From `smallest` fixes on, they are one proposal: "3 `noun`s `predicate`".
    pub const fn batched(harm: Harm, smallest: usize, noun: &'static str, predicate: &'static str) -> Self {
        Self { harm, batch: Some(Batch { smallest, noun, predicate }), exposure: None }
    }
}

/// Whoever makes proposals in a pass.
#[derive(Clone, Debug, PartialEq)]
pub struct Proposer {
    pub origin: Origin,
    pub ranking: Ranking,
}

/// A proposal that the reducers have not seen yet.
pub struct Draft {
    pub ranking: Ranking,
    pub proposal: Proposal,
}

impl Proposer {
    pub fn draft(&self, proposal: Proposal) -> Draft {
        Draft { ranking: self.ranking, proposal: Proposal { origin: self.origin.clone(), ..proposal } }
    }
}
