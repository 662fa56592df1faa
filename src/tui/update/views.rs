//! Turning from one view to another.
//!
//! A view opens without a filter, at the row where the reviewer left it. Only the Ledger always opens at its latest.

use std::mem;

use crate::review::facets::Tone;
use crate::tui::app::{App, Detour};
use crate::tui::command::Mode;
use crate::tui::listing::{Listing, Row, RowKey};

impl App {
    pub(super) fn turn_to_view(&mut self, view: Mode) {
        if let Some(key) = self.listing.selected_key().filter(|_| self.view != Mode::Ledger) {
            self.selections.insert(self.view, key);
        }
        self.view = view;
        self.detour = None;
        self.listing = Listing::default();
        self.shown = Default::default();
        self.filter.clear();
        self.browsing.only_faulty = false;
        self.rebuild_list();
        if let Some(key) = self.selections.get(&view) {
            self.listing.select(key);
        }
    }

    /// Turns from the Stores view to the first proposal of the selected store.
    pub(super) fn walk_selected_store(&mut self) {
        let Some(Row::Store(loaded)) = self.listing.selected_row() else { return };
        let Some(first) = self.inbox.items_of(loaded).next().map(RowKey::of_item) else {
            self.say(Tone::Plain, "Nothing is waiting in this store. Press d to dream.");
            return;
        };
        self.turn_to_view(Mode::Walk);
        self.listing.select(&first);
    }

    /// Shows a waiting proposal, and remembers the way back.
    pub(super) fn take_detour_to(&mut self, proposal: RowKey) {
        let (filter, only_faulty) = (mem::take(&mut self.filter), self.browsing.only_faulty);
        let detour = Detour { proposal, view: self.view, filter, only_faulty, place: self.listing.selected };
        self.turn_to_view(Mode::Walk);
        self.listing.select(&detour.proposal);
        self.detour = Some(detour);
        self.show_selection();
    }

    pub(super) fn end_detour_if_decided(&mut self) {
        let is_waiting = |detour: &Detour| self.inbox.items.iter().any(|item| RowKey::of_item(item) == detour.proposal);
        if self.detour.as_ref().is_some_and(|detour| !is_waiting(detour)) {
            self.end_detour();
        }
    }

    pub(super) fn end_detour(&mut self) {
        let Some(Detour { view, filter, only_faulty, place, .. }) = self.detour.take() else { return };
        self.turn_to_view(view);
        (self.filter, self.browsing.only_faulty) = (filter, only_faulty);
        self.rebuild_list();
        self.listing.select_first_from(place);
        if let Some(key) = self.selections.get(&view) {
            self.listing.select(key);
        }
        self.show_selection();
    }
}
