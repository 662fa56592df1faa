//! The words that accepted proposals add to a note.

use super::{WordList, list};

/// A whole remark of ours, with the space before it. It dates or doubts its sentence, and takes nothing from it.
pub static OUR_REMARK: WordList = list(r" ?\((?:(?:as of [0-9-]+; )?may be done|`[^`\n]+` no longer exists\.?)\)");

/// How the heading starts under which a session page's older checkpoints are folded.
pub const CHECKPOINT_SUMMARY: &str = "Checkpoint summary";
