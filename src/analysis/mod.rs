//! What can be worked out from the text of notes, for any kind of store.

pub mod citation;
pub mod conflict;
pub mod loss;
pub mod merge;
pub mod secret;
pub mod similarity;
pub mod succession;
