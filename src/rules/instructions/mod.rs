//! The rules for instruction files alone: what does not load as its writer meant it to.

pub mod agents_unread;
pub mod codex_limit;
mod copies;
pub mod dead_glob;
pub mod dead_import;
pub mod drifted_copy;
