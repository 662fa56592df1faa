//! The slow work that the walk starts: dreams and health checks.
//!
//! Each runs on a thread of its own and reports through events, so keys are answered meanwhile. An event can only fail
//! to be sent when the walk is over, and then nobody needs it.

use std::sync::mpsc::Sender;
use std::sync::{Arc, Mutex, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::Instant;

use super::event::{Event, PassOutcome};
use super::health::Health;
use crate::agent::headless::{self, OneFix};
use crate::provider::{Progress, Settings};
use crate::review::LoadedStore;
use crate::workspace::Options;

/// A dream that is yet to start.
pub struct Job {
    pub stores: Vec<Arc<LoadedStore>>,
    pub settings: Settings,
    /// Set if it is to mend just one fault.
    pub fix: Option<OneFix>,
}

/// A dream that is passing over the stores, one after the other.
pub struct RunningDream {
    /// What it last said that it was doing.
    pub step: String,
    pub started: Instant,
    pub is_for_one_fix: bool,
    progress: Progress,
    thread: JoinHandle<()>,
}

impl RunningDream {
    pub fn start(Job { stores, settings, fix }: Job, events: Sender<Event>) -> Self {
        let is_for_one_fix = fix.is_some();
        let current_store = CurrentStore::default();
        let progress = progress_as_events(current_store.clone(), events.clone());
        let thread_progress = progress.clone();
        let thread = thread::spawn(move || {
            let mut outcomes = Vec::new();
            for loaded in &stores {
                let store_name = loaded.open.store.name.clone();
                current_store.set_name(&store_name);
                let digest = match &fix {
                    Some(fix) => headless::fix(&loaded.open, fix, &settings, &thread_progress),
                    None => headless::dream(&loaded.open, &Options::default(), &settings, &thread_progress),
                };
                outcomes.push(PassOutcome { store_name, digest });
            }
            let _ = events.send(Event::DreamDone(outcomes));
        });
        Self { step: "starting".into(), started: Instant::now(), is_for_one_fix, progress, thread }
    }

    /// Asks the dream to end. It still sends [`Event::DreamDone`].
    pub fn cancel(&mut self) {
        self.progress.cancel();
        self.step = "cancelling".into();
    }

    /// Waits for the dream's thread, so that it leaves no lock and no remote job behind.
    pub fn cancel_and_wait(self) {
        self.progress.cancel();
        let _ = self.thread.join();
    }
}

/// The name of the store that a dream has reached, shared with whichever thread reports a step.
#[derive(Clone, Default)]
struct CurrentStore(Arc<Mutex<String>>);

impl CurrentStore {
    fn set_name(&self, name: &str) {
        *self.0.lock().unwrap_or_else(PoisonError::into_inner) = name.to_owned();
    }

    fn name(&self) -> String {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }
}

fn progress_as_events(current_store: CurrentStore, events: Sender<Event>) -> Progress {
    Progress::new(move |step| {
        let _ = events.send(Event::DreamStep(format!("{}: {step}", current_store.name())));
    })
}

pub fn start_health_check(loaded: Arc<LoadedStore>, events: Sender<Event>) {
    thread::spawn(move || {
        let health = Health::check(&loaded);
        let _ = events.send(Event::HealthChecked { store_root: loaded.open.store.root.clone(), health });
    });
}
