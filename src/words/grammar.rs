//! The words that decide how a note is cut into sentences, and its sentences into terms.
//!
//! A list that is one string holds lower-case words, with one space between them.

/// Words that say nothing about a text's subject. The single letters and `ll`, `re` and `ve` are what is left of
/// "e.g." and of contractions once they are split at their punctuation.
pub const FILLERS: &str = "a about also an and any are as at be because been being but by can could did do does e each \
    even ever for from g had has have he her here his how i if in into is it its just ll longer may me might must my \
    of on or our re s shall she should since so some such t than that the their them then there these they this those \
    thus to too up us ve very via was we were what when where which while who whose why will with would you your";

/// Words that negate the next term. `don`, `isn` and the like are the first halves of contractions.
pub const NEGATIONS: &str = "not no never none cannot without nor neither avoid don doesn didn isn aren wasn weren won \
    shouldn mustn couldn wouldn hasn haven dont lacks";

/// The one contraction whose first half is no negation by itself, with either apostrophe.
pub const CANNOT: [&str; 2] = ["can't", "can’t"];

/// Swapping one of these changes the meaning as surely as changing a number does.
pub const DECISIVE: &str = "true false enable enabled disable disabled before after allowed forbidden required \
    optional min max minimum maximum include exclude synchronous asynchronous ascending descending first last";

/// Japanese and Chinese negations, as pairs of characters. They may follow what they negate, so they count as
/// decisive words.
pub const CJK_NEGATIONS: [&str; 9] = ["ない", "なく", "せん", "禁止", "不可", "不要", "不能", "不得", "没有"];

/// Words that mean the same as their digits. "One" is left out, since it is often no number.
pub const NUMBERS: [(&str, &str); 11] = [
    ("two", "2"),
    ("three", "3"),
    ("four", "4"),
    ("five", "5"),
    ("six", "6"),
    ("seven", "7"),
    ("eight", "8"),
    ("nine", "9"),
    ("ten", "10"),
    ("eleven", "11"),
    ("twelve", "12"),
];

/// A full stop after one of these ends no sentence.
pub const ABBREVIATIONS: [&str; 5] = ["e.g", "i.e", "vs", "etc", "cf"];

/// A sentence with one of these labels is bookkeeping, and does not say what its note is about.
pub const BOOKKEEPING_LABELS: [&str; 7] = ["Status", "Date", "Author", "Reviewer", "Owner", "Created", "Last updated"];
