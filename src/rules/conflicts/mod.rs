//! Rules for notes that disagree.

pub mod conflict;
