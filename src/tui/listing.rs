//! The list on the left: its rows, and which one is selected.
//!
//! The selection follows a row's key rather than its place, so it stays on the same thing when the list is rebuilt.

use std::sync::Arc;

use itertools::Itertools;

use crate::dream::Dream;
use crate::inbox::changes::Unseen;
use crate::note::{Note, NotePath};
use crate::notebook::ledger::Entry;
use crate::review::{Item, LoadedStore};

#[derive(Clone)]
pub enum Row {
    /// The heading above a dream's proposals.
    Heading {
        loaded: Arc<LoadedStore>,
        dream: Arc<Dream>,
    },
    Waiting(Box<Item>),
    /// A proposal that was decided in this walk. It keeps its place, so that the list does not jump.
    Decided(LedgerLine),
    /// A row of the Ledger view.
    Entry(LedgerLine),
    Store(Arc<LoadedStore>),
    /// The heading above a store's changes or notes.
    StoreHeading(Arc<LoadedStore>),
    Change(ChangeLine),
    Note(NoteLine),
}

#[derive(Clone)]
pub struct ChangeLine {
    pub loaded: Arc<LoadedStore>,
    pub unseen: Arc<Unseen>,
}

#[derive(Clone)]
pub struct NoteLine {
    pub loaded: Arc<LoadedStore>,
    pub note: Arc<Note>,
}

impl NoteLine {
    pub fn is_in(&self, loaded: &LoadedStore) -> bool {
        self.loaded.open.store.root == loaded.open.store.root
    }

    pub fn is_same_note(&self, other: &Self) -> bool {
        self.note.path == other.note.path && self.is_in(&other.loaded)
    }
}

/// One entry of one store's ledger.
#[derive(Clone)]
pub struct LedgerLine {
    pub loaded: Arc<LoadedStore>,
    pub index: usize,
}

impl LedgerLine {
    pub fn entry(&self) -> &Entry {
        &self.loaded.open.ledger.entries[self.index]
    }

    /// Whether it is a decision that is still in force.
    pub fn stands(&self) -> bool {
        self.loaded.open.ledger.stands(self.index)
    }

    /// Whether it is a decision that was taken back. An undo's own entry is not.
    pub fn is_undone(&self) -> bool {
        !self.stands() && self.entry().undoes.is_none()
    }
}

/// What a row is about. The same thing has the same key after a reload.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct RowKey(String);

impl RowKey {
    pub fn of_item(item: &Item) -> Self {
        Self::of_proposal(&item.loaded, &item.proposal().id)
    }

    pub fn of_proposal(loaded: &LoadedStore, id: &str) -> Self {
        Self(format!("{} {id}", loaded.open.store.root.display()))
    }

    /// Of a note, or of a change to it.
    pub fn of_note(loaded: &LoadedStore, path: &NotePath) -> Self {
        Self(format!("{}/{path}", loaded.open.store.root.display()))
    }
}

impl Row {
    /// Rows that cannot be selected have no key.
    fn key(&self) -> Option<RowKey> {
        match self {
            Self::Heading { .. } | Self::StoreHeading(_) | Self::Decided(_) => None,
            Self::Change(line) => Some(RowKey::of_note(&line.loaded, line.unseen.path())),
            Self::Note(line) => Some(RowKey::of_note(&line.loaded, &line.note.path)),
            Self::Waiting(item) => Some(RowKey::of_item(item)),
            Self::Entry(line) => Some(RowKey(format!("{} {}", line.loaded.open.store.root.display(), line.index))),
            Self::Store(loaded) => Some(RowKey(loaded.open.store.root.display().to_string())),
        }
    }

    pub fn item(&self) -> Option<&Item> {
        match self {
            Self::Waiting(item) => Some(item),
            _ => None,
        }
    }

    pub fn is_selectable(&self) -> bool {
        !matches!(self, Self::Heading { .. } | Self::StoreHeading(_) | Self::Decided(_))
    }
}

#[derive(Default)]
pub struct Listing {
    pub rows: Vec<Row>,
    pub selected: usize,
    pub first_in_view: usize,
}

impl Listing {
    pub fn replace(&mut self, rows: Vec<Row>) {
        let was_selected = self.selected_key();
        self.rows = rows;
        match was_selected.and_then(|key| self.index_of(&key)) {
            Some(index) => self.selected = index,
            None => self.select_first_from(self.selected),
        }
    }

    /// `None` if no row can be selected.
    pub fn selected_row(&self) -> Option<&Row> {
        self.rows.get(self.selected).filter(|row| row.is_selectable())
    }

    pub fn selected_key(&self) -> Option<RowKey> {
        self.selected_row()?.key()
    }

    /// The waiting proposals that are listed.
    pub fn items(&self) -> impl Iterator<Item = &Item> {
        self.rows.iter().filter_map(Row::item)
    }

    /// The changes that are listed.
    pub fn changes(&self) -> impl Iterator<Item = &ChangeLine> {
        self.rows.iter().filter_map(|row| match row {
            Row::Change(line) => Some(line),
            _ => None,
        })
    }

    /// Selects the row that has this key, if it is listed.
    pub fn select(&mut self, key: &RowKey) {
        if let Some(index) = self.index_of(key) {
            self.selected = index;
        }
    }

    /// Selects the first row from `start` on that can be selected, going round at the end.
    pub fn select_first_from(&mut self, start: usize) {
        let next = self.selectable().find(|index| *index >= start).or_else(|| self.selectable().next());
        self.selected = next.unwrap_or(0);
    }

    /// Moves over the rows that can be selected, and stops at the ends.
    pub fn move_selection(&mut self, steps: isize) {
        let selectable = self.selectable().collect_vec();
        let current = selectable.partition_point(|index| *index < self.selected);
        let wanted = current.saturating_add_signed(steps);
        self.selected = selectable.get(wanted).or(selectable.last()).copied().unwrap_or(0);
    }

    /// Scrolls as little as it takes to show the selected row in a pane of `height` rows.
    pub fn scroll_to_selection(&mut self, height: usize) {
        // The rows on both sides stay in view too. The one above is often the dream's heading.
        let row_above = self.selected.saturating_sub(1);
        let row_below = self.selected + 1;
        let shows_row_below = (row_below + 1).saturating_sub(height.max(2));
        let shows_last_row = self.rows.len().saturating_sub(height);
        self.first_in_view = self.first_in_view.min(row_above).max(shows_row_below).min(shows_last_row);
    }

    /// Such as "3 of 12".
    pub fn position(&self) -> String {
        let number = self.selectable().take_while(|index| *index <= self.selected).count();
        format!("{number} of {}", self.selectable().count())
    }

    fn index_of(&self, key: &RowKey) -> Option<usize> {
        self.rows.iter().position(|row| row.key().as_ref() == Some(key))
    }

    fn selectable(&self) -> impl Iterator<Item = usize> {
        self.rows.iter().positions(Row::is_selectable)
    }
}
