//! How a note gives a time.

use super::{WordList, list};

/// A quick test that rules out most notes: [`UNTIL`] and [`RELATIVE_DAY`] each need one of these. It spells out
/// both cases, since plain text is found far faster.
pub static ANY_TIME: WordList = list(concat!(
    "ntil|ill |xpires|alid [Tt]|[Bb]is |usqu|asta |terday|oday|morrow|t [Ww]eek|t [Mm]onth| days| weeks",
    "|NTIL|ILL |XPIRES|ALID T|BIS |USQU|ASTA |TERDAY|ODAY|MORROW|T WEEK|T MONTH| DAYS| WEEKS",
));

/// Something holds up to a `date`.
pub static UNTIL: WordList = list(concat!(
    r"(?i)\b(?:until|till|expires(?: on)?|valid (?:through|to)|(?<foreign>bis(?: zum)?|jusqu['’]au|hasta(?: el)?)) ",
    r"(?<date>20[0-9]{2}-[0-9]{2}-[0-9]{2}|[0-9]{1,2} [a-z]{3,9} 20[0-9]{2}|[a-z]{3,9} [0-9]{1,2}, 20[0-9]{2})",
));

/// A `day` that is some way `ahead` of the day of writing, or `behind` it. It stands alone, as no word of a list.
pub static RELATIVE_DAY: WordList = list(concat!(
    r"(?im)(?:^|[^,/|] )(?<day>yesterday|today|tomorrow|(?:last|next) (?:week|month)",
    r"|in ~?(?<ahead>[0-9]{1,2}) (?:days|weeks)|(?<behind>[0-9]{1,2}) (?:days|weeks) ago)(?:[.;:)]|, | [a-z(—]|\r?$)",
));

/// A verb in the past tense.
pub static PAST: WordList = list(concat!(
    r"(?i)\b(?:was|were|had|did|ran|made|said|told|broke|found|went|took|chose|left|got|began|sent|met|lost|stood",
    r"|[a-z]{2,}[a-df-z]ed|agreed)\b",
));

pub static FIRST_PERSON: WordList = list(r"\b(?:I|[Ww]e|[Uu]ser)\b");

/// A verb in the present tense.
pub static PRESENT: WordList = list(r"(?i)\b(?:is|are|has|have|does|do|gets?|must|should)\b");

/// A verb or a noun that looks ahead to one event.
pub static FUTURE: WordList = list(concat!(
    r"(?i)\b(?:will|due|deadline|planned|scheduled|(?:trial|licen[cs]e|freeze) (?:ends|expires|starts)",
    r"|going to|launch(?:es)?|demo|ships)\b|['’]ll\b",
));

/// At the end of what comes before a day: a date needs no "on" after it.
pub static PREPOSITION: WordList = list(r"(?i)\b(?:by|until|till|since|for|from|of|before|after|to|is|was) $");

/// Before a day, in its sentence: it is only imagined.
pub static SUPPOSING: WordList = list(r"(?i)\b(?:if|would|could|might|imagine|suppose|assume|what)\b");
