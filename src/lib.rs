//! dreamwalk reviews what AI agents remember. Imports point down this list.
//!
//! ```text
//! cli  tui      two thin fronts over review and engine
//! config        the user's own settings
//! review        the inbox, previews, decisions, undo
//! engine        shared analysts, reducers, rank
//! provider      models
//! plan          a proposal and the live store give file changes
//! kinds         memory, wiki, ideas, learned
//! evidence      similarity, citations, git, loss, secrets
//! notebook      dreams on disk, ledger, journal, lock
//! dream  store  diff  note      plain data and pure functions
//! ```

mod cli;
mod config;
mod diff;
mod dream;
mod engine;
mod evidence;
mod kinds;
mod note;
mod notebook;
mod plan;
#[cfg(test)]
mod properties;
mod provider;
mod review;
mod store;
mod tui;

pub use cli::run;
