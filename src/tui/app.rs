//! The walk's state, and keeping it in step with the disk.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::mpsc::Sender;
use std::time::{Duration, Instant};

use itertools::Itertools;
use ratatui::layout::Rect;

use super::Event;
use super::dialog::Dialog;
use super::document::{Document, File, Layout, Mark};
use super::keys::Mode;
use super::listing::{Listing, Row, key_of};
use super::theme::Theme;
use super::workers::{Dreaming, Watcher, check_health};
use crate::config::Config;
use crate::dream::Amendment;
use crate::note::text::count;
use crate::notebook::ledger::Decision;
use crate::plan::Change;
use crate::provider::Settings;
use crate::review::facets::Tone;
use crate::review::{Inbox, Item, Preview, decide, report, undo};

/// Writers touch several files in a row, so the store is read again once they pause.
const SETTLING: Duration = Duration::from_millis(150);
const SPINNER_TICK: Duration = Duration::from_millis(100);
const FOR_EVER: Duration = Duration::from_secs(86_400);

/// What the right-hand side shows for the selected row.
#[derive(Default)]
pub struct Shown {
    key: Option<String>,
    pub preview: Option<Preview>,
    pub document: Document,
    /// When its diff last changed under the reviewer's eyes.
    pub changed_at: Option<Instant>,
}

/// Where things were drawn, for the mouse.
#[derive(Default)]
pub struct Areas {
    pub list: Rect,
    pub tabs: Vec<(Rect, Mode)>,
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
    /// Members unticked in this walk, by proposal.
    pub drafts: HashMap<String, Amendment>,
    /// Whether each proposal is outdated, as far as that has been worked out.
    pub outdated: HashMap<String, bool>,
    /// `None` while it is being checked.
    pub health: HashMap<PathBuf, Option<Vec<String>>>,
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
            drafts: HashMap::new(),
            outdated: HashMap::new(),
            health: HashMap::new(),
            dreaming: None,
            consented: Vec::new(),
            is_ready: false,
            first_transaction: decide::transaction_id(),
            reload_at: None,
            watcher: Watcher::start(events.clone()),
            events,
        };
        app.relist();
        app
    }

    pub fn item(&self) -> Option<&Item> {
        if let Some(Row::Waiting(item)) = self.listing.row() { Some(item) } else { None }
    }

    /// The changes to a proposal so far: in the open dialog, unticked in this walk, or saved.
    pub fn amendment(&self, item: &Item) -> Amendment {
        match &self.dialog {
            Some(Dialog::Amend(amend)) if key_of(&amend.item) == key_of(item) => amend.amendment(),
            _ => self.drafts.get(&key_of(item)).unwrap_or(&item.waiting.amendment).clone(),
        }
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
        let before =
            self.shown.preview.as_ref().map(|preview| preview.plan.as_ref().map(|plan| plan.changes.clone()).ok());
        let is_same_row = self.shown.key.is_some() && self.shown.key == self.listing.row().and_then(Row::key);
        self.show();
        let after = self.shown.preview.as_ref().map(|preview| preview.plan.as_ref().map(|plan| &plan.changes).ok());
        if is_same_row && before.as_ref().map(Option::as_ref) != after {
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
        let (mut preview, mut files) = (None, Vec::new());
        match self.listing.row().cloned() {
            Some(Row::Waiting(item)) => {
                let seen = preview.insert(item.preview(&self.amendment(&item)));
                let is_whole = !item.desk.open.kind.states_facts();
                files.extend(
                    seen.plan
                        .iter()
                        .flat_map(|plan| &plan.changes)
                        .map(|change| File::of_change(change, &seen.loss.lost, is_whole)),
                );
                for note in item.unshown(seen) {
                    let mut file = File::whole(note.path.as_str(), "unchanged", &note.text);
                    let cited = item
                        .proposal()
                        .evidence
                        .iter()
                        .filter(|evidence| evidence.path.as_ref() == Some(&note.path))
                        .filter_map(|evidence| evidence.line)
                        .collect_vec();
                    file.mark(Mark::Cited, |line| line.new.is_some_and(|number| cited.contains(&number)));
                    files.push(if is_whole { file } else { file.excerpted() });
                }
                self.outdated.insert(key_of(&item), seen.plan.is_err());
            }
            Some(Row::Entry(desk, at)) => {
                let changes = undo::changes_of(&desk, &desk.open.ledger.entries[at]);
                files.extend(changes.iter().flatten().map(|change| File::of_change(change, &[], false)));
                files.extend(
                    changes.is_none().then(|| {
                        File::prose("diff", "The copies that this diff needs were dropped by `dreamwalk gc`.")
                    }),
                );
            }
            Some(Row::Store(desk)) => {
                let (open, live) = (&desk.open, desk.open.live().ok());
                if let Some((index, load)) = live.and_then(|live| open.kind.load(live)) {
                    let mut file = File::whole(index.path.as_str(), "as the agent loads it", &index.text);
                    let loaded = crate::kinds::loaded_lines(index).map(|(number, _)| number).collect_vec();
                    file.retain(|number| loaded.binary_search(&number).is_ok());
                    file.mark(Mark::Unloaded, |line| load.cut_at.is_some_and(|cut| line.new >= Some(cut)));
                    files.push(file);
                }
                files.extend(
                    live.and_then(|live| open.kind.rules(live))
                        .map(|rules| File::whole(rules.path.as_str(), "the store's rules", &rules.text)),
                );
                match self.health.get(&open.store.root) {
                    Some(Some(findings)) => {
                        files.extend((findings.len() > 1).then(|| File::prose("findings", &findings[1..].join("\n"))))
                    }
                    Some(None) => {}
                    None => {
                        self.health.insert(open.store.root.clone(), None);
                        check_health(desk.clone(), self.events.clone());
                    }
                }
            }
            _ => {}
        }
        let (key, mut document) = (self.listing.row().and_then(Row::key), Document::new(files));
        let changed_at = self.shown.changed_at.filter(|_| key == self.shown.key);
        if key == self.shown.key {
            document.resume(&self.shown.document);
        }
        self.shown = Shown { key, preview, document, changed_at };
    }

    pub fn health_known(&mut self, store: PathBuf, lines: Vec<String>) {
        self.health.insert(store, Some(lines));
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
        in_view
            .filter_map(|row| if let Row::Waiting(item) = row { Some(item.as_ref()) } else { None })
            .find(|item| !self.outdated.contains_key(&key_of(item)))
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
        let mut lines = Vec::new();
        for desk in &self.inbox.desks {
            let own = desk
                .open
                .ledger
                .standing()
                .rev()
                .map(|(_, entry)| entry)
                .take_while(|entry| entry.transaction >= self.first_transaction)
                .collect_vec();
            let changes: Vec<Change> = own.iter().filter_map(|entry| undo::changes_of(desk, entry)).flatten().collect();
            let counts = [Decision::Accepted, Decision::Amended, Decision::Rejected]
                .map(|decision| (own.iter().filter(|entry| entry.decision == decision).count(), decision));
            let counts = counts
                .iter()
                .filter(|(times, _)| *times > 0)
                .map(|(times, decision)| format!("{times} {decision}"))
                .join(", ");
            let now = desk.open.live().ok().filter(|_| !changes.is_empty()).and_then(|live| desk.open.kind.load(live));
            let index = now.map(|(index, load)| {
                let first = changes
                    .iter()
                    .rfind(|change| *change.path() == index.path)
                    .and_then(|change| change.before.as_ref());
                format!(
                    "; index {}{load}",
                    first
                        .map(|first| format!("from {} to ", count(crate::kinds::loaded_lines(first).count(), "line")))
                        .unwrap_or_default()
                )
            });
            lines.extend((!own.is_empty()).then(|| {
                format!(
                    "{}: {counts}; {}{}",
                    desk.open.store.name,
                    report::effect(&changes.iter().collect_vec()),
                    index.unwrap_or_default()
                )
            }));
        }
        lines
    }

    pub fn close(mut self) -> String {
        self.dreaming.take().into_iter().for_each(Dreaming::stop);
        let waiting = (!self.inbox.items.is_empty())
            .then(|| format!("{} still waiting.", count(self.inbox.items.len(), "proposal")));
        self.tally().into_iter().chain(waiting).join("\n")
    }
}
