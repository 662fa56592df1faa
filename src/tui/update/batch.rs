//! Asking whether to accept or reject many proposals at once.
//!
//! The question comes from a rehearsal of the whole transaction, which writes nothing. A yes decides only the proposals
//! that the rehearsal counted, and only with the changes that it found.

use std::sync::Arc;

use itertools::Itertools;

use crate::note::text::count;
use crate::review::decide::{self, Order, Terms};
use crate::review::facets::Tone;
use crate::review::transaction::Transaction;
use crate::review::{Item, tally};
use crate::tui::app::App;
use crate::tui::dialog::{Confirmation, Dialog, OnYes};

#[derive(Clone, Copy, PartialEq, strum::Display)]
pub enum Verdict {
    Accept,
    Reject,
}

impl App {
    /// Asks about every proposal that the filter shows or, with no filter, about the dream that `selected` is from.
    pub(super) fn ask_to_decide_all(&mut self, selected: &Item, verdict: Verdict) {
        let orders = self.orders_for_all(selected, verdict);
        let terms = Terms { is_confirmed: true, skip_outdated: true, skip_choices: true };
        match decide::prepare(&orders, terms) {
            Ok(rehearsal) if rehearsal.decided().next().is_none() => {
                self.say(Tone::Caution, "Each of these proposals is outdated or needs a choice.");
            }
            Ok(rehearsal) => self.dialog = Some(Dialog::Confirm(confirmation(verdict, orders, &rehearsal))),
            Err(cause) => self.say_error(&cause),
        }
    }

    fn orders_for_all(&self, selected: &Item, verdict: Verdict) -> Vec<Order> {
        let is_filtered = !self.filter.is_empty();
        let dream = &selected.waiting.dream;
        let items = self.listing.items().filter(|item| is_filtered || Arc::ptr_eq(&item.waiting.dream, dream));
        items.map(|item| self.order_for(item, verdict)).collect()
    }

    fn order_for(&self, item: &Item, verdict: Verdict) -> Order {
        match verdict {
            Verdict::Accept => Order::accept_with(item, self.amendment(item)),
            Verdict::Reject => Order::reject(item, None, None),
        }
    }
}

fn confirmation(verdict: Verdict, orders: Vec<Order>, rehearsal: &Transaction) -> Confirmation {
    let proposals = count(rehearsal.decisions().count(), "proposal");
    let title = format!("{verdict} {proposals} in {}?", stores_affected(rehearsal));

    let mut cautions = rehearsal.cautions.clone();
    let edited = orders.iter().filter(|order| order.item.waiting.amendment.has_edits()).count();
    if verdict == Verdict::Reject && edited > 0 {
        cautions.push(format!("you have edited {edited} of them"));
    }

    let mut lines = vec![counts_by_action(rehearsal), tally::effect(rehearsal.changes())];
    if !rehearsal.left_out.is_empty() {
        let left_out = count(rehearsal.left_out.len(), "proposal");
        lines.push(format!("Left waiting: {left_out}, outdated or needing a choice."));
    }
    lines.push("One u undoes all of it.".into());

    let orders = orders.into_iter().filter_map(|order| as_rehearsed(order, rehearsal)).collect();
    let terms = Terms { is_confirmed: true, ..Terms::default() };
    Confirmation { title, cautions, lines, on_yes: OnYes::Decide { orders, terms } }
}

/// The store's name if there is one, or else such as "2 stores".
fn stores_affected(rehearsal: &Transaction) -> String {
    let shares = rehearsal.shares.iter().filter(|share| !share.decided.is_empty());
    let shares = shares.unique_by(|share| &share.loaded.open.store.root).collect_vec();
    match shares.as_slice() {
        [only] => only.loaded.open.store.name.clone(),
        several => count(several.len(), "store"),
    }
}

/// Such as "2 merge, 1 prune".
fn counts_by_action(rehearsal: &Transaction) -> String {
    let actions = rehearsal.decisions().filter_map(|decided| decided.entry.action);
    actions.sorted().dedup_with_count().map(|(times, action)| format!("{times} {action}")).join(", ")
}

/// The order, bound to the changes that the rehearsal found for it. `None` if the rehearsal left it out.
fn as_rehearsed(order: Order, rehearsal: &Transaction) -> Option<Order> {
    let shares = rehearsal.shares.iter().filter(|share| Arc::ptr_eq(&share.loaded, &order.item.loaded));
    let decided = shares
        .flat_map(|share| &share.decided)
        .find(|decided| decided.entry.proposal_id == order.item.proposal().id)?;
    Some(Order { shown: Some(decided.changes.clone()), ..order })
}
