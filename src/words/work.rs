//! How a note marks work that is still to do, and how it is named for a session.

use super::{WordList, list};

/// The names of a list of open work. A macro, so that `concat!` can take it.
macro_rules! open_work {
    () => {
        concat!(
            r"to-?dos?|to do|next(?: steps?| up| actions?| session)?|pending(?: work| tasks?| items?)?",
            r"|remaining work|in[- ]progress",
        )
    };
}

/// A heading over open work, such as "TODO / Next steps".
pub static OPEN_HEADING: WordList =
    list(concat!(r"(?i)^\W*(?:", open_work!(), r")(?: */ *(?:", open_work!(), r"))?\s*(?:$|[:(—–]|- )"));

/// A label that starts a paragraph of open work, such as "**Next:**".
pub static OPEN_LABEL: WordList =
    list(concat!(r"(?i)^(?:\*\*(?:", open_work!(), r")(?::\*\*|\*\*:)|(?:todo|next steps?|pending):)"));

/// Anywhere in an index line: its work is unfinished.
pub static UNDER_WAY: WordList = list(r"(?i-u)\b(?:in[- ]progress|wip|underway)\b");

/// All that stands under a heading for open work when there is none.
pub const NO_WORK: [&str; 3] = ["", "none", "nothing"];

/// The parts of a title that name a session or a day rather than a topic.
pub static NOT_A_TOPIC: WordList =
    list(r"(?i)^(?:session(?: notes?| log| summary)?|notes)\b|[0-9]{4}[-_][0-9]{2}[-_][0-9]{2}");

/// File names that say no more than a session's date does.
pub const EMPTY_NAMES: [&str; 4] = ["notes", "log", "summary", "memory"];
