//! How a wiki page marks what belongs on the session page.

/// The start of a heading over questions, in lower case.
pub const QUESTION_HEADINGS: [&str; 1] = ["open question"];
/// The start of a heading over things to do, in lower case.
pub const NEXT_STEP_HEADINGS: [&str; 2] = ["next step", "follow"];
/// The start of a sentence that is a thing to do.
pub const NEXT_STEP_MARKS: [&str; 2] = ["[ ]", "TODO"];
