//! The file changes that a proposal would make to the store as it is now.
//!
//! Showing a proposal and applying it both call [`plan`], so what is written is what was shown. Planning works on a
//! copy of the store in memory and writes no file. Every change in a plan is to a path that the store's kind allows.

mod accept;
mod apply;
mod arrival;
mod change;
mod compare;
mod effects;
mod forward;
mod history;
pub mod hunks;
mod loss;
mod outcome;
mod references;
mod relink;
mod splice;
mod tidy;
pub mod undo;

pub use accept::{Intent, plan};
pub use arrival::{Departure, arrival};
pub use change::{Change, Op};
pub use compare::{hard_links, is_note_or_log};
pub use history::History;
pub use loss::only_differ_in_quoting;
pub use outcome::Plan;
pub use tidy::emptied_sections;
