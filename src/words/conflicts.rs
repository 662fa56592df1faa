//! How a note says that something is gone, or that another note is wrong.

use super::{WordList, list};

/// A name from code, in camelCase or snake_case, that is called deleted. It is in the first group or the second.
pub static CALLED_GONE: WordList = list(concat!(
    r"(?-u)\b([A-Za-z]*[a-z][A-Z][A-Za-z0-9]+|[a-z][a-z0-9]*(?:_[a-z0-9]+)+)",
    r"(?:\(\)|\.\w{1,4})?[`*]* (?:class |module |function |type |helper )?\(?\**",
    r"(?:(?:was|were|has been|is|is now) \**(?i:deleted|removed|gone|retired)|DELETED|REMOVED|no longer exists)\b",
    r"|\b(?:[Dd]eleted|[Rr]emoved) (?:the )?(?:old )?",
    r"`([A-Za-z]*[a-z][A-Z][A-Za-z0-9]+|[a-z][a-z0-9]*(?:_[a-z0-9]+)+)`(?:[.,;:]| class| module| in | on |$)",
));

/// In what leads up to a name: the sentence only supposes what it says of it.
pub static CONDITION: WordList = list(r"(?i)\b(?:if|when|whenever|once|unless|after|until)\b[^,;]*$");

/// Every match of [`CALLED_GONE`] holds one of these, and they are far quicker to look for.
pub static MAY_CALL_GONE: WordList = list("eleted|emoved|[ *][Gg]one|etired|no longer|DELETED|REMOVED|GONE|RETIRED");

/// In a sentence or a heading: it tells of the past, and teaches nothing about today's code.
pub static TELLS_OF_THE_PAST: WordList = list(concat!(
    r"(?i-u)\b(?:deleted?|removed?|gone|retired|no longer|replaced?|renamed|former|old|legacy|deprecated|was|were",
    r"|eliminated?|instead of)\b",
));

/// The sentence sets right something that was said before.
pub static CORRECTS: WordList = list(concat!(
    r"(?i-u)\b(?:correction|(?:is now|was|turned out|(?:this|that|note|index|rule) is) (?:wrong|incorrect)|(?:is|was) (?:now )?(?:outdated|obsolete)",
    r"|no longer (?:true|applies|needed|required|works|necessary)|contrary to|supersedes the)\b",
));

/// The sentence counts how far some work had come when it was written.
pub static TALLY: WordList = list(concat!(
    r"(?i-u)\d(?u:[^.])*\b(?:green|pass(?:es|ed|ing)?|failing|done|completed?|so far|remaining|to go|migrated|ported)\b",
    r"|\b(?:so far|now (?:has|have|at)|coverage is)\b|\d+ (?:[\w-]+ ){0,2}(?:tests|specs|commits)\b",
));
