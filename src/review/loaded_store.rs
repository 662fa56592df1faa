//! One store as the inbox holds it. Its items share it, so its notes and its history are each read once.

use std::sync::{Arc, OnceLock};

use jiff::Timestamp;

use super::notes::Reach;
use crate::dream::Dream;
use crate::inbox::changes::{self, Unseen};
use crate::plan::History;
use crate::store::Problem;
use crate::workspace::OpenStore;

/// An open store with its dreams.
pub struct LoadedStore {
    pub open: OpenStore,
    /// Newest first.
    pub dreams: Vec<Arc<Dream>>,
    /// How many proposals the latest pass kept for the next.
    pub held_back: usize,
    history: OnceLock<History>,
    unseen: OnceLock<Result<Vec<Unseen>, String>>,
    reach: OnceLock<Reach>,
}

impl LoadedStore {
    pub(super) fn new(open: OpenStore, dreams: Vec<Arc<Dream>>, held_back: usize) -> Self {
        Self { open, dreams, held_back, history: OnceLock::new(), unseen: OnceLock::new(), reach: OnceLock::new() }
    }

    /// For work that needs only the notes and the ledger.
    pub(super) fn without_dreams(open: OpenStore) -> Self {
        Self::new(open, Vec::new(), 0)
    }

    /// What others have changed since the reviewer last looked, or why that cannot be told.
    pub fn unseen(&self) -> Result<&[Unseen], &str> {
        let unseen = self.unseen.get_or_init(|| changes::unseen(&self.open).map_err(|cause| format!("{cause:#}")));
        unseen.as_deref().map_err(String::as_str)
    }

    pub fn problem_with_changes(&self) -> Option<Problem> {
        self.unseen().err().map(|why| Problem::new(self.open.store.root.display(), why))
    }

    /// When the file of any note last changed.
    pub fn last_written(&self) -> Option<Timestamp> {
        let live = self.open.live().ok()?;
        live.notes().filter(|note| !note.path.is_outside()).filter_map(|note| live.modified(&note.path)).max()
    }

    pub fn reach(&self) -> &Reach {
        self.reach.get_or_init(|| self.open.live().map(|live| Reach::of(&self.open, live)).unwrap_or_default())
    }

    /// What planning needs to know of earlier decisions.
    pub(super) fn history(&self) -> &History {
        self.history.get_or_init(|| History::of(&self.open.ledger))
    }
}
