//! Rules for a typed wiki, in which each type of page has a folder and a schema.

mod checkpoints;
pub mod page_incomplete;
mod raw_entry;
pub mod raw_incomplete;
pub mod raw_ready;
pub mod schema_unreadable;
pub mod session_file_missing;
pub mod session_refine;
mod suggestions;
