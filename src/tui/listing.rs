//! The list on the left: its rows in each view, and which one is selected.

use std::collections::HashMap;
use std::sync::Arc;

use itertools::Itertools;

use super::filter::Filter;
use super::keys::Mode;
use crate::dream::{Dream, Proposal};
use crate::notebook::ledger::Entry;
use crate::review::{Inbox, Item, LoadedStore};

#[derive(Clone)]
pub enum Row {
    Dream(Arc<LoadedStore>, Arc<Dream>),
    Waiting(Box<Item>),
    /// Decided in this walk. It keeps its place, so that the list does not jump.
    Decided(Arc<LoadedStore>, usize),
    Entry(Arc<LoadedStore>, usize),
    Store(Arc<LoadedStore>),
}

impl Row {
    /// The same for the same thing after a reload. Rows that cannot be selected have none.
    pub fn key(&self) -> Option<String> {
        match self {
            Self::Dream(..) | Self::Decided(..) => None,
            Self::Waiting(item) => Some(key_of(item)),
            Self::Entry(loaded, at) => Some(format!("{} {at}", loaded.open.store.root.display())),
            Self::Store(loaded) => Some(loaded.open.store.root.display().to_string()),
        }
    }

    pub fn item(&self) -> Option<&Item> {
        if let Self::Waiting(item) = self { Some(item) } else { None }
    }

    pub fn is_selectable(&self) -> bool {
        !matches!(self, Self::Dream(..) | Self::Decided(..))
    }
}

pub fn key_of(item: &Item) -> String {
    format!("{} {}", item.loaded.open.store.root.display(), item.proposal().id)
}

#[derive(Default)]
pub struct Listing {
    pub rows: Vec<Row>,
    pub selected: usize,
    /// The first row in view.
    pub offset: usize,
}

/// Each dream that has something to show, with its proposals.
fn dreams(inbox: &Inbox, filter: &Filter, since: &str) -> Vec<Row> {
    let waiting: HashMap<_, _> = inbox.items.iter().map(|item| (std::ptr::from_ref(item.proposal()), item)).collect();
    let of_dream = |(loaded, dream): (&Arc<LoadedStore>, &Arc<Dream>)| {
        let ledger = &loaded.open.ledger;
        let decided = |one: &Proposal| {
            let is_of_this_walk = |entry: &Entry| entry.dream == dream.id && entry.transaction.as_str() >= since;
            ledger.about(&one.id).rfind(|(at, entry)| ledger.stands(*at) && is_of_this_walk(entry))
        };
        let row = |one: &Proposal| match waiting.get(&std::ptr::from_ref(one)) {
            Some(item) => Some(Row::Waiting(Box::new((*item).clone()))),
            None => Some(Row::Decided(loaded.clone(), decided(one)?.0)),
        };
        let rows = dream.proposals.iter().filter(|one| filter.takes(loaded, one)).filter_map(row).collect_vec();
        (!rows.is_empty()).then(|| Row::Dream(loaded.clone(), dream.clone())).into_iter().chain(rows)
    };
    inbox.dreams().flat_map(of_dream).collect()
}

impl Listing {
    /// `since` is the first transaction id that belongs to this walk.
    pub fn rebuild(&mut self, inbox: &Inbox, view: Mode, filter: &str, since: &str) {
        let was = self.row().and_then(Row::key);
        let filter = Filter::of(filter);
        self.rows = match view {
            Mode::Ledger => {
                let wanted = inbox.entries().filter(|(loaded, _, entry)| filter.takes_entry(loaded, entry));
                wanted.map(|(loaded, at, _)| Row::Entry(loaded.clone(), at)).collect_vec().into_iter().rev().collect()
            }
            Mode::Stores => inbox.stores.iter().cloned().map(Row::Store).collect(),
            _ => dreams(inbox, &filter, since),
        };
        if !was.is_some_and(|was| self.select(&was)) {
            self.settle_from(self.selected);
        }
    }

    pub fn row(&self) -> Option<&Row> {
        self.rows.get(self.selected).filter(|row| row.is_selectable())
    }

    /// The proposals that are listed.
    pub fn items(&self) -> impl Iterator<Item = &Item> {
        self.rows.iter().filter_map(Row::item)
    }

    /// Says whether there is such a row.
    pub fn select(&mut self, key: &str) -> bool {
        self.rows.iter().position(|row| row.key().as_deref() == Some(key)).map(|at| self.selected = at).is_some()
    }

    /// Selects the first row from `start` on, going round at the end.
    pub fn settle_from(&mut self, start: usize) {
        let next = self.selectable().find(|at| *at >= start).or_else(|| self.selectable().next());
        self.selected = next.unwrap_or(0);
    }

    pub fn step(&mut self, by: isize) {
        let all = self.selectable().collect_vec();
        let at = all.partition_point(|at| *at < self.selected).saturating_add_signed(by);
        self.selected = all.get(at).or(all.last()).copied().unwrap_or(0);
    }

    fn selectable(&self) -> impl Iterator<Item = usize> {
        self.rows.iter().positions(Row::is_selectable)
    }

    /// "3 of 12"
    pub fn position(&self) -> String {
        format!("{} of {}", self.selectable().take_while(|at| *at <= self.selected).count(), self.selectable().count())
    }
}
