//! Rules for what is said twice: by two notes, within one, or by a note and the project's instructions.

pub mod duplicate;
mod merger;
pub mod repeated_fact;
pub mod repeated_line;
pub mod repeats_elsewhere;
pub mod repeats_instructions;
pub mod sync_copy;
