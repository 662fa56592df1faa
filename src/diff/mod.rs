//! Differences between two texts: to show them, and to carry them over to a third.
//!
//! A diff holds every line of both texts, and a merge either keeps the changes of both sides or refuses.

mod compare;
mod hunks;
mod lines;
mod patch;
mod rebase;
mod words;

pub use hunks::{Comparison, Hunk, hunks, with_hunks, with_lines};
pub use lines::{Line, Sign, lines, moved, unchanged_lines};
pub use patch::unified;
pub use rebase::rebase;
pub use words::changed_words;
