//! How full an index is. An agent is given only so many of its lines and characters, and never sees the rest.

use std::fmt;

use serde::Serialize;

/// The index that Claude Code gives the agent in every session.
pub const MEMORY_INDEX: &str = "MEMORY.md";
/// Claude Code's limit on the lines of that index.
pub const MOST_LINES_LOADED: usize = 200;

/// Lines are easier to picture than characters, so they are shown until an index is this full.
const FULLNESS_TO_SHOW_CHARACTERS: f64 = 0.5;

/// How much of a store's index an agent is given when a session starts.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Load {
    pub lines: usize,
    pub most_lines: usize,
    /// The length in UTF-16 code units, which are shown as characters.
    pub units: usize,
    pub most_units: usize,
    /// The first line of the file that does not load.
    pub cut_at: Option<usize>,
}

/// The share of its limit from which the next few notes may push an index over.
const NEARLY_FULL: f64 = 0.9;
/// The share of its limit from which it is worth moving facts out of an index.
const SHORT_OF_ROOM: f64 = 0.75;

impl Load {
    pub fn is_short_of_room(&self) -> bool {
        self.fullness() >= SHORT_OF_ROOM
    }

    pub fn is_nearly_full(&self) -> bool {
        self.fullness() >= NEARLY_FULL
    }

    /// The share of the tighter limit that is used.
    pub fn fullness(&self) -> f64 {
        let share_of_lines = self.lines as f64 / self.most_lines as f64;
        let share_of_units = self.units as f64 / self.most_units as f64;
        share_of_lines.max(share_of_units)
    }

    /// Whether the share of units is larger than the share of lines. Multiplying the two out avoids rounding.
    fn is_limited_by_units(&self) -> bool {
        self.units * self.most_lines > self.lines * self.most_units
    }
}

impl fmt::Display for Load {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if self.is_limited_by_units() && self.fullness() >= FULLNESS_TO_SHOW_CHARACTERS {
            write!(f, "{} of {} characters", self.units, self.most_units)
        } else {
            write!(f, "{} of {} lines", self.lines, self.most_lines)
        }
    }
}
