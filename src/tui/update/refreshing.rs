//! Keeping what is shown in step with the selection and with the disk.
//!
//! The list is on screen before any store's notes are read. What is slower than that waits until the loop is idle, and
//! is then done in small pieces, so a key never waits long.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use crate::review::facets::Tone;
use crate::review::{Item, LoadedStore, Preview};
use crate::tui::app::App;
use crate::tui::command::Mode;
use crate::tui::dialog::Dialog;
use crate::tui::document::{Document, File};
use crate::tui::health::Health;
use crate::tui::listing::{Row, RowKey};
use crate::tui::shown::{self, Shown};
use crate::tui::workers::start_health_check;

/// Writers touch several files in a row, so the store is read again this long after the first change.
const RELOAD_DELAY: Duration = Duration::from_millis(150);
/// The pause between checking one listed proposal and the next, in which a key can get through.
const PAUSE_BETWEEN_CHECKS: Duration = Duration::from_millis(5);
/// How often the screen is drawn while a dream runs, so that its spinner turns.
const SPINNER_REDRAW: Duration = Duration::from_millis(100);
/// With nothing to do, only an event should wake the loop.
const LONGEST_WAIT: Duration = Duration::from_secs(24 * 60 * 60);

impl App {
    /// Does what was put off until after the first frame, unless that is done already.
    pub(super) fn get_ready(&mut self) {
        if self.is_ready {
            return;
        }
        self.is_ready = true;
        self.watcher.watch(&self.inbox);
        self.show_selection();
    }

    /// Reads the stores again, and warns if that changed the diff that the reviewer is reading.
    pub(super) fn reload(&mut self) {
        self.inbox = self.inbox.reopen();
        self.reload_at = None;
        self.outdated.clear();
        self.health.clear();
        self.watcher.watch(&self.inbox);
        self.rebuild_list();

        let changes_before = self.shown.changes().cloned();
        let is_same_row = self.shown.key.is_some() && self.shown.key == self.listing.selected_key();
        self.show_selection();
        if is_same_row && changes_before.as_ref() != self.shown.changes() {
            self.shown.changed_at = Some(Instant::now());
            self.say(Tone::Caution, "The store changed on disk; this is the new diff.");
        }
    }

    /// A change that the reviewer made is no surprise, so it does not hold up the next accept.
    pub(super) fn reload_after_own_write(&mut self) {
        self.reload();
        self.shown.changed_at = None;
    }

    /// Works out the right-hand side if the selection has moved to another row.
    pub(super) fn follow_selection(&mut self) {
        if self.shown.key != self.listing.selected_key() {
            self.show_selection();
        }
    }

    /// Works out the right-hand side. If the row is the same as before, the reviewer keeps their place in it.
    pub(super) fn show_selection(&mut self) {
        let mut shown = Shown { key: self.listing.selected_key(), ..Shown::default() };
        let files = match self.listing.selected_row().cloned() {
            Some(Row::Waiting(item)) => {
                let preview = self.preview_of(&item);
                let files = shown::files_of_proposal(&item, &preview);
                shown.preview = Some(preview);
                files
            }
            Some(Row::Entry(line)) => shown::files_of_entry(&line.loaded, line.entry()),
            Some(Row::Store(loaded)) => self.files_of_store(&loaded),
            _ => Vec::new(),
        };
        shown.document = Document::new(files);
        if shown.key == self.shown.key {
            shown.changed_at = self.shown.changed_at;
            shown.document.resume_from(&self.shown.document);
        }
        self.shown = shown;
    }

    /// Shows another diff of the same row, from its top.
    pub(super) fn show_selection_from_top(&mut self) {
        self.shown.document = Document::default();
        self.show_selection();
    }

    /// Previewing a whole proposal also tells whether it is outdated. Previewing one member of a batch does not.
    fn preview_of(&mut self, item: &Item) -> Preview {
        if let Some(Dialog::Members(members)) = &self.dialog {
            return item.preview(&members.only_member_at_cursor());
        }
        let preview = item.preview(&self.amendment(item));
        self.outdated.insert(RowKey::of_item(item), preview.plan.is_err());
        preview
    }

    /// The first look at a store starts its health check.
    fn files_of_store(&mut self, loaded: &Arc<LoadedStore>) -> Vec<File> {
        let root = &loaded.open.store.root;
        if !self.health.contains_key(root) {
            self.health.insert(root.clone(), None);
            start_health_check(loaded.clone(), self.events.clone());
        }
        let findings = self.health_of(loaded).map(|health| health.lines.as_slice());
        shown::files_of_store(loaded, findings.unwrap_or_default())
    }

    pub fn on_health_checked(&mut self, store_root: PathBuf, health: Health) {
        self.health.insert(store_root, Some(health));
        if self.view == Mode::Stores {
            self.show_selection();
        }
    }

    pub fn on_disk_changed(&mut self) {
        if self.reload_at.is_none() {
            self.reload_at = Some(Instant::now() + RELOAD_DELAY);
        }
    }

    /// How long the loop may wait for an event before it calls [`App::do_idle_work`].
    pub fn time_until_idle_work(&self) -> Duration {
        if !self.is_ready {
            return Duration::ZERO;
        }
        let mut wait = LONGEST_WAIT;
        if self.next_unchecked_item().is_some() {
            wait = wait.min(PAUSE_BETWEEN_CHECKS);
        }
        if self.running_dream.is_some() {
            wait = wait.min(SPINNER_REDRAW);
        }
        if let Some(reload_at) = self.reload_at {
            wait = wait.min(reload_at.saturating_duration_since(Instant::now()));
        }
        wait
    }

    /// Does one small piece of work, and says whether the screen needs drawing.
    pub fn do_idle_work(&mut self) -> bool {
        if !self.is_ready {
            self.get_ready();
        } else if self.reload_at.is_some_and(|reload_at| reload_at <= Instant::now()) {
            self.reload();
        } else if let Some(item) = self.next_unchecked_item() {
            let is_outdated = item.plan(&item.waiting.amendment).is_err();
            self.outdated.insert(RowKey::of_item(item), is_outdated);
            // A proposal that still applies looks as it did before it was checked.
            return is_outdated;
        }
        true
    }

    /// The first proposal in view that has not been checked for being outdated.
    fn next_unchecked_item(&self) -> Option<&Item> {
        let height = usize::from(self.click_areas.list.height);
        let in_view = self.listing.rows.iter().skip(self.listing.first_in_view).take(height);
        in_view.filter_map(Row::item).find(|item| !self.outdated.contains_key(&RowKey::of_item(item)))
    }
}
