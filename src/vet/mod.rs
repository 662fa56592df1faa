//! The checks that a proposal of any origin must pass.
//!
//! Three [`reducers`] each endorse or challenge a proposal. The [`gate`] then decides from their stances whether one
//! that deletes notes may go ahead. Neither trusts what the proposal says of itself.

pub mod corrections;
pub mod gate;
pub mod reducers;
mod vetter;

pub use vetter::{SecondOpinion, Vetted, Vetter, holds_secret, masked};
