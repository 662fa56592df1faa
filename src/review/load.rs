//! Reading one store's dreams, and working out which of their proposals wait.
//!
//! A transaction that was cut short is put right first, so what is loaded never shows half of one.

use std::sync::Arc;

use anyhow::Result;

use super::{Item, LoadedStore, sequence};
use crate::dream::Dream;
use crate::inbox::lock::lock_and_reopen;
use crate::inbox::orphans;
use crate::inbox::waiting::{self, Shelved};
use crate::interop;
use crate::notebook::{Lock, dreams};
use crate::store::{Clock, Problem, Store};
use crate::workspace::OpenStore;

pub struct StoreWithItems {
    pub loaded: Arc<LoadedStore>,
    pub items: Vec<Item>,
}

/// Loads a store to be shown. `earlier` is the same store from an earlier load, whose unchanged notes are reused.
pub fn for_reading(
    store: &Store,
    earlier: Option<&OpenStore>,
    clock: Clock,
    problems: &mut Vec<Problem>,
) -> Result<StoreWithItems> {
    let (shelved, open) = rayon::join(|| Shelved::read(store), || open_store(store, earlier, clock));
    let mut open = open?;
    interop::protocol(&open).ensure_own_records(&open)?;
    if open.has_journal() {
        let (_lock, recovered) = lock_and_reopen(&open, problems)?;
        open = recovered;
    }
    sequence::take_account_of(&open.ledger);
    problems.extend(open.ledger.problems(&open.notebook));
    if !store.root.exists() {
        problems.push(Problem::new(store.root.display(), "this store is gone; a dream proposes to restore its notes"));
    }
    gather(open, shelved?, problems)
}

/// Locks a store and loads it again. No other dreamwalk changes it until the lock is dropped.
pub fn for_writing(open: &OpenStore) -> Result<(Lock, StoreWithItems)> {
    // The inbox reports problems when it loads, so they are not collected a second time.
    let mut unreported = Vec::new();
    let (lock, open) = lock_and_reopen(open, &mut unreported)?;
    sequence::take_account_of(&open.ledger);
    let shelved = Shelved::read(&open.store)?;
    Ok((lock, gather(open, shelved, &mut unreported)?))
}

fn open_store(store: &Store, earlier: Option<&OpenStore>, clock: Clock) -> Result<OpenStore> {
    match earlier {
        Some(earlier) => earlier.reopen(),
        None => OpenStore::new(store, clock),
    }
}

fn gather(open: OpenStore, shelved: Shelved, problems: &mut Vec<Problem>) -> Result<StoreWithItems> {
    let mut dreams = waiting::dreams(&open, shelved, problems);
    let mut waiting = waiting::undecided_in(&open, &dreams, problems)?;
    // An orphan is a saved edit that has lost its proposal. All of a store's orphans share one made-up dream.
    let orphans = orphans::all(&open, &waiting);
    if let Some(orphan) = orphans.first() {
        dreams.push(orphan.dream.clone());
    }
    waiting.extend(orphans);

    let held_back = held_back_by_latest_pass(&open, &dreams)?;
    let loaded = Arc::new(LoadedStore::new(open, dreams, held_back));
    let items =
        waiting.into_iter().map(|waiting| Item { loaded: loaded.clone(), waiting, destination: None }).collect();
    Ok(StoreWithItems { loaded, items })
}

fn held_back_by_latest_pass(open: &OpenStore, newest_first: &[Arc<Dream>]) -> Result<usize> {
    let retired = dreams::retired(&open.notebook)?;
    let latest = newest_first.iter().find(|dream| dream.is_ours() && !retired.contains_key(&dream.id));
    Ok(latest.map_or(0, |dream| dream.held_back))
}
