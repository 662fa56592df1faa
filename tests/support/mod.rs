//! What the test crates share: a scratch machine, and ways to run the real binary on it.
//!
//! Nothing here reads or writes the real machine's settings, notes or keys. A helper that is asked about something
//! that does not exist (a rule, a folder, a JSON key) fails the test, so that "none" never passes by mistake.

mod assertions;
mod binary;
mod files;
pub mod links;
pub mod scenario;
pub mod server;
pub mod terminal;
mod texts;
pub mod transcripts;
mod values;
mod world;

pub(crate) use assertions::{has, lacks};
pub use binary::{BINARY, rule_names};
pub use files::{MEMORY, NOTEBOOK, SETTINGS, Tree, claudes_folder, manifest_of, slug, tree};
pub use texts::{FROZEN, HANG, note, prose, sha256, token};
pub use values::{actions, list, needs_choice, text};
pub use world::{NOW, World};
