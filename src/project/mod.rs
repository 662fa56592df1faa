//! The repository that a store's claims are checked against.
//!
//! Git is only ever read, and in a way that runs nothing which the repository configures. Each question costs a few calls
//! to git however many notes ask it, and none if no note does. Where git is missing or fails, the answer is empty.

mod branches;
mod cache;
mod chronicle;
pub mod code;
mod departures;
mod fate;
mod folders;
mod git;
mod grep;
mod history;
mod log;
pub mod manifest;
mod names;
mod past;
mod paths;
mod reflog;
mod removals;
mod renames;
mod repository;
mod vocabulary;

pub use branches::MAIN_LINES;
pub use chronicle::{Chronicle, OnProgress};
pub use departures::{Departure, Sought};
pub use fate::Fate;
pub use git::between_calls_to_git;
pub use log::{Commit, Log};
pub use paths::{folder_of, is_abridged, last_part};
pub use reflog::Reflog;
pub use repository::Project;
