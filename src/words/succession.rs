//! How a note says that it no longer holds.

use super::{WordList, list};

/// At the start of a title or first sentence: the text has gone elsewhere, or is out of use.
pub static DISOWNS: WordList = list(concat!(
    r"^\W*(?:(?i:this (?:file|note) (?:has been|was|has|is) (?:moved|split|merged|renamed|superseded|deprecated))",
    r"|DEPRECATED|SUPERSEDED|MOVED|SPLIT|MERGED)\b",
));
