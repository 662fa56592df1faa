//! The brief: what an agent needs to know in order to dream well, the most suspect notes first.
//!
//! Making one writes nothing. It is cut to a size, and says what it leaves out.

mod commits;
mod conventions;
mod gather;
mod text;

use std::cmp::Reverse;

use itertools::Itertools;
use jiff::civil::Date;
use serde::Serialize;

use crate::dream::{Action, Evidence, Finding};
use crate::note::NotePath;
use crate::store::{KindName, Load};
pub use gather::of_store;
pub use text::{FORMAT, leads};

/// Claude Code cuts the output of a command at 30,000 characters.
pub const DEFAULT_BYTES: usize = 28_000;

#[derive(Clone, Serialize)]
pub struct StoreBrief {
    pub store: String,
    pub kind: KindName,
    pub project: Option<String>,
    pub conventions: Vec<String>,
    pub loads: Option<Loads>,
    /// The most suspect first.
    pub notes: Vec<Lead>,
    /// How many more notes there are, apart from those that have been checked.
    pub unchecked_left_out: usize,
    pub checked_left_out: usize,
    /// Groups of notes that look alike.
    pub alike: Vec<Vec<NotePath>>,
    pub waiting: Vec<Pending>,
    /// The latest first.
    pub rejected: Vec<Rejected>,
}

/// What an agent is given when a session starts.
#[derive(Clone, Serialize)]
pub struct Loads {
    pub instructions: Vec<NotePath>,
    pub index: Option<NotePath>,
    #[serde(flatten)]
    pub load: Option<Load>,
}

/// One note, and the reasons to look at it.
#[derive(Clone, Serialize)]
pub struct Lead {
    pub path: NotePath,
    pub written: Option<Date>,
    /// When an agent checked it, if nothing that it is about has changed since.
    pub checked: Option<Date>,
    pub findings: Vec<ProvedFinding>,
    pub findings_left_out: usize,
    /// Those since it was written or checked that touch what it is about.
    pub commits: Vec<Touching>,
    pub commits_left_out: usize,
    #[serde(skip)]
    suspicion: usize,
}

impl Lead {
    fn rank(&self) -> (bool, Reverse<usize>, Option<Date>) {
        (self.checked.is_some(), Reverse(self.suspicion), self.written)
    }
}

#[derive(Clone, Serialize)]
pub struct ProvedFinding {
    #[serde(flatten)]
    pub finding: Finding,
    pub evidence: Vec<Evidence>,
}

#[derive(Clone, Serialize)]
pub struct Touching {
    pub commit: String,
    pub date: Date,
    pub subject: String,
    /// The first few of the note's files that it touches.
    pub files: Vec<String>,
}

#[derive(Clone, Serialize)]
pub struct Pending {
    pub id: String,
    pub author: String,
    pub action: Action,
    pub targets: Vec<NotePath>,
    pub rationale: String,
}

#[derive(Clone, Serialize)]
pub struct Rejected {
    pub targets: Vec<NotePath>,
    pub rationale: String,
    /// The owner's reason.
    pub note: Option<String>,
    /// Whether the owner asked for these notes to be left alone for good.
    pub leave_alone: bool,
}

/// How much is said of each note. More notes are worth more than the last details of a few.
#[derive(Clone, Copy)]
struct Detail {
    findings: usize,
    commits: usize,
}

const DETAILS: [Detail; 3] =
    [Detail { findings: 12, commits: 6 }, Detail { findings: 6, commits: 3 }, Detail { findings: 3, commits: 2 }];
/// The other lists of a store are cut too, though never to less than this.
const FEWEST_ITEMS: usize = 3;

/// As much of `stores` as `size_of` measures at no more than `most_bytes`.
pub fn within(most_bytes: usize, stores: &[StoreBrief], size_of: impl Fn(&[StoreBrief]) -> usize) -> Vec<StoreBrief> {
    let placed = stores.iter().enumerate().flat_map(|(place, store)| store.notes.iter().map(move |lead| (place, lead)));
    let ranked = placed.sorted_by_key(|(_, lead)| lead.rank()).collect_vec();
    let unchecked = ranked.iter().filter(|(_, lead)| lead.checked.is_none()).count();
    let with = |notes: usize, detail: Detail| {
        let shares = ranked[..notes].iter().map(|(place, _)| *place).counts();
        let kept =
            stores.iter().enumerate().filter(|(place, store)| shares.contains_key(place) || store.notes.is_empty());
        kept.map(|(place, store)| store.cut_to(shares.get(&place).copied().unwrap_or(0), detail)).collect_vec()
    };
    let counts = (0..=ranked.len()).collect_vec();
    let mut brief = Vec::new();
    for detail in DETAILS {
        let fitting = counts.partition_point(|notes| size_of(&with(*notes, detail)) <= most_bytes).saturating_sub(1);
        brief = with(fitting, detail);
        if fitting >= unchecked {
            break;
        }
    }
    brief
}

impl StoreBrief {
    fn cut_to(&self, notes: usize, detail: Detail) -> Self {
        let (kept, left_out) = self.notes.split_at(notes);
        let checked_left_out = left_out.iter().filter(|lead| lead.checked.is_some()).count();
        let items = if left_out.len() == checked_left_out { usize::MAX } else { notes.max(FEWEST_ITEMS) };
        Self {
            store: self.store.clone(),
            kind: self.kind,
            project: self.project.clone(),
            conventions: self.conventions.clone(),
            loads: self.loads.clone(),
            notes: kept.iter().map(|lead| lead.cut_to(detail)).collect(),
            unchecked_left_out: left_out.len() - checked_left_out,
            checked_left_out,
            alike: first(&self.alike, items),
            waiting: first(&self.waiting, items),
            rejected: first(&self.rejected, items),
        }
    }
}

impl Lead {
    fn cut_to(&self, detail: Detail) -> Self {
        let (findings, commits) = (first(&self.findings, detail.findings), first(&self.commits, detail.commits));
        Self {
            path: self.path.clone(),
            findings_left_out: self.findings_left_out + self.findings.len() - findings.len(),
            commits_left_out: self.commits_left_out + self.commits.len() - commits.len(),
            findings,
            commits,
            ..*self
        }
    }
}

fn first<T: Clone>(items: &[T], most: usize) -> Vec<T> {
    items.iter().take(most).cloned().collect()
}
