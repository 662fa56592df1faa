//! What a note does with a path or a name that it mentions: whether it claims that the thing is there today.
//!
//! Nothing here proves a claim wrong. It only finds reasons to leave one alone.

pub mod dating;
mod doubt;
pub mod file_names;
mod mention;
pub mod records;
mod signs;
mod surroundings;
pub mod wording;

pub use doubt::Doubt;
pub use mention::{Mention, fields_in_words};
pub use signs::{Change, doubt_about_name, doubt_in_text, doubt_of_place, is_plain_to_read};
pub use surroundings::{Surroundings, prose};
