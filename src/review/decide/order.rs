//! What the reviewer asks to have done, as plain data. Making an order changes nothing.

use std::sync::Arc;

use itertools::Itertools;

use crate::dream::Amendment;
use crate::notebook::ledger::Never;
use crate::plan::Change;
use crate::review::{Item, LoadedStore};

#[derive(Clone)]
pub enum Response {
    /// If the amendment changes anything, the ledger calls the decision amended.
    Accept(Amendment),
    Reject {
        note: Option<String>,
        never: Option<Never>,
    },
}

/// The reviewer's response to one proposal.
#[derive(Clone)]
pub struct Order {
    pub item: Item,
    pub response: Response,
    /// The changes that the reviewer saw. If accepting would make any others, it is refused.
    pub shown: Option<Vec<Change>>,
}

/// What to do about the things that would otherwise refuse the whole transaction.
#[derive(Clone, Copy, Default)]
pub struct Terms {
    /// The reviewer has agreed to the transaction's cautions.
    pub is_confirmed: bool,
    /// An outdated proposal is left waiting.
    pub skip_outdated: bool,
    /// A conflict with no side picked is left waiting.
    pub skip_choices: bool,
}

impl Order {
    /// Accepts `item` with its saved amendment.
    pub fn accept(item: &Item) -> Self {
        Self::accept_with(item, item.waiting.amendment.clone())
    }

    pub fn accept_with(item: &Item, amendment: Amendment) -> Self {
        Self { item: item.clone(), response: Response::Accept(amendment), shown: None }
    }

    pub fn reject(item: &Item, note: Option<String>, never: Option<Never>) -> Self {
        Self { item: item.clone(), response: Response::Reject { note, never }, shown: None }
    }

    /// Whether its proposal is in this store, at whatever moment either was loaded.
    pub fn is_for(&self, loaded: &LoadedStore) -> bool {
        self.item.loaded.open.store.root == loaded.open.store.root
    }
}

/// The stores that the orders are for, each of them once.
pub fn stores(orders: &[Order]) -> impl Iterator<Item = &Arc<LoadedStore>> {
    orders.iter().map(|order| &order.item.loaded).unique_by(|loaded| &loaded.open.store.root)
}
