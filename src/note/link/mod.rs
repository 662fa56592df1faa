//! Every way in which one note points at another: finding links, and writing them.
//!
//! A link knows only what it spells. Whether a note is there is for a snapshot of the store to say.

mod model;
mod parts;
mod scan;
mod spell;

pub use model::{Link, Style, Target};
pub(super) use scan::scan;
pub use spell::{encode, markdown, rerouted, without_ending};
