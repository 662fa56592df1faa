//! Where a store's dreams, ledger, journal and undo copies live.
//!
//! Every write goes through `disk`, which makes it durable, and every change to a store goes through `journal`, which
//! makes several files change together or not at all. A writer holds the notebook's [`Lock`]. A reader needs none.

mod archive;
pub mod baseline;
mod copies;
pub mod disk;
pub mod dreams;
mod files;
pub mod journal;
pub mod ledger;
mod listing;
mod lock;
pub mod seen;

pub use copies::{Copier, CopyReader};
pub use files::Notebook;
pub use listing::{folders_in, names_in};
pub use lock::{Lock, open_lock};

/// The notebook's folder for a model's cached replies.
pub const ANSWERS: &str = "answers";
