//! Accept, reject and undo, from the walk.
//!
//! An accept carries the changes that were on the screen, so nothing is written that the reviewer has not been shown.

use anyhow::Result;
use itertools::Itertools;

use crate::dream::Amendment;
use crate::note::text::{capitalised, count};
use crate::notebook::ledger::{Decision, Never};
use crate::review::decide::{self, Order, Response, Terms};
use crate::review::facets::Tone;
use crate::review::transaction::Transaction;
use crate::review::undo::{self, Which};
use crate::review::{Item, tally};
use crate::tui::app::App;
use crate::tui::command::Mode;
use crate::tui::dialog::{Confirmation, Dialog, OnYes};
use crate::tui::listing::{Row, RowKey};

impl App {
    pub(super) fn accept(&mut self, item: &Item, amendment: Amendment) {
        let Some(preview) = &self.shown.preview else { return };
        let plan = match &preview.plan {
            Ok(plan) => plan,
            Err(why) => {
                self.say(Tone::Bad, format!("Outdated: {why}. Reject it, or dream again."));
                return;
            }
        };
        let (changes, unverified) = (plan.changes.clone(), plan.unverified.iter().unique().join(", "));
        if self.is_too_soon() {
            return;
        }
        if item.needs_choice(&amendment) {
            let what = if item.proposal().has_sides() { "which is right" } else { "a fix" };
            self.open_amend_dialog(item);
            self.say(Tone::Caution, format!("Choose {what} with Tab, or edit the text with Ctrl-e."));
            return;
        }
        let shown = Some(changes);
        let orders = vec![Order { item: item.clone(), response: Response::Accept(amendment), shown }];
        let terms = Terms { is_confirmed: true, ..Terms::default() };
        if unverified.is_empty() {
            self.decide(&orders, terms);
        } else {
            self.ask_to_accept_unverified(&unverified, OnYes::Decide { orders, terms });
        }
    }

    /// `unverified` names the notes that another tool's dream replaces without saying which text it saw.
    fn ask_to_accept_unverified(&mut self, unverified: &str, on_yes: OnYes) {
        let caution = format!(
            "The dream does not say which text of {unverified} it saw, \
             so edits made since may be among the removed lines."
        );
        self.dialog = Some(Dialog::Confirm(Confirmation {
            title: "Accept anyway?".into(),
            cautions: vec![caution],
            lines: Vec::new(),
            on_yes,
        }));
    }

    pub(super) fn reject(&mut self, item: &Item, note: Option<String>, never: Option<Never>) {
        self.decide(&[Order::reject(item, note, never)], Terms::default());
    }

    /// A dialog stays open if the decision fails, so that what was typed in it is not lost.
    pub(super) fn decide(&mut self, orders: &[Order], terms: Terms) {
        let result = decide::decide(orders, terms);
        if result.is_ok() {
            self.dialog = None;
        }
        self.reload_and_report(&result);
        self.end_detour_if_decided();
        // A note that was renamed stays selected.
        if let (Mode::Notes, Ok(Transaction { shares, .. })) = (self.view, &result) {
            for share in shares {
                let changes = share.decided.iter().flat_map(|decided| &decided.changes);
                for moved in changes.filter(|change| change.moved_from().is_some()) {
                    self.listing.select(&RowKey::of_note(&share.loaded, moved.path()));
                }
            }
        }
    }

    /// Undoes the selected decision in the Ledger view, and the latest one elsewhere.
    pub(super) fn undo(&mut self) {
        let which = match self.listing.selected_row() {
            Some(Row::Entry(line)) if line.stands() => Which::Entry(line.entry()),
            Some(Row::Entry(_)) => {
                self.say(Tone::Plain, "That is undone already. Press 1 for the walk.");
                return;
            }
            _ => Which::Latest,
        };
        let result = undo::undo(&self.inbox, which);
        self.reload_and_report(&result);
        if let Ok(undone) = &result
            && let Some(key) = first_waiting_again(undone).filter(|_| matches!(self.view, Mode::Walk | Mode::Changes))
        {
            self.listing.select(&key);
        }
    }

    pub(super) fn reload_and_report(&mut self, result: &Result<Transaction>) {
        self.reload_after_own_write();
        match result {
            Ok(transaction) => self.report(transaction),
            Err(cause) => self.say_error(cause),
        }
    }

    /// Says what was decided and what it did. If a decision left a notice, that is said in place of the effect.
    fn report(&mut self, transaction: &Transaction) {
        let decided = transaction.decisions().collect_vec();
        let Some(first) = decided.first() else { return };
        let is_single = decided.len() == 1;
        let is_on_a_change = first.entry.is_on_a_change();
        let verb = match first.entry.decision {
            Decision::Undone => "Undid".to_owned(),
            Decision::Amended if !is_single => "Accepted".to_owned(),
            _ => capitalised(&first.entry.verb()),
        };
        let what = match (is_single, is_on_a_change) {
            (true, true) if first.entry.decision != Decision::Undone => first.entry.label.clone(),
            (true, _) => format!("{} {}", first.entry.action.unwrap_or_default(), first.entry.label),
            (false, true) => count(decided.len(), "change"),
            (false, false) => count(decided.len(), "proposal"),
        };
        let next = match first.entry.decision {
            Decision::Undone if is_single => "It is waiting again.",
            Decision::Undone => "They are waiting again.",
            _ => "u undoes.",
        };
        match decided.iter().find_map(|decided| decided.notices.first()) {
            Some(notice) => self.say(Tone::Caution, format!("{verb} {what}; {next} {notice}")),
            None => self.say(Tone::Good, format!("{verb} {what}: {}. {next}", tally::files(transaction.changes()))),
        }
    }
}

/// An undo takes decisions back in reverse, so the last entry of its first store is the proposal that came first.
fn first_waiting_again(undone: &Transaction) -> Option<RowKey> {
    for share in &undone.shares {
        if let Some(decided) = share.decided.last() {
            return Some(match decided.entry.targets.first() {
                Some(path) if decided.entry.is_on_a_change() => RowKey::of_note(&share.loaded, path),
                _ => RowKey::of_proposal(&share.loaded, &decided.entry.proposal_id),
            });
        }
    }
    None
}
