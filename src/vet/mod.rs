//! The checks that a proposal of any origin must pass.

pub mod gate;
pub mod reducers;
