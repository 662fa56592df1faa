//! A folder of notes: where it is, and what it held when it was read.
//!
//! This module reads the disk and the clock, and never writes. A change to a [`Snapshot`] stays in memory. A file that
//! cannot be read safely becomes a [`Problem`], and the work goes on without it.

mod clock;
mod disk;
mod identity;
mod listing;
mod load;
mod name_table;
mod names;
mod problem;
mod reach;
mod read;
mod snapshot;
mod stamps;

pub use clock::Clock;
pub use identity::{Extent, Home, Ignored, Keeper, KindName, Neighbour, Role, Store, is_subagent_memory, name_of};
pub use listing::is_never_read;
pub use load::{Load, MEMORY_INDEX, MOST_LINES_LOADED};
pub use names::Names;
pub use problem::Problem;
pub use reach::{Reach, is_hard_linked};
pub use read::{LARGEST_NOTE, MEBIBYTE, ensure_no_symlink, is_utf16, json_from, json_in, read_bytes, read_text};
pub use snapshot::Snapshot;
pub use stamps::{Stamp, stamps, stamps_of};
