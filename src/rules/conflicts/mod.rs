//! Rules for notes that disagree.

mod clauses;
pub mod conflict;
mod overruling;
