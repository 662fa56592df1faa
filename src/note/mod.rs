//! One markdown file: its text, and what can be read from it.
//!
//! A note's text never changes. Its header, outline, links and facts are worked out on first use and point into the
//! text by byte span, so an edit can replace one part and leave every other byte alone. Any text can be read: nothing
//! here fails, or touches the disk.

pub mod date;
pub mod entry;
pub mod fact;
mod file;
mod hash;
pub mod header;
pub mod link;
mod list_edit;
pub mod markers;
mod markup;
pub mod outline;
mod path;
mod prose;
mod source;
pub mod statement;
pub mod text;
pub mod word;

pub use file::Note;
pub use hash::{Hash, short_id};
pub use path::{NotePath, is_markdown};
pub use prose::LABEL_KEYS;
pub use text::plain;
