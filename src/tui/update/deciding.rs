//! Accept, reject and undo, from the walk.

use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use itertools::Itertools;

use crate::dream::Amendment;
use crate::note::text::count;
use crate::notebook::ledger::{Decision, Never};
use crate::review::decide::{self, Order, Response, Terms};
use crate::review::facets::Tone;
use crate::review::transaction::Transaction;
use crate::review::undo::{self, Which};
use crate::review::{Item, tally};
use crate::tui::app::App;
use crate::tui::dialog::{Confirmation, Dialog, Then};
use crate::tui::keys::Mode;
use crate::tui::listing::Row;

/// A key pressed this soon after the diff changed was meant for the old one.
const TIME_TO_NOTICE: Duration = Duration::from_secs(2);

impl App {
    pub(super) fn accept(&mut self, item: &Item, amendment: Amendment) {
        let Some(preview) = &self.shown.preview else { return };
        let (shown, unverified) = match &preview.plan {
            Ok(plan) => (Some(plan.changes.clone()), plan.unverified.iter().unique().join(", ")),
            Err(why) => return self.say(Tone::Bad, format!("Outdated: {why}. Reject it, or dream again.")),
        };
        if self.shown.changed_at.take().is_some_and(|at| at.elapsed() < TIME_TO_NOTICE) {
            return self
                .say(Tone::Caution, "The store changed just now, so nothing was written. This is the new diff.");
        } else if item.needs_choice(&amendment) {
            self.open_amend(item);
            return self.say(Tone::Caution, "Choose which is right with Tab, or edit the text with Ctrl-e.");
        }
        let orders = vec![Order { item: item.clone(), response: Response::Accept(amendment), shown }];
        let terms = Terms { is_confirmed: true, ..Terms::default() };
        if unverified.is_empty() {
            return self.decide(&orders, terms);
        }
        let cautions = vec![format!(
            "The dream does not say which text of {unverified} it saw, so edits made since may be among the removed lines."
        )];
        self.dialog = Some(Dialog::Confirm(Confirmation {
            title: "Accept anyway?".into(),
            lines: Vec::new(),
            cautions,
            then: Then::Decide(orders, terms),
        }));
    }

    pub(super) fn reject(&mut self, item: &Item, note: Option<String>, never: Option<Never>) {
        self.decide(&[Order::reject(item, note, never)], Terms::default());
    }

    pub(super) fn confirm_dream(&mut self, of: &Item, accepts: bool) {
        let is_filtered = !self.filter.is_empty();
        let items =
            self.listing.items().filter(|item| is_filtered || Arc::ptr_eq(&item.waiting.dream, &of.waiting.dream));
        let order = |item: &Item| {
            if accepts {
                Order { response: Response::Accept(self.amendment(item)), ..Order::accept(item) }
            } else {
                Order::reject(item, None, None)
            }
        };
        let orders = items.map(order).collect_vec();
        let all = match decide::prepare(&orders, Terms { is_confirmed: true, skip_outdated: true, skip_choices: true })
        {
            Ok(all) if all.decided().next().is_some() => all,
            Ok(_) => return self.say(Tone::Caution, "Each of these proposals is outdated or needs a choice."),
            Err(cause) => return self.say(Tone::Bad, format!("{cause:#}")),
        };
        let by_action = all
            .decided()
            .filter_map(|decided| decided.entry.action)
            .sorted()
            .dedup_with_count()
            .map(|(times, action)| format!("{times} {action}"))
            .join(", ");
        let effect = tally::effect(all.changes());
        let left_out = (!all.left_out.is_empty())
            .then(|| format!("Left waiting: {}, outdated or needing a choice.", count(all.left_out.len(), "proposal")));
        let stores =
            all.shares.iter().filter(|share| !share.decided.is_empty()).map(|share| &share.loaded.open.store.name);
        let stores = stores.exactly_one().map_or_else(|several| count(several.count(), "store"), String::clone);
        let title = format!(
            "{} {} in {}?",
            if accepts { "Accept" } else { "Reject" },
            count(all.decided().count(), "proposal"),
            stores
        );
        let edited = orders.iter().filter(|order| !accepts && order.item.waiting.amendment.has_edits()).count();
        let edited = (edited > 0).then(|| format!("you have edited {edited} of them"));
        let counted = |order: Order| {
            let share = all.shares.iter().find(|share| Arc::ptr_eq(&share.loaded, &order.item.loaded))?;
            let decided = share.decided.iter().find(|decided| decided.entry.proposal_id == order.item.proposal().id)?;
            Some(Order { shown: Some(decided.changes.clone()), ..order })
        };
        let then = Then::Decide(
            orders.into_iter().filter_map(counted).collect(),
            Terms { is_confirmed: true, ..Terms::default() },
        );
        let lines = [by_action, effect].into_iter().chain(left_out).chain(["One u undoes all of it.".into()]).collect();
        self.dialog = Some(Dialog::Confirm(Confirmation {
            title,
            lines,
            cautions: all.cautions.into_iter().chain(edited).collect(),
            then,
        }));
    }

    /// A dialog stays open if the decision fails, so that what was typed in it is not lost.
    pub(super) fn decide(&mut self, orders: &[Order], terms: Terms) {
        let result = decide::decide(orders, terms);
        if result.is_ok() {
            self.dialog = None;
        }
        self.after_writing(&result);
    }

    pub(super) fn undo(&mut self) {
        let selected = match self.listing.row() {
            Some(Row::Entry(loaded, at)) if loaded.open.ledger.stands(*at) => Some(&loaded.open.ledger.entries[*at]),
            Some(Row::Entry(..)) => return self.say(Tone::Plain, "That is undone already. Press 1 for the walk."),
            _ => None,
        };
        let result = undo::undo(&self.inbox, selected.map_or(Which::Latest, Which::Entry));
        self.after_writing(&result);
        let first = result.iter().flat_map(|done| &done.shares).find_map(|share| Some((share, share.decided.last()?)));
        if let Some((share, undone)) = first.filter(|_| self.view == Mode::Walk) {
            self.listing.select(&format!("{} {}", share.loaded.open.store.root.display(), undone.entry.proposal_id));
        }
    }

    fn after_writing(&mut self, result: &Result<Transaction>) {
        self.reload();
        self.shown.changed_at = None;
        let done = match result {
            Ok(done) => done.decided().collect_vec(),
            Err(cause) => return self.say(Tone::Bad, format!("{cause:#}")),
        };
        let Some(first) = done.first().map(|decided| &decided.entry) else { return };
        let what = if done.len() == 1 {
            format!("{} {}", first.action.unwrap_or_default(), first.label)
        } else {
            count(done.len(), "proposal")
        };
        let effect = tally::files(result.iter().flat_map(Transaction::changes));
        let (verb, next) = match first.decision {
            Decision::Undone if done.len() > 1 => ("Undid", "They are waiting again."),
            Decision::Undone => ("Undid", "It is waiting again."),
            Decision::Rejected => ("Rejected", "u undoes."),
            Decision::Amended if done.len() == 1 => ("Amended", "u undoes."),
            _ => ("Accepted", "u undoes."),
        };
        match done.iter().flat_map(|decided| &decided.notices).next() {
            Some(notice) => self.say(Tone::Caution, format!("{verb} {what}; {next} {notice}")),
            None => self.say(Tone::Good, format!("{verb} {what}: {effect}. {next}")),
        }
    }
}
