//! Finding stores and opening them.
//!
//! A [`Search`] gives the stores that were [`Found`], and an [`OpenStore`] reads one of them. Finding writes nothing.
//! No file that comes with a project can lead to a store outside it: only the user's own settings and flags can.

mod claude_code;
mod discover;
mod elsewhere;
mod focus;
mod open;
mod other_agents;
mod place;
mod relations;
mod settings;
mod sharing;
mod slug;
mod team;

pub use claude_code::{claude_config_folder, transcript_folders};
pub use discover::{Search, instructions_of, users_instructions};
pub use focus::{Focus, Options};
pub use open::{OpenStore, shelf_of};
pub use place::{Found, full_path};
