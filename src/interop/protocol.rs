//! The points at which we take account of the other tool that works in a store.
//!
//! Every method has a default that suits a store with no such tool, so a protocol states only where its tool differs.

use std::path::PathBuf;

use anyhow::Result;
use serde_json::{Map, Value};

use crate::dream::{Choice, Dream, Finding, Proposal};
use crate::note::NotePath;
use crate::store::{Problem, Snapshot, Store};
use crate::workspace::{Focus, OpenStore, Options};

pub trait Protocol: Sync {
    /// Refuses while another tool is at work in the store.
    fn ensure_idle(&self, _store: &Store) -> Result<()> {
        Ok(())
    }

    /// Fails if the other tool's records beside the store are those of another store.
    fn ensure_own_records(&self, _open: &OpenStore) -> Result<()> {
        Ok(())
    }

    /// Runs a pass, inside whatever lock other tools expect.
    fn around_pass(&self, _open: &OpenStore, pass: &mut dyn FnMut() -> Result<()>) -> Result<()> {
        pass()
    }

    /// The notes that a pass makes proposals about.
    fn focus(&self, open: &OpenStore, live: &Snapshot, options: &Options) -> Result<Focus> {
        Focus::in_turn(open, live, options, None)
    }

    /// How many deletions the reducers judge in one dream. The rest get no stance, so the gate stops them.
    fn most_deletions_judged(&self) -> usize {
        usize::MAX
    }

    /// The id under which a proposal goes into a new dream, or `None` if it must not.
    fn id_for(&self, _open: &OpenStore, proposal: &Proposal) -> Option<String> {
        Some(proposal.id.clone())
    }

    /// What to write for the other tool along with a new dream. It may also reorder the dream's proposals.
    fn record(&self, _open: &OpenStore, _outcome: &Outcome, _dream: &mut Dream) -> Result<Record> {
        Ok(Record::default())
    }

    /// Updates the other tool's records once a pass has succeeded, whether or not it wrote a dream.
    fn after_pass(&self, _open: &OpenStore, _outcome: &Outcome) -> Result<()> {
        Ok(())
    }

    /// The last line that a pass prints, for programs that wait for one. `written` is the dream, if there is one.
    fn closing_line(&self, _written: Option<(&Dream, &Outcome)>) -> Option<String> {
        None
    }

    /// Whether [`Self::foreign`] reads the folders on the shelf that hold no dream of ours.
    fn leaves_dreams_on_our_shelf(&self) -> bool {
        false
    }

    /// Other tools' dreams. `others` are the folders on the shelf that hold no dream of ours.
    fn foreign(&self, _open: &OpenStore, _others: &[PathBuf], _problems: &mut Vec<Problem>) -> Vec<Dream> {
        Vec::new()
    }

    /// Whether a proposal waits again although the ledger has closed it.
    fn is_reopened(&self, _open: &OpenStore, _proposal: &Proposal) -> bool {
        false
    }

    /// The other actions that the reviewer may pick when amending a proposal, beyond its own choices.
    fn choices(&self, _open: &OpenStore, _proposal: &Proposal) -> Vec<Choice> {
        Vec::new()
    }

    /// Brings what other tools read in line with the ledger. Running it twice is harmless.
    fn settle(&self, _open: &OpenStore) -> Result<()> {
        Ok(())
    }
}

pub struct NoOtherTool;

impl Protocol for NoOtherTool {}

/// The result of a pass.
pub struct Outcome<'a> {
    pub options: &'a Options,
    pub focus: &'a Focus,
    /// The store as the pass read it.
    pub live: &'a Snapshot,
    pub findings: &'a [Finding],
    /// The store with every proposal accepted.
    pub after: &'a Snapshot,
    /// The targets of the proposals that the limit held back.
    pub held_back: &'a [NotePath],
    pub counts: Counts,
}

/// How many notes a dream would add, change and delete. Indexes are not counted.
#[derive(Clone, Copy, Debug, Default)]
pub struct Counts {
    pub new: usize,
    pub changed: usize,
    pub deleted: usize,
}

/// What a protocol adds to a dream's folder.
#[derive(Default)]
pub struct Record {
    /// More keys for the dream's manifest.
    pub manifest: Map<String, Value>,
    /// More files, each as its name and its text.
    pub files: Vec<(String, String)>,
}
