//! The walk's state.
//!
//! Everything on the screen is drawn from one [`App`]. It holds nothing that outlasts the walk: decisions and saved
//! amendments are on disk as soon as they are made.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::mpsc::Sender;
use std::thread::JoinHandle;
use std::time::Instant;

use itertools::Itertools;
use ratatui::layout::{Rect, Size};

use super::command::{Command, Mode};
use super::dialog::{Amend, Dialog, Pager};
use super::document::{Columns, Layout};
use super::event::Event;
use super::health::Health;
use super::listing::{ChangeLine, Listing, NoteLine, RowKey};
use super::shown::Shown;
use super::study::{Look, Question, Study};
use super::terminal::Mouse;
use super::theme::Theme;
use super::watcher::Watcher;
use super::workers::RunningDream;
use crate::config::Config;
use crate::dream::{Amendment, Finding};
use crate::note::NotePath;
use crate::note::text::count;
use crate::provider::Settings;
use crate::review::facets::{self, Facet, Tone, Topic};
use crate::review::{Inbox, Item, LoadedStore, sequence, tally};

/// Where the last frame drew the things that can be clicked.
#[derive(Default)]
pub struct ClickAreas {
    /// Empty when the list is hidden.
    pub list: Rect,
    /// The tabs, the footer's keys, and the things to tick.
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

/// Where to go back to once a proposal of the reviewer's own has been decided.
pub struct Detour {
    pub proposal: RowKey,
    pub view: Mode,
    pub filter: String,
    pub only_faulty: bool,
    /// The selected row's place, in case the proposal takes its note away.
    pub place: usize,
}

/// What the Notes view keeps.
#[derive(Default)]
pub struct Browsing {
    pub only_faulty: bool,
    /// They are all in one store.
    pub marked: Vec<NoteLine>,
    /// The notes from which links were followed, with the search that listed each.
    pub trail: Vec<(RowKey, String)>,
}

impl Browsing {
    pub fn is_marked(&self, line: &NoteLine) -> bool {
        self.marked.iter().any(|marked| marked.is_same_note(line))
    }
}

pub struct App {
    pub inbox: Inbox,
    pub config: Config,
    /// The provider that the next dream uses.
    pub settings: Settings,
    pub theme: Theme,
    /// One of `keys::VIEWS`.
    pub view: Mode,
    pub listing: Listing,
    /// The row to select when the reviewer turns back to a view.
    pub selections: HashMap<Mode, RowKey>,
    /// Set while the Walk view shows a proposal that the reviewer has just asked for in another view.
    pub detour: Option<Detour>,
    pub shown: Shown,
    pub dialog: Option<Dialog>,
    /// It opens over any dialog.
    pub help: Option<Pager>,
    /// The filter or the search as it was typed.
    pub filter: String,
    pub browsing: Browsing,
    pub status: Option<Status>,
    /// Until the reviewer chooses, the height of the pane decides.
    pub chosen_context: Option<usize>,
    /// Until the reviewer chooses, the width of the pane decides.
    pub chosen_columns: Option<Columns>,
    /// How the diff was last drawn, which is where the next choice starts from.
    pub last_layout: Layout,
    /// As it was last drawn.
    pub screen_size: Size,
    pub is_zoomed: bool,
    pub mouse: Mouse,
    pub is_done: bool,
    pub click_areas: ClickAreas,
    /// Whether each proposal is outdated, as far as that has been worked out.
    pub outdated: HashMap<RowKey, bool>,
    /// By the store's root.
    pub studies: HashMap<PathBuf, Study>,
    /// The thread that is working on each question.
    pub answering: HashMap<Question, JoinHandle<()>>,
    pub running_dream: Option<RunningDream>,
    /// What the reviewer has agreed may be sent, and where.
    pub allowed: Vec<Sending>,
    /// False until the first frame is out. Before that, nothing may read a store's notes.
    pub is_ready: bool,
    pub events: Sender<Event>,
    /// Every decision of this walk has a transaction id that is at least this.
    pub first_transaction: String,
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
            selections: HashMap::new(),
            detour: None,
            shown: Shown::default(),
            dialog: None,
            help: None,
            filter: String::new(),
            browsing: Browsing::default(),
            status: None,
            chosen_context: None,
            chosen_columns: None,
            last_layout: Layout::default(),
            screen_size: Size::ZERO,
            is_zoomed: false,
            mouse: if config.mouse == Some(false) { Mouse::Released } else { Mouse::Captured },
            is_done: false,
            click_areas: ClickAreas::default(),
            outdated: HashMap::new(),
            studies: HashMap::new(),
            answering: HashMap::new(),
            running_dream: None,
            allowed: Vec::new(),
            is_ready: false,
            first_transaction: sequence::next_id(),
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
            _ if self.help.is_some() => Mode::Help,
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
        self.study_of(loaded).filter(|study| study.is_health_current)?.health.as_ref()
    }

    /// The last check, even while another is under way, if no note has changed since.
    pub fn health_of_same_notes(&self, loaded: &LoadedStore) -> Option<&Health> {
        let health = self.study_of(loaded)?.health.as_ref()?;
        loaded.open.live().ok()?.notes().all(|note| health.has_checked(note)).then_some(health)
    }

    pub fn study_of(&self, loaded: &LoadedStore) -> Option<&Study> {
        self.studies.get(&loaded.open.store.root)
    }

    /// `None` until the note has been checked as it is now. Before that, findings might name the wrong lines.
    pub fn findings_of(&self, NoteLine { loaded, note }: &NoteLine) -> Option<Vec<&Finding>> {
        let health = self.study_of(loaded)?.health.as_ref().filter(|health| health.has_checked(note))?;
        Some(health.of_note(&note.path).collect())
    }

    /// Why the store's check failed, if it did.
    pub fn failure_of_check(&self, loaded: &LoadedStore) -> Option<&str> {
        self.health_of(loaded).filter(|health| health.has_failed()).map(|health| health.tally.as_str())
    }

    /// What is said of the change that is shown, as far as it is known yet.
    pub fn facets_of_change(&self, ChangeLine { loaded, unseen }: &ChangeLine) -> Vec<Facet> {
        let Some((_, loss)) = &self.shown.change else { return Vec::new() };
        let brought = self.study_of(loaded).and_then(|study| study.brought_by(unseen));
        let findings = brought.and_then(|brought| brought.as_deref().ok()).unwrap_or_default();
        let mut facets = facets::of_change(self.shown.session.as_ref(), loss, findings, self.inbox.clock.now());
        let brings = |tone, text: &str| Topic::Other("Findings").says(tone, text);
        facets.extend(match brought {
            None => Some(brings(Tone::Plain, "checking…")),
            Some(Err(why)) => Some(brings(Tone::Caution, &format!("it could not be checked: {why}"))),
            Some(Ok(findings)) => findings.is_empty().then(|| brings(Tone::Plain, "none new")),
        });
        if !self.shown.backlinks.is_empty() {
            let linking = self.shown.backlinks.iter().map(NotePath::topic).join(", ");
            facets
                .push(Topic::Other("Linked").says(Tone::Plain, format!("reverting also edits its links in {linking}")));
        }
        facets
    }

    /// The looks that have been taken so far, with their stores.
    pub fn looks(&self) -> impl Iterator<Item = (&LoadedStore, &Look)> {
        self.inbox.stores.iter().filter_map(|loaded| Some((loaded.as_ref(), self.study_of(loaded)?.look.as_ref()?)))
    }

    /// How many notes others have changed, as far as that is known yet.
    pub fn changed(&self) -> usize {
        self.looks().filter_map(|(_, look)| look.changed.as_ref().ok()).sum()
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
        let rows = self.rows();
        self.listing.replace(rows);
    }

    /// Ends the walk, and returns what to print about it.
    pub fn close(mut self) -> String {
        if let Some(dream) = self.running_dream.take() {
            dream.cancel_and_wait();
        }
        // A look writes its record, and should not be cut short.
        if let Some(look) = self.answering.remove(&Question::Changes) {
            let _ = look.join();
        }
        let mut lines = self.tally();
        if !self.inbox.items.is_empty() {
            lines.push(format!("{} still waiting.", count(self.inbox.items.len(), "proposal")));
        }
        if self.changed() > 0 {
            lines.push(format!("{} still to look at.", count(self.changed(), "changed note")));
        }
        lines.join("\n")
    }
}
