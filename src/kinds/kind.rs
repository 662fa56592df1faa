//! What every kind of store has to say about itself.

use std::path::Path;

use anyhow::Result;
use jiff::civil::Date;

use crate::dream::{Action, IndexEdit};
use crate::note::{Note, NotePath};
use crate::notebook::Notebook;
use crate::notebook::dreams::Shelf;
use crate::project::Project;
use crate::store::{KindName, Load, Role, Snapshot, Store};

/// What is the same for every store of a kind.
#[derive(Clone, Copy)]
pub struct Profile {
    pub name: KindName,
    /// Where a project keeps such a store, unless its tool has places of its own.
    pub usual_folder: Option<&'static str>,
    /// False for notes that hold declined, which neither go out of date nor contradict each other.
    pub notes_can_go_stale: bool,
}

pub trait Kind: Sync {
    fn profile(&self) -> Profile;

    /// Whether a folder of no stated kind is of this one.
    fn recognises(&self, root: &Path) -> bool;

    fn read(&self, store: &Store, earlier: &Snapshot) -> Result<Snapshot>;

    /// The paths that a decision may write. Accept, undo and recovery all ask.
    fn may_write(&self, store: &Store, path: &NotePath, action: Action) -> bool;

    fn role(&self, note: &Note) -> Role;

    /// Brings the indexes in line with a change that is being planned.
    fn derive(&self, _step: &mut Step) {}

    /// Why a planned change must not be made, beyond its paths.
    fn objection(&self, _step: &Step, _action: Action) -> Option<String> {
        None
    }

    /// What is wrong with a note that a plan would write.
    fn lint(&self, _after: &Snapshot, _note: &Note) -> Vec<String> {
        Vec::new()
    }

    /// Whether these two may be merged at all.
    fn may_merge(&self, _a: &Note, _b: &Note) -> bool {
        true
    }

    /// The note that tells writers how to keep this store.
    fn rules<'a>(&self, _live: &'a Snapshot) -> Option<&'a Note> {
        None
    }

    /// The note that an agent is given when a session starts, and how much of it loads.
    fn load<'a>(&self, _live: &'a Snapshot) -> Option<(&'a Note, Load)> {
        None
    }

    fn notebook(&self, store: &Store) -> Notebook {
        Notebook::beside(&store.root, Path::new(".dreamwalk").join(store.root.file_name().unwrap_or_default()))
    }

    fn shelf(&self, _store: &Store, notebook: &Notebook) -> Shelf {
        Shelf { folder: notebook.folder.join("dreams"), mirror: "proposed/", shared: false }
    }
}

/// A change being planned.
pub struct Step<'a> {
    pub store: &'a Store,
    pub project: &'a Project,
    pub today: Date,
    pub before: &'a Snapshot,
    pub after: &'a mut Snapshot,
    pub edits: &'a [&'a IndexEdit],
}
