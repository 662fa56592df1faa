//! Claude Code's memory: `MEMORY.md`, which loads at the start of a session, and the notes that it points to.
//!
//! `MEMORY.md` is the top index. It may point to second-level indexes, which load only when an agent opens them. A
//! planned change leaves each note that an index led to within reach, and a top index that loaded whole still does.

pub mod dialect;
pub mod fit;
pub mod index;
pub mod items;
pub mod layout;
mod listing;
pub mod load;
pub mod need;
pub mod pins;
mod placement;
pub mod retirement;
mod second_level;
pub mod unloading;
mod upkeep;

use std::path::Path;

use anyhow::Result;

use super::{Kind, Profile, Step};
use crate::dream::Action;
use crate::note::{Note, NotePath};
use crate::store::{KindName, Load, Role, Snapshot, Store, is_subagent_memory};
use layout::{INDEX, is_aside, is_index};

/// Claude Code keeps these folders for itself.
const RESERVED: [&str; 4] = ["proposals", "logs", "sessions", "team"];

pub struct Memory;

impl Kind for Memory {
    fn profile(&self) -> Profile {
        Profile { name: KindName::Memory, usual_folder: None, notes_can_go_stale: true }
    }

    fn recognises(&self, root: &Path) -> bool {
        root.join(INDEX).exists() || root.ends_with("memory") || is_subagent_memory(root)
    }

    fn read(&self, store: &Store, earlier: &Snapshot) -> Result<Snapshot> {
        Snapshot::read(store.reach(), |path| !RESERVED.contains(&path.as_str()), &[], earlier)
    }

    fn may_write(&self, _: &Store, path: &NotePath, _: Action) -> bool {
        path.is_plain_note() && !RESERVED.iter().any(|folder| path.is_in(folder))
    }

    fn role(&self, note: &Note) -> Role {
        if is_aside(note) {
            Role::Aside
        } else if is_index(note) {
            Role::Index
        } else if note.log_date().is_some() {
            Role::Log
        } else {
            Role::Note
        }
    }

    fn derive(&self, step: &mut Step) {
        upkeep::derive(step);
    }

    fn load<'a>(&self, live: &'a Snapshot) -> Option<(&'a Note, Load)> {
        let top = index::top(live)?;
        Some((top, load::measure(top)))
    }
}
