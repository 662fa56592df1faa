//! Finding stores and opening them.

mod claude_code;
mod discover;
mod focus;
mod open;
mod place;

pub use discover::Search;
pub use focus::{Focus, Options};
pub use open::{OpenStore, shelf_of};
pub use place::Found;
