//! Reading code in any language, without parsing it: which files and lines are code, and which names they hold.
//!
//! Where the reading is unsure, it takes text for code. That keeps a name alive, and so never makes a note look wrong.

mod comments;
mod definition;
mod files;
mod parsed;
mod renaming;
mod words;

pub use comments::{Comments, code_lines, has_known_syntax};
pub use definition::{Definition, defined_in, is_variable};
pub use files::{is_code, is_data, is_settings_of_a_tool, is_test};
pub use parsed::Parsed;
pub use renaming::{new_name, renamed};
pub use words::{NameHash, hash_of, holds, is_distinctive, is_word_byte, names_in, whole_words};
