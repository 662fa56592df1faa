//! The words that tell which of Claude Code's four types a note is.

use super::{WordList, list};

/// The start of a type or a file name, for each type but `project`.
pub static NAMES_USER: WordList = list(r"(?i-u)^(?:user|profile|person)s?(?:$|[-_ ])");
pub static NAMES_FEEDBACK: WordList =
    list(r"(?i-u)^(?:feedback|preference|rule|convention|lesson|correction)s?(?:$|[-_ ])");
pub static NAMES_REFERENCE: WordList = list(r"(?i-u)^(?:reference|ref|link|doc|guide|howto)s?(?:$|[-_ ])");

/// Text that says who the user is.
pub static READS_AS_USER: WordList = list(r"(?i)\b(?:the user is|user's (?:role|name|background))\b");

/// Text that says how the user wants things done.
pub static READS_AS_FEEDBACK: WordList = list(concat!(
    r"(?i)\*\*how to apply|\b(?:user|owner) (?:prefers|asked|wants|corrected)\b",
    r"|(?m:^(?:always|never|prefer|do not|don't)\b)",
));

/// An address or a table: something to look up.
pub static READS_AS_REFERENCE: WordList = list(r"(?i)https?://|(?m:^\|.*\|)");
