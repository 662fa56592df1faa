//! How to tell whether a sentence claims something, and what sort of claim it makes.

use super::{WordList, list};

/// Anywhere in a sentence: it says which of several things to use.
pub static CHOICE: WordList = list(r"(?i-u)\b(?:uses?|using|prefers?|default|always|with)\b");

/// In a heading: the sentences below are illustrations or mistakes, and not what the note holds to be true.
pub static COUNTER_EXAMPLES: WordList =
    list(r"(?i-u)anti-?pattern|\b(?:wrong|bad|mistakes?|pitfalls?|when not|examples?)\b");

/// At the start of a sentence: it only sends the reader elsewhere.
pub const SEE_ELSEWHERE: &str = "See ";
