//! The walk's state.
//!
//! Everything on the screen is drawn from one [`App`]. It holds nothing that outlasts the walk: decisions and saved
//! amendments are on disk as soon as they are made.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::mpsc::Sender;
use std::time::Instant;

use ratatui::layout::Rect;

use super::command::{Command, Mode};
use super::dialog::{Amend, Dialog};
use super::document::{Columns, Layout};
use super::event::Event;
use super::health::Health;
use super::listing::{Listing, RowKey};
use super::shown::Shown;
use super::terminal::Mouse;
use super::theme::Theme;
use super::watcher::Watcher;
use super::workers::RunningDream;
use crate::config::Config;
use crate::dream::Amendment;
use crate::note::text::count;
use crate::provider::Settings;
use crate::review::facets::Tone;
use crate::review::{Inbox, Item, LoadedStore, tally, transaction};

/// Where the last frame drew the things that can be clicked.
#[derive(Default)]
pub struct ClickAreas {
    /// Empty when the list is hidden.
    pub list: Rect,
    /// The tabs, the footer's keys, and the members of a batch.
    pub buttons: Vec<Button>,
}

pub struct Button {
    pub area: Rect,
    pub command: Command,
}

/// A message in the status line. The next key clears it.
pub struct Status {
    pub tone: Tone,
    pub text: String,
}

/// Leave to send notes somewhere is no leave to send code there.
#[derive(PartialEq)]
pub struct Sending {
    pub destination: String,
    pub with_code: bool,
}

pub struct App {
    pub inbox: Inbox,
    pub config: Config,
    /// The provider that the next dream uses.
    pub settings: Settings,
    pub theme: Theme,
    /// Walk, Ledger or Stores.
    pub view: Mode,
    pub listing: Listing,
    /// The proposal to select when the reviewer turns back to the Walk view.
    pub walk_selection: Option<RowKey>,
    pub shown: Shown,
    pub dialog: Option<Dialog>,
    /// The filter as it was typed.
    pub filter: String,
    pub status: Option<Status>,
    /// Until the reviewer chooses, the height of the pane decides.
    pub chosen_context: Option<usize>,
    /// Until the reviewer chooses, the width of the pane decides.
    pub chosen_columns: Option<Columns>,
    /// How the diff was last drawn, which is where the next choice starts from.
    pub last_layout: Layout,
    pub is_zoomed: bool,
    pub mouse: Mouse,
    pub is_done: bool,
    pub click_areas: ClickAreas,
    /// Whether each proposal is outdated, as far as that has been worked out.
    pub outdated: HashMap<RowKey, bool>,
    /// By the store's root. The value is `None` while the check runs.
    pub health: HashMap<PathBuf, Option<Health>>,
    pub running_dream: Option<RunningDream>,
    /// What the reviewer has agreed may be sent, and where.
    pub allowed: Vec<Sending>,
    /// False until the first frame is out. Before that, nothing may read a store's notes.
    pub is_ready: bool,
    pub events: Sender<Event>,
    /// Every decision of this walk has a transaction id that is at least this.
    first_transaction: String,
    /// Set when the disk has changed and the stores have not been read again yet.
    pub reload_at: Option<Instant>,
    pub watcher: Watcher,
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
            walk_selection: None,
            shown: Shown::default(),
            dialog: None,
            filter: String::new(),
            status: None,
            chosen_context: None,
            chosen_columns: None,
            last_layout: Layout::default(),
            is_zoomed: false,
            mouse: if config.mouse == Some(false) { Mouse::Released } else { Mouse::Captured },
            is_done: false,
            click_areas: ClickAreas::default(),
            outdated: HashMap::new(),
            health: HashMap::new(),
            running_dream: None,
            allowed: Vec::new(),
            is_ready: false,
            first_transaction: transaction::next_id(),
            reload_at: None,
            watcher: Watcher::start(events.clone()),
            events,
        };
        app.rebuild_list();
        app
    }

    /// Which keys apply: those of the open dialog, or else those of the view.
    pub fn mode(&self) -> Mode {
        match &self.dialog {
            Some(dialog) => dialog.mode(),
            None => self.view,
        }
    }

    pub fn selected_item(&self) -> Option<&Item> {
        self.listing.selected_row()?.item()
    }

    /// The reviewer's changes to a proposal so far: those in the open dialog, or else the saved ones.
    pub fn amendment(&self, item: &Item) -> Amendment {
        if let Some((amended, amendment)) = self.dialog.as_ref().and_then(Dialog::amending)
            && RowKey::of_item(amended) == RowKey::of_item(item)
        {
            return amendment;
        }
        item.waiting.amendment.clone()
    }

    pub fn is_known_outdated(&self, item: &Item) -> bool {
        self.outdated.get(&RowKey::of_item(item)) == Some(&true)
    }

    /// `None` until the store's check is done.
    pub fn health_of(&self, loaded: &LoadedStore) -> Option<&Health> {
        self.health.get(&loaded.open.store.root)?.as_ref()
    }

    /// For each store, what this walk has decided and what that did to it.
    pub fn tally(&self) -> Vec<String> {
        self.inbox.stores.iter().filter_map(|loaded| tally::since(loaded, &self.first_transaction)).collect()
    }

    pub fn say(&mut self, tone: Tone, text: impl Into<String>) {
        self.status = Some(Status { tone, text: text.into() });
    }

    pub fn say_error(&mut self, cause: &anyhow::Error) {
        self.say(Tone::Bad, format!("{cause:#}"));
    }

    /// An amend dialog that is open already keeps what was typed in it.
    pub fn open_amend_dialog(&mut self, item: &Item) {
        if !matches!(self.dialog, Some(Dialog::Amend(_))) {
            self.dialog = Some(Dialog::Amend(Box::new(Amend::new(item, self.amendment(item)))));
        }
    }

    pub fn rebuild_list(&mut self) {
        self.listing.rebuild(&self.inbox, self.view, &self.filter, &self.first_transaction);
    }

    /// Ends the walk, and returns what to print about it.
    pub fn close(mut self) -> String {
        if let Some(dream) = self.running_dream.take() {
            dream.cancel_and_wait();
        }
        let mut lines = self.tally();
        if !self.inbox.items.is_empty() {
            lines.push(format!("{} still waiting.", count(self.inbox.items.len(), "proposal")));
        }
        lines.join("\n")
    }
}
