//! How a note shows that it does not claim that a cited file is there today.

use super::{WordList, list};

/// Near a citation: the sentence tells what became of the file, or how things once were.
pub static HISTORY: WordList = list(concat!(
    r"(?i-u)\b(?:removed|deleted|renamed|moved|dropped|replaced|retired|superseded|split (?:into|to|from|out)",
    r"|merged into|extracted (?:from|into|to)|migrat(?:ed|ion) from|formerly|former|previously|originally|used to",
    r"|no longer|obsolete|deprecated|legacy|is gone|are gone|does not exist|doesn't exist|was|were|old)\b|~~|->",
));

/// The matches of [`HISTORY`] that are so common that they only count right beside a citation.
pub const WEAK_HISTORY: [&str; 4] = ["was", "were", "old", "->"];

/// In a heading: the whole section is about the past.
pub static HISTORY_HEADING: WordList = list(concat!(
    r"(?i-u)\b(?:histor(?:y|ical)|changelog|removed|deleted|deprecated|legacy|before|case study",
    r"|migration (?:from|notes?)|resolved|completed)\b",
));

/// At the end of a note's name, in lower case: the whole note is about the past.
pub const HISTORY_NOTE_ENDINGS: [&str; 3] = ["history", "changelog", "resolved"];

/// In the text that leads up to a citation, with no parenthesis in between: the citation is an example.
pub static FOR_EXAMPLE: WordList = list(r"(?i)\b(?:e\.g\.|for example|named like)[^()]*$");
