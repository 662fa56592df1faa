//! The kinds of store: Claude Code's memory, a typed wiki, a folder of ideas, instruction files, and any other
//! folder of markdown.
//!
//! Each kind knows its own layout and keeps its indexes true while a change is planned. No kind writes a file: it only
//! changes the snapshot that a plan is made from.

pub mod ideas;
pub mod instructions;
mod kind;
pub mod learned;
pub mod memory;
pub mod wiki;

use crate::store::KindName;
pub use kind::{Kind, Profile, Step};

/// A folder given with `--store` is of the first of these that recognises it. The last recognises any folder.
pub const KINDS: [&dyn Kind; 4] = [&memory::Memory, &wiki::Wiki, &ideas::Ideas, &learned::Learned];

pub fn named(name: KindName) -> &'static dyn Kind {
    match name {
        KindName::Memory => &memory::Memory,
        KindName::Wiki => &wiki::Wiki,
        KindName::Ideas => &ideas::Ideas,
        KindName::Learned => &learned::Learned,
        KindName::Instructions => &instructions::Instructions,
    }
}
