//! How a note states a lesson that outlives the code that taught it.

use super::{WordList, list};

/// The sentence generalises, or opens like a standing rule.
pub static LESSON: WordList = list(concat!(
    r"(?i-u)\b(?:lesson|in general|as a rule|rule of thumb|applies to (?:any|every|all)|takeaway)\b",
    r"|^[*_ ]*(?:always|never|whenever|prefer)\b",
));
