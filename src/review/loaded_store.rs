//! One store as the inbox holds it. Its items share it, so its notes and its history are each read once.

use std::sync::{Arc, OnceLock};

use crate::dream::Dream;
use crate::plan::History;
use crate::workspace::OpenStore;

/// An open store with its dreams.
pub struct LoadedStore {
    pub open: OpenStore,
    /// Newest first.
    pub dreams: Vec<Arc<Dream>>,
    /// How many proposals the latest pass kept for the next.
    pub held_back: usize,
    history: OnceLock<History>,
}

impl LoadedStore {
    pub(super) fn new(open: OpenStore, dreams: Vec<Arc<Dream>>, held_back: usize) -> Self {
        Self { open, dreams, held_back, history: OnceLock::new() }
    }

    /// For work that needs only the notes and the ledger.
    pub(super) fn without_dreams(open: OpenStore) -> Self {
        Self::new(open, Vec::new(), 0)
    }

    /// What planning needs to know of earlier decisions.
    pub(super) fn history(&self) -> &History {
        self.history.get_or_init(|| History::of(&self.open.ledger))
    }
}
