//! Every store that was found, with the proposals that wait in it.
//!
//! Opening an inbox never fails. A store that cannot be opened becomes a problem, and the others are still reviewed.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;
use itertools::Itertools;
use rayon::prelude::*;

use super::load::{self, StoreWithItems};
use super::{Item, LoadedStore, prefix};
use crate::dream::{Dream, Refused, refuse};
use crate::kinds::instructions::layout::Agent;
use crate::notebook::ledger::Entry;
use crate::store::{Clock, Problem, Store};
use crate::workspace::Found;

pub const NO_STORE: &str = "No store found here. dreamwalk looks for Claude Code's memory, instruction files such as \
    CLAUDE.md, and folders such as docs/learned/; name any folder of markdown with --store, or try `dreamwalk demo`.";

/// A store, a position in its ledger, and the entry at that position.
type PlacedEntry<'a> = (&'a Arc<LoadedStore>, usize, &'a Entry);

pub struct Inbox {
    pub project: PathBuf,
    /// Where a path that the user types starts.
    pub start: PathBuf,
    pub is_everywhere: bool,
    pub clock: Clock,
    pub stores: Vec<Arc<LoadedStore>>,
    /// The waiting proposals, store by store.
    pub items: Vec<Item>,
    /// What went wrong in finding and opening the stores.
    pub problems: Vec<Problem>,
    /// Whether some store could not be opened at all.
    pub is_partial: bool,
    found: Found,
}

/// What came of trying to load one store.
struct Attempt {
    store: Option<StoreWithItems>,
    problems: Vec<Problem>,
}

impl Inbox {
    /// Opens every store, first putting right any transaction that was cut short.
    pub fn open(found: Found, clock: Clock) -> Self {
        Self::load(found, clock, &[])
    }

    /// The same stores as they are now.
    pub fn reopen(&self) -> Self {
        Self::load(self.found.clone(), self.clock, &self.stores)
    }

    fn load(found: Found, clock: Clock, earlier: &[Arc<LoadedStore>]) -> Self {
        let attempts: Vec<Attempt> = found.stores.par_iter().map(|store| try_to_load(store, earlier, clock)).collect();
        let mut inbox = Self {
            project: found.project.clone(),
            start: found.start.clone(),
            is_everywhere: found.is_everywhere,
            clock,
            stores: Vec::new(),
            items: Vec::new(),
            problems: found.problems.clone(),
            is_partial: false,
            found,
        };
        for attempt in attempts {
            inbox.problems.extend(attempt.problems);
            match attempt.store {
                Some(StoreWithItems { loaded, items }) => {
                    inbox.stores.push(loaded);
                    inbox.items.extend(items);
                }
                None => inbox.is_partial = true,
            }
        }
        inbox.items.iter_mut().for_each(|item| item.find_destination(&inbox.stores));
        inbox
    }

    /// The agents' own folders, such as `~/.claude`. They need not exist.
    pub fn agent_folders(&self) -> &[(Agent, PathBuf)] {
        &self.found.agent_folders
    }

    /// Opens one more store with the next [`Self::reopen`].
    pub fn take_in(&mut self, store: &Store) {
        if self.found.stores.iter().all(|known| known.root != store.root) {
            self.found.stores.push(store.clone());
        }
    }

    pub fn items_of<'a>(&'a self, loaded: &'a Arc<LoadedStore>) -> impl Iterator<Item = &'a Item> {
        self.items.iter().filter(|item| Arc::ptr_eq(&item.loaded, loaded))
    }

    /// How many notes others have changed, in the stores where that can be told.
    pub fn changed(&self) -> usize {
        self.stores.iter().filter_map(|loaded| loaded.unseen().ok()).map(<[_]>::len).sum()
    }

    /// The waiting proposal whose id is `prefix`, or the only one that starts with it.
    pub fn item(&self, prefix: &str) -> Result<&Item> {
        let matches = prefix::matches(&self.items, |item| &item.proposal().id, prefix);
        match matches[..] {
            [item] => Ok(item),
            [] => Err(self.why_not_waiting(prefix).into()),
            _ => Err(prefix::ambiguous(prefix, matches.iter().map(|item| &item.proposal().id)).into()),
        }
    }

    fn why_not_waiting(&self, prefix: &str) -> Refused {
        for (loaded, position, entry) in self.entries() {
            if loaded.open.ledger.stands(position) && prefix::abbreviates(prefix, &entry.proposal_id) {
                let decision = entry.decision;
                return Refused(format!("{prefix} is already {decision}; `dreamwalk undo {prefix}` takes that back"));
            }
        }
        Refused(format!("no waiting proposal has the id {prefix}; `dreamwalk list` shows them"))
    }

    /// Every dream, with its store.
    pub fn dreams(&self) -> impl Iterator<Item = (&Arc<LoadedStore>, &Arc<Dream>)> {
        self.stores.iter().flat_map(|loaded| loaded.dreams.iter().map(move |dream| (loaded, dream)))
    }

    /// The dream whose id is `prefix`, or the only one that starts with it.
    pub fn dream(&self, prefix: &str) -> Result<(&Arc<LoadedStore>, &Arc<Dream>)> {
        let dreams = self.dreams().collect_vec();
        let matches = prefix::matches(&dreams, |(_, dream)| &dream.id, prefix);
        match matches[..] {
            [found] => Ok(*found),
            [] => refuse!("no dream has the id {prefix}; `dreamwalk list` shows them"),
            _ => Err(prefix::ambiguous(prefix, matches.iter().map(|(_, dream)| &dream.id)).into()),
        }
    }

    /// The entries of every ledger, oldest first. Each ledger keeps its own order, whatever its times say.
    pub fn entries(&self) -> impl Iterator<Item = PlacedEntry<'_>> {
        self.stores.iter().map(entries_of).kmerge_by(is_earlier)
    }

    /// How many problems have been met so far, without reading any more.
    pub fn known_problems(&self) -> usize {
        let snapshots = self.stores.iter().filter_map(|loaded| loaded.open.already_read());
        let unreadable_notes: usize = snapshots.map(|live| live.problems().len()).sum();
        self.problems.len() + unreadable_notes
    }

    /// The inbox's own problems, and then the notes that cannot be read. This reads every store.
    pub fn all_problems(&self) -> Vec<Problem> {
        let mut problems = self.problems.clone();
        for loaded in &self.stores {
            match loaded.open.live() {
                Ok(live) => problems.extend_from_slice(live.problems()),
                Err(cause) => problems.push(Problem::new(loaded.open.store.root.display(), cause)),
            }
            problems.extend(loaded.problem_with_changes());
        }
        problems
    }
}

fn try_to_load(store: &Store, earlier: &[Arc<LoadedStore>], clock: Clock) -> Attempt {
    let earlier = earlier.iter().map(|loaded| &loaded.open).find(|open| open.store.root == store.root);
    let mut problems = Vec::new();
    match load::for_reading(store, earlier, clock, &mut problems) {
        Ok(loaded) => Attempt { store: Some(loaded), problems },
        Err(cause) => {
            problems.push(Problem::new(store.root.display(), cause));
            Attempt { store: None, problems }
        }
    }
}

fn entries_of(loaded: &Arc<LoadedStore>) -> impl Iterator<Item = PlacedEntry<'_>> {
    loaded.open.ledger.entries.iter().enumerate().map(move |(position, entry)| (loaded, position, entry))
}

fn is_earlier((_, _, a): &PlacedEntry, (_, _, b): &PlacedEntry) -> bool {
    (a.at, &a.transaction) < (b.at, &b.transaction)
}
