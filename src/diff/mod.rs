//! Differences between two texts: to show them, and to carry them over to a third.
//!
//! A diff holds every line of both texts, and a merge either keeps the changes of both sides or refuses.

mod compare;
mod lines;
mod rebase;
mod words;

pub use lines::{Line, Sign, lines, moved, unified};
pub use rebase::rebase;
pub use words::changed_words;
