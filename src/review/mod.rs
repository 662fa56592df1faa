//! The inbox: what waits in every store, and deciding on it.

#[cfg(test)]
mod crashes;
pub mod decide;
pub mod editor;
pub mod facets;
pub mod gc;
mod item;
mod preview;
pub mod report;
pub mod tally;
pub mod transaction;
pub mod undo;

use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use anyhow::Result;
use itertools::Itertools;
use rayon::prelude::*;

use crate::dream::{Dream, refuse};
use crate::inbox::lock::lock_and_reopen;
use crate::inbox::orphans;
use crate::inbox::waiting::{self, Shelved};
use crate::notebook::dreams;
use crate::notebook::ledger::Entry;
use crate::plan::History;
use crate::store::{Clock, Problem, Store};
use crate::workspace::{Found, OpenStore};
pub use facets::facets;
pub use item::Item;
pub use preview::Preview;

pub const NO_STORE: &str = "No store found here. dreamwalk looks for Claude Code's memory, aiwiki/, ideas/ and docs/learned/; name any folder of markdown with --store, or try `dreamwalk demo`.";

/// One store with its dreams.
pub struct LoadedStore {
    pub open: OpenStore,
    /// Newest first.
    pub dreams: Vec<Arc<Dream>>,
    /// How many proposals the latest pass kept for the next.
    pub held_back: usize,
    history: OnceLock<History>,
}

pub struct Inbox {
    pub project: PathBuf,
    pub clock: Clock,
    pub stores: Vec<Arc<LoadedStore>>,
    pub items: Vec<Item>,
    pub problems: Vec<Problem>,
    /// Whether some store could not be opened at all.
    pub is_partial: bool,
    found: Found,
}

impl LoadedStore {
    fn load(open: OpenStore, problems: &mut Vec<Problem>) -> Result<(Arc<Self>, Vec<Item>)> {
        let shelved = Shelved::read(&open.store)?;
        Self::with(open, shelved, problems)
    }

    fn with(open: OpenStore, shelved: Shelved, problems: &mut Vec<Problem>) -> Result<(Arc<Self>, Vec<Item>)> {
        let mut dreams = waiting::dreams(&open, shelved, problems);
        let mut waiting = waiting::among(&open, &dreams, problems)?;
        let orphans = orphans::all(&open, &waiting);
        dreams.extend(orphans.first().map(|orphan| orphan.dream.clone()));
        waiting.extend(orphans);
        let retired = dreams::retired(&open.notebook)?;
        let current = dreams.iter().find(|dream| dream.is_ours() && !retired.contains_key(&dream.id));
        let held_back = current.map_or(0, |dream| dream.held_back);
        let loaded = Arc::new(Self { open, dreams, held_back, history: Default::default() });
        Ok((loaded.clone(), waiting.into_iter().map(|waiting| Item { loaded: loaded.clone(), waiting }).collect()))
    }

    fn history(&self) -> &History {
        self.history.get_or_init(|| History::of(&self.open.ledger))
    }
}

impl Inbox {
    /// Opens every store, first putting right any transaction that was cut short.
    pub fn open(found: Found, clock: Clock) -> Self {
        Self::load(found, clock, &[])
    }

    pub fn again(&self) -> Self {
        Self::load(self.found.clone(), self.clock, &self.stores)
    }

    fn load(found: Found, clock: Clock, earlier: &[Arc<LoadedStore>]) -> Self {
        let load = |store: &Store| {
            let mut problems = Vec::new();
            let known = earlier.iter().find(|loaded| loaded.open.store.root == store.root);
            let open = || known.map_or_else(|| OpenStore::new(store, clock), |loaded| loaded.open.again());
            let (shelved, open) = rayon::join(|| Shelved::read(store), open);
            let open =
                open.and_then(
                    |open| if open.has_journal() { Ok(lock_and_reopen(&open, &mut problems)?.1) } else { Ok(open) },
                );
            let result = open
                .and_then(|open| LoadedStore::with(open, shelved?, &mut problems))
                .map_err(|cause| problems.push(Problem::new(store.root.display(), cause)));
            (result.ok(), problems)
        };
        let result: Vec<_> = found.stores.par_iter().map(load).collect();
        let mut inbox = Self {
            project: found.project.clone(),
            clock,
            stores: Vec::new(),
            items: Vec::new(),
            problems: found.problems.clone(),
            is_partial: false,
            found,
        };
        for (result, problems) in result {
            inbox.problems.extend(problems);
            inbox.is_partial |= result.is_none();
            if let Some((loaded, items)) = result {
                inbox.stores.push(loaded);
                inbox.items.extend(items);
            }
        }
        inbox
    }

    pub fn items_of<'a>(&'a self, loaded: &'a Arc<LoadedStore>) -> impl Iterator<Item = &'a Item> {
        self.items.iter().filter(|item| Arc::ptr_eq(&item.loaded, loaded))
    }

    /// The waiting proposal whose id is `prefix`, or the only one that starts with it.
    pub fn item(&self, prefix: &str) -> Result<&Item> {
        match by_prefix(&self.items, |item| &item.proposal().id, prefix)[..] {
            [item] => Ok(item),
            [] => match self.entries().find(|(loaded, at, entry)| {
                loaded.open.ledger.stands(*at) && entry.proposal_id.starts_with(prefix) && !prefix.is_empty()
            }) {
                Some((.., entry)) => {
                    refuse!("{prefix} is already {}; `dreamwalk undo {prefix}` takes that back", entry.decision)
                }
                None => refuse!("no waiting proposal has the id {prefix}; `dreamwalk list` shows them"),
            },
            ref many => refuse!(
                "{prefix} could be {}; give more of the id, or name one store with --store",
                many.iter().take(5).map(|item| &item.proposal().id).join(" or ")
            ),
        }
    }

    pub fn dreams(&self) -> impl Iterator<Item = (&Arc<LoadedStore>, &Arc<Dream>)> {
        self.stores.iter().flat_map(|loaded| loaded.dreams.iter().map(move |dream| (loaded, dream)))
    }

    pub fn dream(&self, prefix: &str) -> Result<(&Arc<LoadedStore>, &Arc<Dream>)> {
        match by_prefix(&self.dreams().collect_vec(), |(_, dream)| &dream.id, prefix)[..] {
            [found] => Ok(*found),
            [] => refuse!("no dream has the id {prefix}; `dreamwalk list` shows them"),
            ref many => refuse!(
                "{prefix} could be {}; give more of the id, or name one store with --store",
                many.iter().take(5).map(|(_, dream)| &dream.id).join(" or ")
            ),
        }
    }

    /// Every ledger's entries with their places, oldest first. Each ledger keeps its own order.
    pub fn entries(&self) -> impl Iterator<Item = (&Arc<LoadedStore>, usize, &Entry)> {
        let ledgers = self
            .stores
            .iter()
            .map(|loaded| loaded.open.ledger.entries.iter().enumerate().map(move |(at, entry)| (loaded, at, entry)));
        ledgers
            .kmerge_by(|a: &(_, _, &Entry), b: &(_, _, &Entry)| (a.2.at, &a.2.transaction) < (b.2.at, &b.2.transaction))
    }

    /// How many problems have been met so far, without reading any more.
    pub fn known_problems(&self) -> usize {
        self.problems.len()
            + self
                .stores
                .iter()
                .filter_map(|loaded| loaded.open.already_read())
                .map(|live| live.problems().len())
                .sum::<usize>()
    }

    /// With the notes that could not be read. This reads every store.
    pub fn all_problems(&self) -> Vec<Problem> {
        let of = |loaded: &Arc<LoadedStore>| {
            loaded.open.live().map_or_else(
                |cause| vec![Problem::new(loaded.open.store.root.display(), cause)],
                |live| live.problems().to_vec(),
            )
        };
        self.problems.iter().cloned().chain(self.stores.iter().flat_map(of)).collect()
    }
}

fn by_prefix<'a, T>(all: &'a [T], id: impl Fn(&T) -> &String, prefix: &str) -> Vec<&'a T> {
    let exact = all.iter().filter(|found| id(found) == prefix).collect_vec();
    if exact.is_empty() && !prefix.is_empty() {
        all.iter().filter(|found| id(found).starts_with(prefix)).collect()
    } else {
        exact
    }
}
