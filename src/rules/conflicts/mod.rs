//! Rules for notes that disagree.

mod clauses;
pub mod conflict;
pub mod elsewhere;
mod overruling;
