//! Frontmatter, read as its writer meant it.
//!
//! About one real header in ten is not valid YAML, so we read line by line and ask a strict parser only whether other
//! tools would see the same thing. A header is never written anew: a change replaces one value, or adds lines.

mod fences;
mod field;
mod splice;
mod stack;
mod toml;
mod yaml;

pub use fences::{Damage, Header, Syntax};
pub use field::{Field, Placement};
pub use splice::{with_fences_mended, with_field};
pub use stack::{Joined, Obstacle, Stack};
pub use yaml::{is_valid_but_for_equal_keys, needs_no_quotes, strict};

/// Keys that say when a file was written, and nothing about its subject. Those for its last change come first.
pub const DATE_KEYS: [&str; 8] =
    ["modified", "updated", "updated_at", "last_updated", "date", "created", "created_at", "captured_at"];
