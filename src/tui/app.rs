//! The walk's state, and keeping it in step with the disk.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::mpsc::Sender;
use std::time::{Duration, Instant};

use itertools::Itertools;
use ratatui::layout::Rect;

use super::Event;
use super::dialog::Dialog;
use super::document::{Document, Layout};
use super::keys::{Command, Mode};
use super::listing::{Listing, Row, key_of};
use super::shown::{self, Shown};
use super::theme::Theme;
use super::workers::{Dreaming, Health, Watcher, check_health};
use crate::config::Config;
use crate::dream::Amendment;
use crate::note::text::count;
use crate::provider::Settings;
use crate::review::facets::Tone;
use crate::review::{Inbox, Item, tally, transaction};

/// Writers touch several files in a row, so the store is read again once they pause.
const SETTLING: Duration = Duration::from_millis(150);
const SPINNER_TICK: Duration = Duration::from_millis(100);
const FOR_EVER: Duration = Duration::from_secs(86_400);

/// Where things were drawn, for the mouse.
#[derive(Default)]
pub struct Areas {
    pub list: Rect,
    /// The tabs and the footer's keys.
    pub buttons: Vec<(Rect, Command)>,
}

pub struct App {
    pub inbox: Inbox,
    pub config: Config,
    pub settings: Settings,
    pub theme: Theme,
    pub view: Mode,
    pub listing: Listing,
    /// The proposal that was selected when the reviewer turned to another view.
    pub left_at: Option<String>,
    pub shown: Shown,
    pub dialog: Option<Dialog>,
    pub filter: String,
    pub status: Option<(Tone, String)>,
    /// `None` leaves these two to the size of the screen.
    pub context: Option<usize>,
    pub is_split: Option<bool>,
    pub last_layout: Layout,
    pub is_zoomed: bool,
    pub has_mouse: bool,
    pub is_done: bool,
    pub areas: Areas,
    /// Whether each proposal is outdated, as far as that has been worked out.
    pub outdated: HashMap<String, bool>,
    /// `None` while it is being checked.
    pub health: HashMap<PathBuf, Option<Health>>,
    pub dreaming: Option<Dreaming>,
    /// Where the reviewer has agreed that notes may be sent.
    pub consented: Vec<String>,
    /// False until the first frame is out.
    pub is_ready: bool,
    pub events: Sender<Event>,
    first_transaction: String,
    reload_at: Option<Instant>,
    watcher: Watcher,
}

impl App {
    pub fn new(inbox: Inbox, config: &Config, events: Sender<Event>) -> Self {
        let mut app = Self {
            inbox,
            config: config.clone(),
            settings: config.settings(None),
            theme: Theme::new(config.theme),
            view: Mode::Walk,
            listing: Listing::default(),
            left_at: None,
            shown: Shown::default(),
            dialog: None,
            filter: String::new(),
            status: None,
            context: None,
            is_split: None,
            last_layout: Layout::default(),
            is_zoomed: false,
            has_mouse: config.mouse.unwrap_or(true),
            is_done: false,
            areas: Areas::default(),
            outdated: HashMap::new(),
            health: HashMap::new(),
            dreaming: None,
            consented: Vec::new(),
            is_ready: false,
            first_transaction: transaction::next_id(),
            reload_at: None,
            watcher: Watcher::start(events.clone()),
            events,
        };
        app.relist();
        app
    }

    pub fn item(&self) -> Option<&Item> {
        self.listing.row()?.item()
    }

    /// The changes to a proposal so far: in the open dialog, or saved.
    pub fn amendment(&self, item: &Item) -> Amendment {
        let open = self.dialog.as_ref().and_then(Dialog::amending).filter(|(own, _)| key_of(own) == key_of(item));
        open.map_or_else(|| item.waiting.amendment.clone(), |(_, amendment)| amendment)
    }

    pub fn say(&mut self, tone: Tone, text: impl Into<String>) {
        self.status = Some((tone, text.into()));
    }

    pub fn relist(&mut self) {
        self.listing.rebuild(&self.inbox, self.view, &self.filter, &self.first_transaction);
    }

    pub fn reload(&mut self) {
        (self.inbox, self.reload_at) = (self.inbox.again(), None);
        self.outdated.clear();
        self.health.clear();
        self.watcher.watch(&self.inbox);
        self.relist();
        let before = self.shown.changes().cloned();
        let is_same_row = self.shown.key.is_some() && self.shown.key == self.listing.row().and_then(Row::key);
        self.show();
        if is_same_row && before.as_ref() != self.shown.changes() {
            self.shown.changed_at = Some(Instant::now());
            self.say(Tone::Caution, "The store changed on disk; this is the new diff.");
        }
    }

    /// Works out the right-hand side, if another row is selected now.
    pub fn follow_selection(&mut self) {
        if self.shown.key != self.listing.row().and_then(Row::key) {
            self.show();
        }
    }

    pub fn show(&mut self) {
        let mut preview = None;
        let files = match self.listing.row().cloned() {
            Some(Row::Waiting(item)) => {
                let alone =
                    if let Some(Dialog::Members(members)) = &self.dialog { Some(members.alone()) } else { None };
                let seen = preview.insert(item.preview(alone.as_ref().unwrap_or(&self.amendment(&item))));
                self.outdated.extend(alone.is_none().then(|| (key_of(&item), seen.plan.is_err())));
                shown::of_proposal(&item, seen)
            }
            Some(Row::Entry(loaded, at)) => shown::of_entry(&loaded, &loaded.open.ledger.entries[at]),
            Some(Row::Store(loaded)) => {
                let health = self.health.entry(loaded.open.store.root.clone()).or_insert_with(|| {
                    check_health(loaded.clone(), self.events.clone());
                    None
                });
                shown::of_store(&loaded, health.as_ref().map_or(&[], |health| &health.findings))
            }
            _ => Vec::new(),
        };
        let (key, mut document) = (self.listing.row().and_then(Row::key), Document::new(files));
        let changed_at = self.shown.changed_at.filter(|_| key == self.shown.key);
        if key == self.shown.key {
            document.resume(&self.shown.document);
        }
        self.shown = Shown { key, preview, document, changed_at };
    }

    /// Shows another diff of the same row, from its top.
    pub fn show_afresh(&mut self) {
        self.shown.document = Document::default();
        self.show();
    }

    pub fn health_known(&mut self, store: PathBuf, health: Health) {
        self.health.insert(store, Some(health));
        if self.view == Mode::Stores {
            self.show();
        }
    }

    pub fn disk_changed(&mut self) {
        self.reload_at.get_or_insert(Instant::now() + SETTLING);
    }

    /// The next proposal in view whose state is not known yet.
    fn unchecked(&self) -> Option<&Item> {
        let in_view = self.listing.rows.iter().skip(self.listing.offset).take(usize::from(self.areas.list.height));
        in_view.filter_map(Row::item).find(|item| !self.outdated.contains_key(&key_of(item)))
    }

    /// How long the loop may wait for an event.
    pub fn patience(&self) -> Duration {
        let due = self.reload_at.map(|at| at.saturating_duration_since(Instant::now()));
        let waits = [
            (!self.is_ready).then_some(Duration::ZERO),
            self.unchecked().map(|_| Duration::from_millis(5)),
            self.dreaming.as_ref().map(|_| SPINNER_TICK),
            due,
        ];
        waits.into_iter().flatten().min().unwrap_or(FOR_EVER)
    }

    /// Does one small piece of work, and says whether the screen needs drawing.
    pub fn work_while_idle(&mut self) -> bool {
        if !self.is_ready {
            self.get_ready();
        } else if self.reload_at.is_some_and(|at| at <= Instant::now()) {
            self.reload();
        } else if let Some(item) = self.unchecked() {
            let is_outdated = item.plan(&item.waiting.amendment).is_err();
            self.outdated.insert(key_of(item), is_outdated);
            return is_outdated;
        }
        true
    }

    pub fn get_ready(&mut self) {
        if !std::mem::replace(&mut self.is_ready, true) {
            self.watcher.watch(&self.inbox);
            self.show();
        }
    }

    /// What this walk has decided, and what that did to the stores.
    pub fn tally(&self) -> Vec<String> {
        self.inbox.stores.iter().filter_map(|loaded| tally::since(loaded, &self.first_transaction)).collect()
    }

    pub fn close(mut self) -> String {
        self.dreaming.take().into_iter().for_each(Dreaming::stop);
        let waiting = (!self.inbox.items.is_empty())
            .then(|| format!("{} still waiting.", count(self.inbox.items.len(), "proposal")));
        self.tally().into_iter().chain(waiting).join("\n")
    }
}
