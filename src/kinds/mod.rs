//! The kinds of store. Each knows its layout and keeps its indexes true.

pub mod ideas;
mod kind;
pub mod learned;
pub mod memory;
pub mod wiki;

use crate::store::KindName;
pub use kind::{Kind, Profile, Step};

/// In the order in which they are offered a folder given with `--store`.
pub const KINDS: [&dyn Kind; 4] = [&memory::Memory, &wiki::Wiki, &ideas::Ideas, &learned::Learned];

pub fn named(name: KindName) -> &'static dyn Kind {
    match name {
        KindName::Memory => &memory::Memory,
        KindName::Wiki => &wiki::Wiki,
        KindName::Ideas => &ideas::Ideas,
        KindName::Learned => &learned::Learned,
    }
}
