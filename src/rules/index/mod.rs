//! Rules for `MEMORY.md`, the index that Claude Code loads when a session starts.

pub mod dead_pointer;
pub mod inline;
pub mod long_entry;
pub mod nearly_full;
pub mod overflow;
pub mod repeated_line;
pub mod repeats_note;
pub mod standing_rule;
pub mod unlisted;
