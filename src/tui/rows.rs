//! Which rows each view lists.

use std::collections::HashMap;
use std::sync::Arc;

use itertools::Itertools;

use super::app::App;
use super::command::Mode;
use super::filter::Filter;
use super::listing::{ChangeLine, LedgerLine, NoteLine, Row};
use crate::dream::{Dream, Origin, Proposal};
use crate::review::notes::{self, Query};
use crate::review::{Inbox, LoadedStore};

impl App {
    pub fn rows(&self) -> Vec<Row> {
        let filter = Filter::parse(&self.filter);
        match self.view {
            Mode::Ledger => ledger_rows(&self.inbox, &filter),
            Mode::Stores => self.inbox.stores.iter().cloned().map(Row::Store).collect(),
            Mode::Changes => under_stores(&self.inbox, |loaded| change_rows(loaded, &filter)),
            Mode::Notes => {
                let query = self.query();
                under_stores(&self.inbox, |loaded| self.note_rows(loaded, query.as_ref()))
            }
            _ => walk_rows(&self.inbox, &filter, &self.first_transaction),
        }
    }

    /// What the Notes view searches for.
    pub fn query(&self) -> Option<Query> {
        Query::new(&self.filter).ok()
    }

    fn note_rows(&self, loaded: &Arc<LoadedStore>, query: Option<&Query>) -> Vec<Row> {
        let mut notes = notes::all(&loaded.open);
        if self.browsing.only_faulty {
            let health = self.study_of(loaded).and_then(|study| study.health.as_ref());
            notes.retain(|note| health.is_some_and(|health| health.of_note(&note.path).len() > 0));
        }
        if let Some(query) = query {
            notes = query.among(notes);
        }
        notes.into_iter().map(|note| Row::Note(NoteLine { loaded: loaded.clone(), note: note.clone() })).collect()
    }
}

/// Each store that has rows, followed by them.
fn under_stores(inbox: &Inbox, rows_of: impl Fn(&Arc<LoadedStore>) -> Vec<Row>) -> Vec<Row> {
    let mut rows = Vec::new();
    for loaded in &inbox.stores {
        let own = rows_of(loaded);
        if !own.is_empty() {
            rows.push(Row::StoreHeading(loaded.clone()));
            rows.extend(own);
        }
    }
    rows
}

fn change_rows(loaded: &Arc<LoadedStore>, filter: &Filter) -> Vec<Row> {
    let kept = loaded.unseen().unwrap_or_default().iter().filter(|unseen| filter.keeps_change(loaded, unseen));
    kept.map(|unseen| Row::Change(ChangeLine { loaded: loaded.clone(), unseen: Arc::new(unseen.clone()) }))
        .collect_vec()
}

/// Every store's decisions, the latest first.
fn ledger_rows(inbox: &Inbox, filter: &Filter) -> Vec<Row> {
    let mut rows = Vec::new();
    for (loaded, index, entry) in inbox.entries() {
        if filter.keeps_entry(loaded, entry) {
            rows.push(Row::Entry(LedgerLine { loaded: loaded.clone(), index }));
        }
    }
    rows.reverse();
    rows
}

/// Each dream that has something to show, followed by its proposals.
fn walk_rows(inbox: &Inbox, filter: &Filter, first_transaction: &str) -> Vec<Row> {
    // Two dreams can hold the same id, so a proposal is looked up by its address.
    let waiting: HashMap<_, _> = inbox.items.iter().map(|item| (std::ptr::from_ref(item.proposal()), item)).collect();
    let mut rows = Vec::new();
    let mut last_own_in = None;
    for (loaded, dream) in inbox.dreams() {
        let mut proposal_rows = Vec::new();
        for proposal in dream.proposals.iter().filter(|proposal| filter.keeps_proposal(loaded, proposal)) {
            if let Some(&item) = waiting.get(&std::ptr::from_ref(proposal)) {
                proposal_rows.push(Row::Waiting(Box::new(item.clone())));
            } else if let Some(line) = decision_since(first_transaction, loaded, dream, proposal) {
                proposal_rows.push(Row::Decided(line));
            }
        }
        if !proposal_rows.is_empty() {
            // Each of the reviewer's own proposals is a dream, and a run of them needs only one heading.
            let own_in =
                dream.proposals.iter().all(|proposal| proposal.origin == Origin::Own).then_some(Arc::as_ptr(loaded));
            if own_in.is_none() || own_in != last_own_in {
                rows.push(Row::Heading { loaded: loaded.clone(), dream: dream.clone() });
            }
            last_own_in = own_in;
            rows.extend(proposal_rows);
        }
    }
    rows
}

/// The standing decision on a dream's proposal, if it was made in `first_transaction` or later.
fn decision_since(
    first_transaction: &str,
    loaded: &Arc<LoadedStore>,
    dream: &Dream,
    proposal: &Proposal,
) -> Option<LedgerLine> {
    let ledger = &loaded.open.ledger;
    for (index, entry) in ledger.about(&proposal.id).rev() {
        if ledger.stands(index) && entry.dream == dream.id && entry.transaction.as_str() >= first_transaction {
            return Some(LedgerLine { loaded: loaded.clone(), index });
        }
    }
    None
}
