//! The locks of the stores in one transaction.
//!
//! Each lock is an open file, and a process may have few of those. So beyond a number of stores, a lock is let go while
//! the others are planned. It is taken again to write, and the store must then have had no other decision.

use std::path::PathBuf;

use anyhow::Result;

use crate::dream::refuse;
use crate::inbox::lock::lock_and_reopen;
use crate::notebook::Lock;
use crate::workspace::OpenStore;

const MOST_HELD: usize = 64;

#[derive(Default)]
pub struct Locks {
    /// With the root of its store.
    held: Vec<(PathBuf, Lock)>,
}

impl Locks {
    /// Call this in the order of the stores' roots, so that two processes cannot each hold what the other waits for.
    pub fn add(&mut self, open: &OpenStore, lock: Lock) {
        if self.held.len() < MOST_HELD {
            self.held.push((open.store.root.clone(), lock));
        }
    }

    /// The store's lock, unless that is held already. `open` is the store as `transaction` was planned on it.
    pub fn for_writing(&self, open: &OpenStore, transaction: &str) -> Result<Option<Lock>> {
        if self.held.iter().any(|(root, _)| *root == open.store.root) {
            return Ok(None);
        }
        let (lock, now) = lock_and_reopen(open, &mut Vec::new())?;
        if now.ledger.entries.iter().skip(open.ledger.entries.len()).any(|entry| entry.transaction != transaction) {
            refuse!("another dreamwalk has decided something in {} meanwhile; try again", open.store.name);
        }
        Ok(Some(lock))
    }
}
