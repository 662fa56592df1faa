//! What runs off the main thread: dreams, health checks and watching the disk.

use std::collections::HashSet;
use std::path::PathBuf;
use std::sync::mpsc::{self, Sender};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::Instant;

use itertools::Itertools;
use notify::{EventKind, RecursiveMode, Watcher as _};

use super::Event;
use crate::note::text::{count, one_line};
use crate::pipeline::{self, Checked};
use crate::provider::{Progress, Settings};
use crate::review::{Inbox, LoadedStore};
use crate::workspace::Options;

const MOST_FINDINGS: usize = 500;

pub struct Dreaming {
    pub step: String,
    pub started: Instant,
    pub progress: Progress,
    thread: JoinHandle<()>,
}

impl Dreaming {
    pub fn start(stores: Vec<Arc<LoadedStore>>, settings: Settings, events: Sender<Event>) -> Self {
        let store = Arc::new(Mutex::new(String::new()));
        let (steps, named) = (events.clone(), store.clone());
        let progress = Progress::new(move |step| {
            drop(steps.send(Event::Step(format!("{}: {step}", named.lock().unwrap_or_else(PoisonError::into_inner)))))
        });
        let own = progress.clone();
        let thread = thread::spawn(move || {
            let pass = |loaded: &Arc<LoadedStore>| {
                store.lock().unwrap_or_else(PoisonError::into_inner).clone_from(&loaded.open.store.name);
                (loaded.open.store.name.clone(), pipeline::dream(&loaded.open, &Options::default(), &settings, &own))
            };
            let _ = events.send(Event::Dreamt(stores.iter().map(pass).collect()));
        });
        Self { step: "starting".into(), started: Instant::now(), progress, thread }
    }

    /// Waits for it, so that it leaves no lock and no remote job behind.
    pub fn stop(self) {
        self.progress.cancel();
        let _ = self.thread.join();
    }
}

pub struct Health {
    pub tally: String,
    pub findings: Vec<String>,
}

impl Health {
    fn of(checked: &Checked) -> Self {
        let worst = checked.findings.iter().sorted_by_key(|finding| finding.severity).take(MOST_FINDINGS);
        let lines =
            worst.map(|finding| format!("{:<9}{}", finding.severity.to_string(), one_line(&finding.to_string())));
        let more = Some(checked.findings.len().saturating_sub(MOST_FINDINGS)).filter(|more| *more > 0);
        let more = more.map(|more| format!("and {}; `dreamwalk check` prints all", count(more, "other")));
        Self { tally: checked.tally(), findings: lines.chain(more).collect() }
    }
}

pub fn check_health(loaded: Arc<LoadedStore>, events: Sender<Event>) {
    thread::spawn(move || {
        let health = match pipeline::check(&loaded.open, false) {
            Ok(checked) => Health::of(&checked),
            Err(cause) => Health { tally: format!("{cause:#}"), findings: Vec::new() },
        };
        events.send(Event::Health(loaded.open.store.root.clone(), health)).ok()
    });
}

pub struct Watcher(Sender<Vec<(PathBuf, RecursiveMode)>>);

impl Watcher {
    /// Setting up watches takes a while in a large store, so it has a thread. If it fails, accept still plans again.
    pub fn start(events: Sender<Event>) -> Self {
        let (sender, requests) = mpsc::channel::<Vec<(PathBuf, RecursiveMode)>>();
        thread::spawn(move || {
            let changed = events.clone();
            let on_event = move |event: notify::Result<notify::Event>| {
                if event.is_ok_and(|event| !matches!(event.kind, EventKind::Access(_))) {
                    let _ = changed.send(Event::Disk);
                }
            };
            let mut watcher =
                notify::RecommendedWatcher::new(on_event, notify::Config::default().with_follow_symlinks(false))
                    .ok()?;
            let mut watched = HashSet::new();
            for (round, folders) in requests.into_iter().enumerate() {
                let new = folders.into_iter().filter(|(folder, mode)| {
                    folder.is_dir() && watched.insert(folder.clone()) && watcher.watch(folder, *mode).is_ok()
                });
                // A folder that has just appeared may have filled before its watch began.
                if new.count() > 0 && round > 0 {
                    events.send(Event::Disk).ok()?;
                }
            }
            Some(())
        });
        Self(sender)
    }

    /// Each store and notebook, and the folders in which a notebook or another tool's dream would appear.
    pub fn watch(&self, inbox: &Inbox) {
        let folders = inbox.stores.iter().flat_map(|loaded| {
            let (root, notebook) = (&loaded.open.store.root, &loaded.open.notebook.folder);
            let above = notebook.ancestors().skip(1).take_while(move |above| {
                !notebook.exists() && root.parent().is_some_and(|parent| above.starts_with(parent))
            });
            let shelves = loaded
                .dreams
                .iter()
                .filter(move |dream| !dream.folder.starts_with(root) && !dream.folder.starts_with(notebook))
                .filter_map(|dream| dream.folder.parent());
            let deep = [root.as_path(), notebook]
                .into_iter()
                .chain(shelves)
                .map(|folder| (folder.to_owned(), RecursiveMode::Recursive));
            deep.chain(above.map(|above| (above.to_owned(), RecursiveMode::NonRecursive)))
        });
        let _ = self.0.send(folders.collect());
    }
}
