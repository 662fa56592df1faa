//! How an index marks the text that every session needs.

use super::{WordList, list};

/// A heading over standing rules or the user's preferences, in English, Turkish, Japanese or Chinese.
pub static RULE_HEADING: WordList = list(concat!(
    r"(?i)(?-u:\b(?:rules?|preferences?|prefs|feedback|mandat\w+|always|never|critical|important|principles?",
    r"|polic(?:y|ies)|working (?:style|agreements?)|user profile|about the user|kural\w*|tercih\w*)\b)",
    r"|ルール|方針|好み|规则|偏好",
));

/// Text that gives an order, or says what the user prefers.
pub static RULE: WordList = list(concat!(
    r"(?i-u:^[\s*_>0-9.+-]*(?:(?:\*\*)?[\w ]{1,30}:[\s*]+)?",
    r"(?:always|never|do not|don't|prefer|avoid|must|important|ask before)\b",
    r"|\b(?:user|owner) (?:prefers|wants|likes|dislikes|expects)\b)",
    r"|(?-u:\b(?:NEVER|ALWAYS|DO NOT)\b)|必ず|禁止|\*\*(?i:always|never|her zaman|asla)\*\*",
));

/// A heading over what the project is.
pub static OVERVIEW_HEADING: WordList = list(r"(?i)^(?:project )?overview$|^about (?:this|the) project$");
