//! A store together with its kind, its notebook and its project.
//!
//! The ledger is read on opening, and the notes when they are first needed. Neither is read twice, so all who share an
//! [`OpenStore`] see the same state. [`OpenStore::reopen`] gives a later one.

use std::sync::OnceLock;

use anyhow::{Result, anyhow};

use super::elsewhere::{self, Given};
use crate::analysis::citation::{self, Citation};
use crate::dream::{Action, IndexEdit};
use crate::kinds::{self, Kind, Step};
use crate::note::{Hash, Note, NotePath};
use crate::notebook::Notebook;
use crate::notebook::baseline::Baseline;
use crate::notebook::dreams::Shelf;
use crate::notebook::journal::{self, Writer};
use crate::notebook::ledger::Ledger;
use crate::project::Project;
use crate::store::{Clock, Role, Snapshot, Store, ensure_no_symlink};

pub struct OpenStore {
    pub store: Store,
    pub kind: &'static dyn Kind,
    pub notebook: Notebook,
    pub ledger: Ledger,
    pub project: Project,
    pub clock: Clock,
    /// An earlier reading of the store, whose parsed notes are used again where their text is the same.
    earlier: Snapshot,
    /// The notes, or why they could not be read.
    live: OnceLock<Result<Snapshot, String>>,
    baseline: OnceLock<Baseline>,
    instructions: OnceLock<Given>,
    skills_and_neighbours: OnceLock<Vec<Note>>,
}

impl OpenStore {
    pub fn new(store: &Store, clock: Clock) -> Result<Self> {
        let kind = kinds::named(store.kind);
        let notebook = kind.notebook(store);
        Ok(Self {
            store: store.clone(),
            kind,
            ledger: Ledger::read(&notebook)?,
            // A note in a store that two projects share may be about either.
            project: Project::at(store.project().filter(|_| store.shared_with.is_empty())).remembered_in(&notebook),
            notebook,
            clock,
            earlier: Snapshot::default(),
            live: OnceLock::new(),
            baseline: OnceLock::new(),
            instructions: OnceLock::new(),
            skills_and_neighbours: OnceLock::new(),
        })
    }

    /// The store as it is now. Notes that have not changed are not parsed again.
    pub fn reopen(&self) -> Result<Self> {
        let earlier = self.already_read().unwrap_or(&self.earlier).clone();
        Ok(Self { earlier, ..Self::new(&self.store, self.clock)? })
    }

    /// The store as it would be if it held `notes`.
    pub fn supposing(&self, notes: Snapshot) -> Result<Self> {
        Ok(Self { live: OnceLock::from(Ok(notes)), ..Self::new(&self.store, self.clock)? })
    }

    /// Whether a transaction is under way, or was cut short.
    pub fn has_journal(&self) -> bool {
        self.notebook.folder.join(journal::FILE).exists()
    }

    /// Runs `work` with a writer that touches only the paths which the store's kind allows.
    pub fn write<T>(&self, work: impl FnOnce(&Writer) -> Result<T>) -> Result<T> {
        work(&Writer {
            notebook: &self.notebook,
            reach: self.store.reach(),
            may_write: &|path, action| self.may_write(path, action),
        })
    }

    /// The notes, if they have been read. This never reads them.
    pub fn already_read(&self) -> Option<&Snapshot> {
        self.live.get()?.as_ref().ok()
    }

    /// The notes as they were when this was first called.
    pub fn live(&self) -> Result<&Snapshot> {
        match self.live.get_or_init(|| self.read_notes()) {
            Ok(live) => Ok(live),
            Err(cause) => Err(anyhow!("{cause}")),
        }
    }

    /// An error is kept as text, so that every caller can be given it.
    fn read_notes(&self) -> Result<Snapshot, String> {
        self.kind.read(&self.store, &self.earlier).map_err(|cause| format!("{cause:#}"))
    }

    pub fn role(&self, note: &Note) -> Role {
        self.kind.role(note)
    }

    pub fn may_write(&self, path: &NotePath, action: Action) -> bool {
        self.kind.may_write(&self.store, path, action)
    }

    /// Where our dreams over this store are kept.
    pub fn shelf(&self) -> Result<Shelf> {
        shelf_of(&self.store)
    }

    /// Where a note lies in the project, if it does.
    pub fn place_of(&self, path: &NotePath) -> Option<NotePath> {
        self.project.relative(&path.on_disk(&self.store.root))
    }

    /// What `note` cites beyond the store's own notes.
    pub fn citations(&self, live: &Snapshot, note: &Note) -> Vec<Citation> {
        citation::beyond_store(note, self.place_of(&note.path).as_ref(), &self.project, live)
    }

    /// A change to this store, for its kind to look at.
    pub fn step<'a>(&'a self, before: &'a Snapshot, after: &'a mut Snapshot, edits: &'a [&'a IndexEdit]) -> Step<'a> {
        let today = self.clock.today();
        Step { store: &self.store, project: &self.project, today, before, after, edits, takes_back: false }
    }

    /// The files that agents are given in every session, with paths from the project's root.
    pub fn instructions(&self) -> &[Note] {
        &self.given().always
    }

    /// What an agent reads at times: the other instruction files, the project's skills, and its other stores.
    pub fn elsewhere(&self) -> Vec<&Note> {
        let further =
            filled(&self.skills_and_neighbours, || elsewhere::skills_and_neighbours(&self.store, &self.project));
        self.given().at_times.iter().chain(further).collect()
    }

    fn given(&self) -> &Given {
        filled(&self.instructions, || elsewhere::instructions(&self.store, &self.project))
    }

    /// The earlier text of a note that had this `hash`, if the notebook has it.
    pub fn text_with(&self, path: &NotePath, hash: Hash) -> Option<String> {
        if let Some(copy) = self.notebook.copy(hash) {
            return Some(copy);
        }
        let baseline = self.baseline.get_or_init(|| Baseline::read(&self.notebook).unwrap_or_default());
        baseline.text_with(path, hash).cloned()
    }
}

/// Where our dreams over `store` are kept.
pub fn shelf_of(store: &Store) -> Result<Shelf> {
    let kind = kinds::named(store.kind);
    let shelf = kind.shelf(store, &kind.notebook(store));
    ensure_no_symlink(&store.root, &shelf.folder)?;
    Ok(shelf)
}

/// `read` works in parallel, so it runs outside the cell. A thread that waited within it could take up work that asks
/// for the same cell, and then wait for itself.
fn filled<T>(cell: &OnceLock<T>, read: impl FnOnce() -> T) -> &T {
    cell.get().unwrap_or_else(|| {
        let value = read();
        cell.get_or_init(|| value)
    })
}
