//! What can be established from bytes and from git, for any kind of store.

pub mod citation;
pub mod conflict;
mod git;
mod grep;
pub mod loss;
pub mod merge;
mod project;
pub mod secret;
pub mod similarity;

pub use git::Commit;
pub use project::{Fate, Project};
