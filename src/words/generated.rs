//! How a file says that a tool wrote it.

use super::{WordList, list};

/// In a comment near the top of a file, or near the top of an index: a change made by hand would be overwritten.
pub static GENERATED: WordList = list(r"(?i-u)auto-?generated|@generated|generated (?:by|from|file)|do not edit");

/// A whole sentence that forbids editing and names nothing, and so means the file that it stands in.
pub static HANDS_OFF: WordList = list(r"(?i-u)(?:^|[.>] +)do not edit (?:manually|by hand)\.? *$");
