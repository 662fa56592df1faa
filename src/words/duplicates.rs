//! How a note says that it is no duplicate.

use super::{WordList, list};

/// In a sentence that names another note: that note is about something else.
pub static SETS_APART: WordList =
    list(r"(?i-u)\b(?:distinct|different from|not the same as|not to be confused|unlike)\b");

/// A sentence that gains or loses one of these still says the same.
pub const ARTICLES: [&str; 3] = ["a", "an", "the"];
