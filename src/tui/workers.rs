//! The slow work that the walk starts: dreams, and questions about stores.
//!
//! Each runs on a thread of its own and reports through events, so keys are answered meanwhile. An event can only fail
//! to be sent when the walk is over, and then nobody needs it.

use std::sync::mpsc::Sender;
use std::sync::{Arc, Mutex, PoisonError, Weak};
use std::thread::{self, JoinHandle};
use std::time::Instant;

use super::event::{Event, PassOutcome};
use super::study::Question;
use crate::agent::headless::{self, OneFix};
use crate::interop::transcripts::Activity;
use crate::pipeline::last_pass;
use crate::provider::{Progress, Settings};
use crate::review::LoadedStore;
use crate::workspace::Options;

#[cfg(target_os = "linux")]
const NICENESS: i32 = 10;

/// A dream that is yet to start.
pub struct Job {
    pub stores: Vec<Arc<LoadedStore>>,
    pub settings: Settings,
    pub purpose: Purpose,
}

#[derive(Clone)]
pub enum Purpose {
    /// The reviewer asked for a dream.
    Asked,
    OneFix(Arc<OneFix>),
    /// The walk has just opened. Only the stores whose last pass is out of date get one.
    Opening,
}

/// A dream that is passing over the stores, one after the other.
pub struct RunningDream {
    /// What it last said that it was doing. A dream on opening says nothing unless it finds work to do.
    pub step: Option<String>,
    pub started: Instant,
    pub purpose: Purpose,
    /// What is to start once this has been cancelled.
    pub next: Option<Job>,
    progress: Progress,
    thread: JoinHandle<()>,
}

impl RunningDream {
    pub fn start(Job { stores, settings, purpose }: Job, events: Sender<Event>) -> Self {
        let current_store = CurrentStore::default();
        let progress = progress_as_events(current_store.clone(), events.clone());
        let (thread_purpose, thread_progress) = (purpose.clone(), progress.clone());
        let thread = spawn(move || {
            let mut outcomes = Vec::new();
            for open in stores.iter().map(|loaded| &loaded.open) {
                let store_name = open.store.name.clone();
                current_store.set_name(&store_name);
                let digest = match &thread_purpose {
                    Purpose::OneFix(fix) => headless::fix(open, fix, &settings, &thread_progress),
                    Purpose::Opening if !last_pass::is_out_of_date(open) => continue,
                    _ => headless::dream(open, &Options::default(), &settings, &thread_progress),
                };
                outcomes.push(PassOutcome { store_name, digest });
            }
            let _ = events.send(Event::DreamDone(outcomes));
        });
        let step = (!matches!(purpose, Purpose::Opening)).then(|| "starting".into());
        Self { step, started: Instant::now(), purpose, next: None, progress, thread }
    }

    /// Asks the dream to end. It still sends [`Event::DreamDone`].
    pub fn cancel(&mut self) {
        self.progress.cancel();
        self.step = Some("cancelling".into());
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

/// Answers `question` for one store after the other. One that has been loaded anew meanwhile is passed by.
pub fn ask(
    question: Question,
    stores: Vec<(Weak<LoadedStore>, Arc<Activity>)>,
    events: Sender<Event>,
) -> JoinHandle<()> {
    spawn(move || {
        for (loaded, known) in stores {
            if let Some(loaded) = loaded.upgrade() {
                let answer = question.answer(&loaded, &known);
                let _ = events.send(Event::Answered(loaded, answer));
            }
        }
        let _ = events.send(Event::AllAnswered(question));
    })
}

/// The work gets a pool of threads to itself. In the common pool, a search would wait in line behind it.
fn spawn(work: impl FnOnce() + Send + 'static) -> JoinHandle<()> {
    thread::spawn(|| {
        // On Linux this concerns only the thread and those that it starts, which then give way to a key.
        #[cfg(target_os = "linux")]
        let _ = rustix::process::nice(NICENESS);
        match rayon::ThreadPoolBuilder::new().build() {
            Ok(pool) => pool.install(work),
            Err(_) => work(),
        }
    })
}
