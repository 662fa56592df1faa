//! Keeping what is shown in step with the selection and with the disk.
//!
//! The list is on screen before any store's notes are read. What is slower than that waits until the loop is idle, and
//! is then done in small pieces, so a key never waits long.

use std::time::{Duration, Instant};

use crate::plan::hunks;
use crate::provider::Settings;
use crate::review::facets::Tone;
use crate::review::{Item, Preview, changes, notes};
use crate::tui::app::App;
use crate::tui::dialog::Dialog;
use crate::tui::document::{Document, Extent, File};
use crate::tui::listing::{ChangeLine, NoteLine, Row, RowKey};
use crate::tui::shown::{self, Shown};
use crate::tui::study::Study;
use crate::tui::workers::{Job, Purpose, RunningDream};

/// Writers touch several files in a row, so the store is read again this long after the first change.
const RELOAD_DELAY: Duration = Duration::from_millis(150);
/// The pause between checking one listed proposal and the next, in which a key can get through.
const PAUSE_BETWEEN_CHECKS: Duration = Duration::from_millis(5);
/// How often the screen is drawn while a dream runs, so that its spinner turns.
const SPINNER_REDRAW: Duration = Duration::from_millis(100);
/// A key pressed this soon after the diff changed was meant for the old one.
const TIME_TO_NOTICE: Duration = Duration::from_secs(2);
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
        if self.config.dream_on_open != Some(false) && !self.inbox.stores.is_empty() {
            let job =
                Job { stores: self.inbox.stores.clone(), settings: Settings::default(), purpose: Purpose::Opening };
            self.running_dream = Some(RunningDream::start(job, self.events.clone()));
        }
    }

    /// Reads the stores again, and warns if that changed the diff that the reviewer is reading.
    pub(super) fn reload(&mut self) {
        self.inbox = self.inbox.reopen();
        self.reload_at = None;
        self.outdated.clear();
        self.studies.values_mut().for_each(Study::outdate);
        self.watcher.watch(&self.inbox);
        self.rebuild_list();

        let diff_before = self.shown.diff();
        let was_shown = self.shown.key.clone();
        self.show_selection();
        if was_shown.is_some() && diff_before != self.shown.diff() {
            self.shown.changed_at = Some(Instant::now());
            if was_shown == self.shown.key {
                self.say(Tone::Caution, "The store changed on disk; this is the new diff.");
            }
        }
    }

    /// Whether the diff has just changed, so that the key was meant for the old one. That is said, and only once.
    pub(super) fn is_too_soon(&mut self) -> bool {
        let is_too_soon = self.shown.changed_at.take().is_some_and(|time| time.elapsed() < TIME_TO_NOTICE);
        if is_too_soon {
            self.say(Tone::Caution, "The store changed just now, so nothing was written. This is the new diff.");
        }
        is_too_soon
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
        let hunk = if let Some(Dialog::Ticks(ticks)) = &self.dialog { ticks.hunk_at_cursor() } else { None };
        let files = match self.listing.selected_row().cloned() {
            _ if hunk.is_some() => hunk.iter().map(|hunk| File::of_change(hunk, &[], Extent::Excerpts)).collect(),
            Some(Row::Waiting(item)) => {
                let preview = self.preview_of(&item);
                let files = shown::files_of_proposal(&item, &preview);
                shown.hunks = shown::hunks_of_proposal(&item, &preview);
                shown.preview = Some(preview);
                files
            }
            Some(Row::Entry(line)) => shown::files_of_entry(&line.loaded, line.entry()),
            Some(Row::Store(loaded)) => {
                let findings = self.health_of(&loaded).map(|health| health.lines.as_slice());
                shown::files_of_store(&self.inbox, &loaded, findings.unwrap_or_default())
            }
            Some(Row::Change(line)) => self.show_change(&line, &mut shown),
            Some(Row::Note(line)) => self.show_note(&line, &mut shown),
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
        if let Some(Dialog::Ticks(ticks)) = &self.dialog
            && let Some(only_one) = ticks.only_member_at_cursor()
        {
            return item.preview(&only_one);
        }
        let preview = item.preview(&self.amendment(item));
        self.outdated.insert(RowKey::of_item(item), preview.plan.is_err());
        preview
    }

    fn show_change(&self, ChangeLine { loaded, unseen }: &ChangeLine, shown: &mut Shown) -> Vec<File> {
        let loss = loaded.open.live().map(|live| changes::loss(&loaded.open, live, unseen)).unwrap_or_default();
        let files = shown::files_of_change(unseen, &loss);
        shown.backlinks = changes::relinked_by_revert(&loaded.open, unseen);
        shown.hunks = hunks::in_text(&unseen.change).len();
        shown.change = Some((unseen.clone(), loss));
        shown.session = self.study_of(loaded).and_then(|study| study.activity.session_of(&unseen.change));
        files
    }

    fn show_note(&self, line: &NoteLine, shown: &mut Shown) -> Vec<File> {
        if let Ok(live) = line.loaded.open.live() {
            shown.links = notes::links(live, &line.note);
            shown.backlinks = notes::backlinks(live, &line.note);
        }
        vec![shown::file_of_note(&line.note, &self.findings_of(line).unwrap_or_default(), self.query())]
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
        if self.running_dream.as_ref().is_some_and(|dream| dream.step.is_some()) {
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
