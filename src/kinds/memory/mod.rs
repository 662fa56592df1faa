//! Claude Code's memory: `MEMORY.md`, which loads at the start of a session, and the notes that it points to.

pub mod dialect;
pub mod fit;
pub mod index;
pub mod items;
pub mod layout;
pub mod load;

use std::path::Path;

use anyhow::Result;

use super::{Kind, Profile, Step};
use crate::dream::Action;
use crate::note::{Note, NotePath};
use crate::store::{KindName, Load, Role, Snapshot, Store};
use layout::{INDEX, is_index};

/// Claude Code keeps these for itself.
const RESERVED: [&str; 4] = ["proposals", "logs", "sessions", "team"];

pub struct Memory;

impl Kind for Memory {
    fn profile(&self) -> Profile {
        Profile { name: KindName::Memory, usual_folder: None, notes_can_go_stale: true }
    }

    fn recognises(&self, root: &Path) -> bool {
        let in_agents = root
            .parent()
            .and_then(Path::file_name)
            .is_some_and(|name| name.to_string_lossy().starts_with("agent-memory"));
        root.join(INDEX).exists() || root.ends_with("memory") || in_agents
    }

    fn read(&self, store: &Store, earlier: &Snapshot) -> Result<Snapshot> {
        Snapshot::read(&store.root, |path| !RESERVED.contains(&path.as_str()), &[], earlier)
    }

    fn may_write(&self, _: &Store, path: &NotePath, _: Action) -> bool {
        path.is_plain_note() && !RESERVED.iter().any(|folder| path.is_in(folder))
    }

    fn role(&self, note: &Note) -> Role {
        if is_index(note) {
            Role::Index
        } else if note.log_date().is_some() {
            Role::Log
        } else {
            Role::Note
        }
    }

    fn derive(&self, step: &mut Step) {
        index::derive(step);
    }

    fn load<'a>(&self, live: &'a Snapshot) -> Option<(&'a Note, Load)> {
        index::top(live).map(|top| (top, load::measure(top)))
    }
}
