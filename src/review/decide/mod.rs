//! Accepting, rejecting and amending.
//!
//! A decision locks every store that it touches, reads each again, and plans again. Within each store, it is then
//! either written or refused with nothing changed.

mod entry;
mod order;
mod prepare;

use std::collections::HashMap;

use anyhow::Result;
use itertools::Itertools;

use super::transaction::Transaction;
use super::{Item, load};
use crate::dream::{Amendment, Refused, refuse};
use crate::inbox::waiting::amendment_name;
use crate::review::locks::Locks;
pub use order::{Order, Response, Terms};
pub use prepare::prepare;

/// Carries out all the orders as one transaction.
pub fn decide(orders: &[Order], terms: Terms) -> Result<Transaction> {
    let mut locks = Locks::default();
    let (mut stores_now, mut waiting_now) = (Vec::new(), Vec::new());
    let destinations = orders.iter().filter_map(|order| order.item.destination.as_ref());
    let stores = order::stores(orders).chain(destinations).unique_by(|loaded| &loaded.open.store.root);
    for loaded in stores.sorted_by_key(|loaded| &loaded.open.store.root) {
        let (lock, reloaded) = load::for_writing(&loaded.open)?;
        locks.add(&loaded.open, lock);
        stores_now.push(reloaded.loaded);
        waiting_now.extend(reloaded.items);
    }
    waiting_now.iter_mut().for_each(|item| item.find_destination(&stores_now));
    let waiting_now = waiting_now.iter().into_group_map_by(|item| item.proposal().id.as_str());
    let orders: Vec<Order> = orders.iter().map(|order| with_reloaded_item(order, &waiting_now)).try_collect()?;
    let transaction = prepare(&orders, terms)?;
    if !transaction.cautions.is_empty() && !terms.is_confirmed {
        let cautions = transaction.cautions.join(", and ");
        refuse!("nothing was changed, because {cautions}; look with `dreamwalk show`, then confirm with --yes");
    }
    transaction.commit(&locks)
}

/// The same order, for the proposal as it waits now. Another process may have decided on it meanwhile.
fn with_reloaded_item(order: &Order, waiting_now: &HashMap<&str, Vec<&Item>>) -> Result<Order> {
    let id = &order.item.proposal().id;
    let Some(item) = waiting_now.get(id.as_str()).into_iter().flatten().find(|item| order.is_for(&item.loaded)) else {
        refuse!("{id} is no longer waiting; `dreamwalk log` shows what was decided");
    };
    Ok(Order { item: (*item).clone(), response: order.response.clone(), shown: order.shown.clone() })
}

/// Keeps the reviewer's changes, and leaves the proposal waiting.
pub fn save(item: &Item, amendment: &Amendment) -> Result<()> {
    let id = &item.proposal().id;
    item.intent(amendment).map_err(|why| Refused(format!("cannot amend {id}: {why}")))?;
    let notebook = &item.loaded.open.notebook;
    let _lock = notebook.lock()?;
    let ledger_length = Some(item.loaded.open.ledger.entries.len());
    notebook.write(&amendment_name(id), &Amendment { ledger_length, ..amendment.clone() })
}
