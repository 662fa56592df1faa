//! What every kind of store has to say about itself.
//!
//! A kind holds no state, so its answers depend only on what it is given. The first five methods of [`Kind`] are
//! required. The defaults of the others suit a plain folder of notes.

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
    /// False for notes that hold wishes instead of facts. A wish neither goes out of date nor contradicts another.
    pub notes_can_go_stale: bool,
}

/// The layout of one kind of store, and the upkeep of its indexes.
pub trait Kind: Sync {
    /// The kind's name, and what else is the same for all of its stores.
    fn profile(&self) -> Profile;

    /// Whether the folder at `root`, which the user gave without naming its kind, is of this kind.
    fn recognises(&self, root: &Path) -> bool;

    /// Reads the files that belong to `store`. A note whose text is the same as in `earlier` is not parsed again.
    fn read(&self, store: &Store, earlier: &Snapshot) -> Result<Snapshot>;

    /// Whether a decision to carry out `action` may write or delete `path`. Accept, undo and recovery all ask.
    fn may_write(&self, store: &Store, path: &NotePath, action: Action) -> bool;

    /// What a file is to its store. That decides which rules read it, and whether its links are forwarded.
    fn role(&self, note: &Note) -> Role;

    /// The store's files as they are now, if they are not simply all the notes in its folder.
    fn files(&self, _store: &Store) -> Option<Vec<NotePath>> {
        None
    }

    /// Whether a file at `path` belongs to the store by its place alone, and not just because another names it.
    fn owns(&self, _store: &Store, _path: &NotePath) -> bool {
        true
    }

    /// Brings the indexes in `step.after` in line with a change that is being planned, and carries out `step.edits`.
    fn derive(&self, _step: &mut Step) {}

    /// Why a planned change must not be made even though its paths may be written. The user is shown this reason.
    fn objection(&self, _step: &Step, _action: Action) -> Option<String> {
        None
    }

    /// What is wrong with a note that a plan would write, as phrases for the user. `after` is the store with the note.
    fn lint(&self, _after: &Snapshot, _note: &Note) -> Vec<String> {
        Vec::new()
    }

    /// Whether the store's layout allows these two notes to become one, however alike they are.
    fn may_merge(&self, _a: &Note, _b: &Note) -> bool {
        true
    }

    /// The note that tells writers how to keep this store, if there is one.
    fn rules<'a>(&self, _live: &'a Snapshot) -> Option<&'a Note> {
        None
    }

    /// The note that an agent is given when a session starts, and how much of it loads.
    fn load<'a>(&self, _live: &'a Snapshot) -> Option<(&'a Note, Load)> {
        None
    }

    /// Where our records about `store` are kept. By default that is `.dreamwalk/<its folder's name>`, beside it.
    fn notebook(&self, store: &Store) -> Notebook {
        let folder_name = store.root.file_name().unwrap_or_default();
        Notebook::beside(&store.root, Path::new(".dreamwalk").join(folder_name))
    }

    /// Where our dreams over the store are kept. By default that is `dreams` in its notebook.
    fn shelf(&self, _store: &Store, notebook: &Notebook) -> Shelf {
        Shelf { folder: notebook.folder.join("dreams"), mirror: "proposed/", shared: false }
    }
}

/// A change that is being planned.
pub struct Step<'a> {
    pub store: &'a Store,
    pub project: &'a Project,
    pub today: Date,
    /// The store without the change.
    pub before: &'a Snapshot,
    /// The store with the change so far.
    pub after: &'a mut Snapshot,
    /// What the proposal asks to have done to the indexes.
    pub edits: &'a [&'a IndexEdit],
    /// Whether the change only takes another back. Nobody sees its diff first, so it must rearrange nothing.
    pub takes_back: bool,
}
