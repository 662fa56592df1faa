//! What is too slow to find out about a store between two keys.
//!
//! A question is put to a thread, and only while a view needs its answer.

use std::collections::HashSet;
use std::sync::Arc;

use jiff::civil::Date;
use rustc_hash::FxHashMap;

use super::health::Health;
use crate::dream::Finding;
use crate::inbox::changes::{self, Unseen};
use crate::interop::transcripts::Activity;
use crate::note::NotePath;
use crate::pipeline::last_pass;
use crate::review::{self, LoadedStore, notes};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Question {
    /// How many notes have others changed? Asking this is the look that starts the record.
    Changes,
    Health,
    /// Which findings does each change bring?
    Brought,
    /// When was each note written?
    Written,
    Transcripts,
}

pub enum Answer {
    Changes(Look),
    Health(Health),
    Brought(Brought),
    Written(FxHashMap<NotePath, Date>),
    Transcripts(Arc<Activity>),
}

pub struct Look {
    /// How many notes have changed, or why that cannot be told.
    pub changed: Result<usize, String>,
    pub last_dream: Option<Date>,
}

/// Each change that was checked, by its path, with its findings or why they cannot be told.
type Brought = FxHashMap<NotePath, (Unseen, Result<Vec<Finding>, String>)>;

/// The answers so far about one store. They stand after a reload until newer ones come, so that nothing flickers.
#[derive(Default)]
pub struct Study {
    /// What has been asked about the store as it is loaded now.
    pub asked: HashSet<Question>,
    pub look: Option<Look>,
    /// The latest, which may be of an earlier load.
    pub health: Option<Health>,
    pub is_health_current: bool,
    pub written: FxHashMap<NotePath, Date>,
    pub activity: Arc<Activity>,
    brought: Brought,
}

impl Question {
    /// `known` is what the transcripts told before.
    pub fn answer(self, loaded: &LoadedStore, known: &Activity) -> Answer {
        let open = &loaded.open;
        match self {
            Self::Changes => Answer::Changes(look(loaded)),
            Self::Health => Answer::Health(Health::check(loaded)),
            Self::Brought => Answer::Brought(brought(loaded)),
            // The health check reports a store that cannot be read.
            Self::Written => Answer::Written(notes::written(open).unwrap_or_default()),
            Self::Transcripts => Answer::Transcripts(Arc::new(Activity::read(&open.store, known))),
        }
    }
}

fn look(loaded: &LoadedStore) -> Look {
    let looked = changes::look(&loaded.open).map_err(|cause| format!("{cause:#}"));
    let changed = looked.and_then(|()| loaded.unseen().map(<[_]>::len).map_err(str::to_owned));
    Look { changed, last_dream: last_pass::day_of_last(&loaded.open) }
}

fn brought(loaded: &LoadedStore) -> Brought {
    let all = loaded.unseen().unwrap_or_default();
    let findings = loaded.open.live().and_then(|live| review::changes::findings(&loaded.open, live, all));
    let of_one = |place: usize| findings.as_ref().map(|each| each[place].clone()).map_err(|cause| format!("{cause:#}"));
    all.iter().enumerate().map(|(place, unseen)| (unseen.path().clone(), (unseen.clone(), of_one(place)))).collect()
}

impl Study {
    pub fn take_in(&mut self, answer: Answer) {
        match answer {
            Answer::Changes(look) => self.look = Some(look),
            Answer::Health(health) => (self.health, self.is_health_current) = (Some(health), true),
            Answer::Brought(brought) => self.brought = brought,
            Answer::Written(written) => self.written = written,
            Answer::Transcripts(activity) => self.activity = activity,
        }
    }

    pub fn outdate(&mut self) {
        self.asked.clear();
        self.is_health_current = false;
    }

    /// `None` until the note has been checked as it is now.
    pub fn brought_by(&self, unseen: &Unseen) -> Option<&Result<Vec<Finding>, String>> {
        let (checked, findings) = self.brought.get(unseen.path())?;
        (checked.change == unseen.change).then_some(findings)
    }
}
