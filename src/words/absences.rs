//! How a note says that something is not there.

use super::{WordList, list};

/// A `subject`, and that it is `deleted`, is `nonexistent`, is `untracked`, or else is not in a `file` or not installed.
///
/// "Was removed from the menu" says nothing of the code, so a deletion must end its clause, or give only its time.
pub static ABSENT: WordList = list(concat!(
    r"(?im)(?<subject>[A-Za-z0-9_@.][A-Za-z0-9_@./-]*)(?:\(\))?[`*]* (?:(?:package|crate|module|function|method|class|(?:[a-z]+ )?file) )?\**(?:",
    r"(?<deleted>(?:was|were|has been|have been|is) (?:deleted|removed|gone)\**(?:[.,;:)]|$| [(—]| (?:in|on) [0-9]| entirely| and\b))",
    r"|(?<nonexistent>(?:does ?n[o'’]t (?:yet )?exist|no longer exists)\**(?: yet| anymore)?(?:[.,;:)]|$| [(—]))",
    r"|(?<untracked>(?:is|are) \**(?:local-only|untracked|git-?ignored|not (?:committed|tracked|in git))\b)",
    r"|(?:is |are )?\**(?:not|isn['’]t|no longer)\** (?:yet |currently )?\**(?:installed\b|a dependency\b",
    r"|(?:(?:listed|imported|used|defined|present) )?in `?(?<file>[A-Za-z0-9_./-]+\.[A-Za-z]+)))",
));

/// Before such a statement: it is a condition, a quotation or a memory, and no claim about today.
pub static CONDITIONAL: WordList = list(
    r"(?i)\b(?:if|when(?:ever)?|unless|whether|until|where|once|after|before|errors?|fails?|says?|said|claim(?:s|ed)?|assum\w+)\b",
);
