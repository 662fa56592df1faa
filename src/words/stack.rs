//! How a note speaks of the version of a dependency.

use super::{WordList, list};

/// In the sentence, its label or its heading: it says what the project is built with.
pub static STACK: WordList = list(concat!(
    r"(?i)\b(?:stack|tech|technolog\w+|dependencies|frameworks?|front-?end|back-?end|tooling|runs on|built (?:with|on)",
    r"|(?:we|app|site|project) (?:uses?|is on|are on))\b|技术栈|技術スタック|스택|стек",
));

/// In the sentence: it compares versions, or gives a bound.
pub static OTHER_VERSION: WordList = list(concat!(
    r"(?i)\b(?:from|since|before|until|upgrad\w+|migrat\w+|bump\w*|downgrad\w+|introduced|at least|minimum|requires?",
    r"|or (?:later|newer|above)|unlike|vs)\b|→|->|>=|≥",
));
