//! Turning from one view to another.
//!
//! A view always opens without a filter, and the Walk view opens at the proposal where the reviewer left it.

use crate::review::facets::Tone;
use crate::tui::app::App;
use crate::tui::command::Mode;
use crate::tui::listing::{Listing, Row, RowKey};

impl App {
    pub(super) fn turn_to_view(&mut self, view: Mode) {
        if self.view == Mode::Walk {
            self.walk_selection = self.listing.selected_key();
        }
        self.view = view;
        self.listing = Listing::default();
        self.filter.clear();
        self.rebuild_list();
        if let Some(key) = &self.walk_selection {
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
        self.walk_selection = Some(first);
        self.turn_to_view(Mode::Walk);
    }
}
