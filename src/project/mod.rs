//! The repository that a store's claims are checked against.
//!
//! Git is only ever read, and in a way that runs nothing which the repository configures. Each question costs one call
//! to git however many notes ask it, and none if no note does. Where git is missing or fails, the answer is empty.

mod branches;
mod fate;
mod git;
mod grep;
mod history;
mod log;
mod paths;
mod removals;
mod repository;

pub use fate::Fate;
pub use log::Commit;
pub use paths::last_part;
pub use repository::Project;
