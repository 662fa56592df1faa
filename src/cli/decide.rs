//! `accept` and `reject`. All the proposals that one command names are decided in one transaction.

use std::sync::Arc;

use anyhow::Result;
use itertools::Itertools;

use super::args::DecideArgs;
use super::exit::Exit;
use super::output::Output;
use super::receipt;
use crate::dream::refuse;
use crate::notebook::ledger::Never;
use crate::review::decide::{self, Order, Terms};
use crate::review::transaction::{LeftOut, Transaction};
use crate::review::{Inbox, Item};
use crate::store::Store;

pub fn accept(inbox: &Inbox, args: &DecideArgs, out: Output) -> Result<Exit> {
    let items = selected_items(inbox, args)?;
    let orders = items.into_iter().map(|item| accept_with_note(item, args.note.as_deref())).collect_vec();
    // A proposal that is named by its id is refused rather than skipped, if it needs a choice.
    let terms = Terms { is_confirmed: args.yes, skip_outdated: args.all, skip_choices: args.ids.is_empty() };
    receipt::print(&with_passed_by(decide::decide(&orders, terms)?, inbox, args), out);
    Ok(Exit::Done)
}

pub fn reject(inbox: &Inbox, args: &DecideArgs, never: Option<Never>, out: Output) -> Result<Exit> {
    let items = selected_items(inbox, args)?;
    let orders = items.into_iter().map(|item| Order::reject(item, args.note.clone(), never)).collect_vec();
    receipt::print(&with_passed_by(decide::decide(&orders, Terms::default())?, inbox, args), out);
    Ok(Exit::Done)
}

/// Says which proposals `--all` did not take in, and how to name their stores.
fn with_passed_by(mut transaction: Transaction, inbox: &Inbox, args: &DecideArgs) -> Transaction {
    for item in inbox.items.iter().filter(|item| args.all && !item.loaded.open.store.is_decided_in_bulk) {
        let Store { name, kind, .. } = &item.loaded.open.store;
        let reason = format!("--all passes by the store {name} unless you name it, as with --kind {kind}");
        transaction.left_out.push(LeftOut { id: item.proposal().id.clone(), reason });
    }
    transaction
}

/// Accepts `item` with its saved amendment. A `note` replaces the one that was saved.
fn accept_with_note(item: &Item, note: Option<&str>) -> Order {
    let mut amendment = item.waiting.amendment.clone();
    if let Some(note) = note {
        amendment.note = Some(note.to_owned());
    }
    Order::accept_with(item, amendment)
}

/// The waiting proposals that the arguments name, each of them once.
fn selected_items<'a>(inbox: &'a Inbox, args: &DecideArgs) -> Result<Vec<&'a Item>> {
    if let Some(dream_id) = &args.dream {
        return items_of_dream(inbox, dream_id);
    }
    if args.all {
        return Ok(inbox.items.iter().filter(|item| item.loaded.open.store.is_decided_in_bulk).collect());
    }
    let named: Vec<&Item> = args.ids.iter().map(|id| inbox.item(id)).try_collect()?;
    // Items are told apart by address, because proposals in two stores can have the same id.
    Ok(named.into_iter().unique_by(|item| std::ptr::from_ref(*item)).collect())
}

fn items_of_dream<'a>(inbox: &'a Inbox, dream_id: &str) -> Result<Vec<&'a Item>> {
    let (_, dream) = inbox.dream(dream_id)?;
    let items = inbox.items.iter().filter(|item| Arc::ptr_eq(&item.waiting.dream, dream)).collect_vec();
    if items.is_empty() {
        refuse!("nothing is waiting in the dream {}", dream.id);
    }
    Ok(items)
}
