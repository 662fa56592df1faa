//! A store with its kind, notebook and project, each read when it is first needed.

use std::path::Path;
use std::sync::OnceLock;

use anyhow::{Context, Result, anyhow};

use super::Kind;
use crate::dream::Action;
use crate::evidence::Project;
use crate::note::{Hash, Note, NotePath};
use crate::notebook::baseline::Baseline;
use crate::notebook::dreams::Shelf;
use crate::notebook::journal::{self, Recovery, Writer};
use crate::notebook::ledger::Ledger;
use crate::notebook::{Lock, Notebook};
use crate::store::{Clock, Problem, Role, Snapshot, Store};

pub struct OpenStore {
    pub store: Store,
    pub kind: &'static dyn Kind,
    pub notebook: Notebook,
    pub ledger: Ledger,
    pub project: Project,
    pub clock: Clock,
    earlier: Snapshot,
    live: OnceLock<Result<Snapshot, String>>,
    baseline: OnceLock<Baseline>,
    instructions: OnceLock<Vec<Note>>,
}

impl OpenStore {
    pub fn new(store: &Store, clock: Clock) -> Result<Self> {
        let kind = super::named(store.kind);
        let notebook = kind.notebook(store);
        Ok(Self {
            store: store.clone(),
            kind,
            ledger: Ledger::read(&notebook)?,
            notebook,
            project: Project::at(store.project()),
            clock,
            earlier: Snapshot::default(),
            live: OnceLock::new(),
            baseline: OnceLock::new(),
            instructions: OnceLock::new(),
        })
    }

    /// The store as it is now. Notes that have not changed are not parsed again.
    pub fn again(&self) -> Result<Self> {
        let earlier = self.already_read().unwrap_or(&self.earlier).clone();
        Ok(Self { earlier, ..Self::new(&self.store, self.clock)? })
    }

    /// Takes the lock, puts right a transaction that was cut short, and reads the store again.
    pub fn locked(&self, problems: &mut Vec<Problem>) -> Result<(Lock, Self)> {
        let lock = self.notebook.lock()?;
        if self.has_journal() {
            let journal = self.notebook.folder.join(journal::FILE);
            let parent = self.store.root.parent().map(Path::to_owned);
            let place = Project::at(parent.as_ref());
            if place.relative(&journal).is_some_and(|path| place.tracks(path.as_str())) {
                problems.push(Problem::new(
                    journal.display(),
                    "ignored: git tracks it, so it may not be from this machine",
                ));
            } else {
                let recovery = self
                    .write(|writer| writer.recover())
                    .with_context(|| format!("cannot recover from {}", journal.display()))?;
                if let Some(Recovery::RolledBack { left }) = recovery {
                    let message = "a decision was cut short, and has been rolled back".to_owned();
                    problems.extend(
                        [message].iter().chain(&left).map(|message| Problem::new(self.store.root.display(), message)),
                    );
                }
                self.finish()?;
            }
        }
        Ok((lock, self.again()?))
    }

    pub fn has_journal(&self) -> bool {
        self.notebook.folder.join(journal::FILE).exists()
    }

    pub fn write<T>(&self, work: impl FnOnce(&Writer) -> Result<T>) -> Result<T> {
        work(&Writer {
            notebook: &self.notebook,
            root: &self.store.root,
            may_write: &|path, action| self.may_write(path, action),
        })
    }

    /// The last step of a transaction. Until it is done the journal stays, so that the next run does it.
    pub fn finish(&self) -> Result<()> {
        self.kind.settle(&self.again()?)?;
        self.write(|writer| writer.close())
    }

    pub fn already_read(&self) -> Option<&Snapshot> {
        self.live.get()?.as_ref().ok()
    }

    pub fn live(&self) -> Result<&Snapshot> {
        let read = || self.kind.read(&self.store, &self.earlier).map_err(|cause| format!("{cause:#}"));
        self.live.get_or_init(read).as_ref().map_err(|cause| anyhow!("{cause}"))
    }

    pub fn role(&self, note: &Note) -> Role {
        self.kind.role(note)
    }

    pub fn may_write(&self, path: &NotePath, action: Action) -> bool {
        self.kind.may_write(&self.store, path, action)
    }

    pub fn shelf(&self) -> Result<Shelf> {
        super::shelf_of(&self.store)
    }

    /// Where a note lies in the project, if it does.
    pub fn place_of(&self, path: &NotePath) -> Option<NotePath> {
        self.project.relative(&path.on_disk(&self.store.root))
    }

    /// The files that agents are given in every session, with paths from the project's root.
    pub fn instructions(&self) -> &[Note] {
        self.instructions.get_or_init(|| {
            let outside = ["CLAUDE.md", ".claude/CLAUDE.md", "AGENTS.md"].into_iter().filter(|name| {
                self.project.root.as_ref().is_some_and(|root| !root.join(name).starts_with(&self.store.root))
            });
            outside.filter_map(|name| Some(Note::new(NotePath::known(name), self.project.read(name)?))).collect()
        })
    }

    /// An earlier text of a note, if the notebook has it.
    pub fn text_with(&self, path: &NotePath, hash: Hash) -> Option<String> {
        let baseline = || self.baseline.get_or_init(|| Baseline::read(&self.notebook).unwrap_or_default());
        self.notebook.copy(hash).or_else(|| baseline().text_with(path, hash).cloned())
    }
}
