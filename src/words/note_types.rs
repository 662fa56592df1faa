//! The words that tell which of Claude Code's four types a note is.

use super::{WordList, list};

/// The whole value of `type`, for each of the four.
pub static MEANS_USER: WordList = list(r"(?i-u)^users?(?:[-_ ](?:profile|info))?$");
pub static MEANS_FEEDBACK: WordList = list(r"(?i-u)^(?:user[-_ ])?(?:feedback|preference|correction)s?$");
pub static MEANS_PROJECT: WordList = list(r"(?i-u)^projects?(?:$|[-_ ])");
pub static MEANS_REFERENCE: WordList = list(r"(?i-u)^(?:reference|ref|link|doc|guide|howto)s?(?:$|[-_ ])");

/// A whole file name that can only be about the person.
pub static NAMES_THE_USER: WordList = list(r"(?i-u)^(?:user[-_ ](?:background|bio)|about[-_ ](?:me|the[-_ ]user))$");

/// The start of a file name.
pub static NAMES_FEEDBACK: WordList = list(r"(?i-u)^(?:user[-_ ])?(?:feedback|preference|correction)s?(?:$|[-_ ])");
pub static NAMES_REFERENCE: WordList = list(r"(?i-u)^(?:reference|guide|howto)s?(?:$|[-_ ])");

/// Text that opens by saying who the user is.
pub static READS_AS_USER: WordList = list(r"(?im)^(?:[-*] )?(?:the )?user (?:is an?|works (?:as|at|on))\b");

/// Text that says how the user wants things done.
pub static READS_AS_FEEDBACK: WordList = list(concat!(
    r"(?i)\*\*how to apply|\b(?:user|owner) (?:prefers|asked|wants|corrected)\b",
    r"|(?m:^(?:always|never|prefer|do not|don't)\b)",
));
