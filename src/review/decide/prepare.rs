//! Turning orders into a transaction, and finding what the reviewer must confirm about it.
//!
//! Each order is planned on the store as the orders before it would leave it. Nothing is written.
//!
//! What moves between stores arrives first, in shares of its own. So a crash can leave a text twice, but never nowhere.

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;
use itertools::Itertools;

use super::entry;
use super::order::{self, Order, Response, Terms};
use crate::dream::{Action, Amendment, Proposal, Refused, Stance, refuse};
use crate::note::text::count;
use crate::notebook::ledger::Never;
use crate::plan::{Change, History, Op, Plan, is_note_or_log};
use crate::review::sequence;
use crate::review::transaction::{Decided, LeftOut, Share, Transaction};
use crate::review::{Item, LoadedStore, Preview};
use crate::store::Snapshot;
use crate::workspace::OpenStore;

const EDIT_UNUSED: &str = "An edit of yours was not applied; undoing brings it back.";

/// Deleting more than one note in this many is deleting a large part of a store.
const LARGE_PART_IS_ONE_IN: usize = 4;

/// In a small store any deletion is a large part. So a proposal that is accepted alone needs confirming only if it
/// deletes this many notes, and loses facts too.
const MANY_DELETIONS: usize = 5;

/// The transaction that the orders would make now.
pub fn prepare(orders: &[Order], terms: Terms) -> Result<Transaction> {
    let mut preparation = Preparation {
        terms,
        transaction_id: sequence::next_id(),
        transaction: Transaction::default(),
        lost_facts: 0,
        challenged_proposals: 0,
        arrived: Vec::new(),
    };
    let mut after_arrivals = preparation.add_arrivals(orders)?;
    for loaded in order::stores(orders) {
        let store = after_arrivals.remove(&loaded.open.store.root).map_or_else(|| StoreSoFar::of(loaded), Ok)?;
        preparation.add_store(loaded, store, orders)?;
    }
    Ok(preparation.finish())
}

/// A transaction in the making, with running totals over all its stores.
struct Preparation {
    terms: Terms,
    transaction_id: String,
    transaction: Transaction,
    lost_facts: usize,
    challenged_proposals: usize,
    /// The ids of the moves whose text has been planned into their destinations.
    arrived: Vec<String>,
}

/// One store as the decisions so far would leave it.
struct StoreSoFar {
    notes: Snapshot,
    history: History,
    decided: Vec<Decided>,
}

impl StoreSoFar {
    fn of(loaded: &LoadedStore) -> Result<Self> {
        Ok(Self { notes: loaded.open.live()?.clone(), history: loaded.history().clone(), decided: Vec::new() })
    }
}

impl Preparation {
    /// Gives each destination as its arrivals leave it, by its root.
    fn add_arrivals(&mut self, orders: &[Order]) -> Result<HashMap<PathBuf, StoreSoFar>> {
        let mut stores = HashMap::new();
        let mut leaving = HashSet::new();
        for Order { item, response, .. } in orders {
            let (Response::Accept(amendment), Some(to)) = (response, &item.destination) else { continue };
            // One that is outdated is reported when its own store's turn comes.
            let Some(previewed) = item.preview(amendment).arrival else { continue };
            // So is a second move of one note.
            if !leaving.insert((&item.loaded.open.store.root, item.proposal().targets.first())) {
                continue;
            }
            let root = &to.open.store.root;
            let mut store = stores.remove(root).map_or_else(|| StoreSoFar::of(to), Ok)?;
            let plan = item.arrival(&previewed.store, &store.notes, &store.history)?;
            self.arrived.push(item.proposal().id.clone());
            store.history.add(&plan);
            store.notes = plan.after;
            stores.insert(root.clone(), store);
            if !plan.changes.is_empty() {
                let entry = entry::arrived(item, &plan.changes, &self.transaction_id);
                let decided = vec![Decided { entry, changes: plan.changes, notices: Vec::new() }];
                self.transaction.shares.push(Share { loaded: to.clone(), decided });
            }
        }
        Ok(stores)
    }

    /// Adds those of the orders that are for this store. Moves come first, so that a note leaves as it has arrived.
    fn add_store(&mut self, loaded: &Arc<LoadedStore>, mut store: StoreSoFar, orders: &[Order]) -> Result<()> {
        let own = orders.iter().filter(|order| order.is_for(loaded));
        for order in own.sorted_by_key(|order| order.item.destination.is_none()) {
            match &order.response {
                Response::Accept(amendment) => self.accept(order, amendment, &mut store)?,
                Response::Reject { note, never } => {
                    store.decided.push(self.rejection(&order.item, note.as_deref(), *never));
                }
            }
        }
        self.caution_about_deletions(&loaded.open, &store.decided)?;
        self.transaction.shares.push(Share { loaded: loaded.clone(), decided: store.decided });
        Ok(())
    }

    fn rejection(&self, item: &Item, note: Option<&str>, never: Option<Never>) -> Decided {
        let notices = if item.waiting.amendment.has_edits() { vec![EDIT_UNUSED.into()] } else { Vec::new() };
        Decided { entry: entry::rejected(item, note, never, &self.transaction_id), changes: Vec::new(), notices }
    }

    /// Applies the proposal to `store`, leaves it out, or refuses the whole transaction.
    fn accept(&mut self, order: &Order, amendment: &Amendment, store: &mut StoreSoFar) -> Result<()> {
        let item = &order.item;
        let Preview { plan, action, loss, advice, unapplied, .. } =
            item.preview_on(&store.notes, &store.history, amendment);
        let plan = match plan {
            Ok(plan) => plan,
            Err(why) => return self.skip_or_refuse_outdated(item, amendment, &why),
        };
        if order.shown.as_ref().is_some_and(|shown| *shown != plan.changes) {
            refuse!("the store changed after this was drawn, so nothing was written; here is the new diff");
        }
        if item.needs_choice(amendment) {
            return self.skip_or_refuse_conflict(item);
        }

        self.lost_facts += loss.lost.len();
        if is_challenged(item.proposal(), &plan, &advice) {
            self.challenged_proposals += 1;
        }
        for path in plan.unverified.iter().unique() {
            self.transaction.cautions.push(format!("the dream does not say which text of {path} it saw"));
        }

        let entry = entry::accepted(item, amendment, &plan, &self.transaction_id);
        let notices = notices_after_accepting(item.proposal(), action, &plan, &unapplied);
        store.history.add(&plan);
        store.notes = plan.after.settled();
        // Every decision of a long run holds its own version of the index.
        let changes = plan.changes.into_iter().map(Change::unparsed).collect();
        store.decided.push(Decided { entry, changes, notices });
        Ok(())
    }

    fn skip_or_refuse_outdated(&mut self, item: &Item, amendment: &Amendment, why: &Refused) -> Result<()> {
        let id = &item.proposal().id;
        let why = match item.plan(amendment) {
            Ok(_) => format!("after the proposals before it, {why}"),
            Err(_) => why.to_string(),
        };
        if self.terms.skip_outdated && !self.arrived.contains(id) {
            self.transaction.left_out.push(LeftOut { id: id.clone(), reason: format!("it is outdated: {why}") });
            return Ok(());
        }
        let is_amendment_at_fault = item.intent(amendment).is_err();
        if is_amendment_at_fault {
            refuse!("cannot amend {id}: {why}");
        }
        refuse!("cannot accept {id}, which is outdated: {why}; reject it, or dream again")
    }

    fn skip_or_refuse_conflict(&mut self, item: &Item) -> Result<()> {
        let id = &item.proposal().id;
        if self.terms.skip_choices {
            self.transaction.left_out.push(LeftOut { id: id.clone(), reason: "it needs a choice".into() });
            return Ok(());
        }
        if item.proposal().has_sides() {
            refuse!("{id} needs a choice: `dreamwalk amend {id} --keep PATH`, `--keep both` or `--edit`");
        }
        let flags =
            item.choices(&item.waiting.amendment).iter().map(|choice| format!("`{}`", choice.flag())).join(", ");
        refuse!("{id} needs a choice: `dreamwalk amend {id}` with {flags} or `--edit`")
    }

    fn caution_about_deletions(&mut self, open: &OpenStore, decided: &[Decided]) -> Result<()> {
        let changes = decided.iter().flat_map(|decided| &decided.changes);
        let deleted = changes.filter(|change| change.op() == Op::Delete).count();
        if deleted == 0 {
            return Ok(());
        }
        let notes = open.live()?.notes().filter(|note| is_note_or_log(open, note)).count();
        let is_large_part = deleted * LARGE_PART_IS_ONE_IN > notes;
        let is_in_bulk = decided.len() > 1;
        let deletes_many_with_loss = deleted >= MANY_DELETIONS && self.lost_facts > 0;
        if is_large_part && (is_in_bulk || deletes_many_with_loss) {
            let caution = format!("{deleted} of the {notes} notes in {} would be deleted", open.store.name);
            self.transaction.cautions.push(caution);
        }
        Ok(())
    }

    /// Losses and challenges need confirming only in bulk. Whoever decides one proposal is taken to have read it.
    fn finish(mut self) -> Transaction {
        let is_in_bulk = self.transaction.decisions().count() > 1;
        if is_in_bulk && self.lost_facts > 0 {
            self.transaction.cautions.push(format!("{} would be lost", count(self.lost_facts, "fact")));
        }
        if is_in_bulk && self.challenged_proposals > 0 {
            self.transaction.cautions.push(format!("a reducer challenges {} of them", self.challenged_proposals));
        }
        self.transaction
    }
}

/// A challenge does not count if nothing would change, or if the gate has answered it by lowering the action.
fn is_challenged(proposal: &Proposal, plan: &Plan, advice: &[Stance]) -> bool {
    if plan.changes.is_empty() || proposal.lowered.is_some() {
        return false;
    }
    proposal.stances.iter().chain(advice).any(Stance::is_challenge)
}

fn notices_after_accepting(proposal: &Proposal, action: Action, plan: &Plan, unapplied: &[String]) -> Vec<String> {
    let mut notices = Vec::new();
    // The notices of a redaction say what is still to be done about the secret, so they are repeated afterwards.
    if action == Action::Redact {
        notices.extend_from_slice(&proposal.notices);
    }
    for (label, why) in &plan.left_out {
        notices.push(format!("left out {label}: {why}"));
    }
    if !unapplied.is_empty() {
        notices.push(EDIT_UNUSED.into());
    }
    notices
}
