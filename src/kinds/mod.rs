//! The kinds of store. Each finds its stores, checks its rules, keeps its index and reads its foreign dreams.

mod discover;
mod focus;
mod harvest;
mod headers;
mod ideas;
mod learned;
mod memory;
mod open;
mod pass;
pub mod request;
mod succession;
pub mod waiting;
mod wiki;

use std::path::{Path, PathBuf};

use anyhow::Result;
use serde_json::{Map, Value};

use crate::dream::{Action, Choice, Dream, Finding, IndexEdit, Proposal};
use crate::note::{Note, NotePath};
use crate::notebook::Notebook;
use crate::notebook::dreams::Shelf;
use crate::store::{KindName, Load, Problem, Role, Snapshot, Store, ensure_no_symlink};
pub use discover::{Found, Place, Search};
pub use focus::{Focus, Options};
pub use harvest::{Draft, Harvest};
pub use memory::loaded_lines;
pub use open::OpenStore;
pub use pass::Pass;
pub use succession::{disowns_itself, successor_of};

/// In the order in which they are offered a folder given with `--store`.
static KINDS: [&dyn Kind; 4] = [&memory::Memory, &wiki::Wiki, &ideas::Ideas, &learned::Learned];

pub trait Kind: Sync {
    fn name(&self) -> KindName;

    /// Adds the stores of this kind that belong to a project.
    fn discover(&self, place: &Place, found: &mut Found);

    /// Whether a folder of no stated kind is of this one.
    fn recognises(&self, root: &Path) -> bool;

    fn read(&self, store: &Store, earlier: &Snapshot) -> Result<Snapshot>;

    /// The paths that a decision may write. Accept, undo and recovery all ask.
    fn may_write(&self, store: &Store, path: &NotePath, action: Action) -> bool;

    fn role(&self, note: &Note) -> Role;

    /// Checks the kind's own rules.
    fn audit<'a>(&self, pass: &'a Pass, harvest: &mut Harvest<'a>);

    /// Brings the indexes in line with a change that is being planned.
    fn derive(&self, _step: &mut Step) {}

    /// Why a planned change must not be made, beyond its paths.
    fn objection(&self, _step: &Step, _action: Action) -> Option<String> {
        None
    }

    /// What is wrong with a note that a plan would write.
    fn lint(&self, _after: &Snapshot, _note: &Note) -> Vec<String> {
        Vec::new()
    }

    /// Whether its notes state facts that can go stale or disagree, as opposed to wishes.
    fn states_facts(&self) -> bool {
        true
    }

    /// Whether these two may be merged at all.
    fn may_merge(&self, _a: &Note, _b: &Note) -> bool {
        true
    }

    /// Whether a pointer to a file that git never knew is a finding.
    fn wants_every_pointer(&self, _live: &Snapshot) -> bool {
        false
    }

    /// The note that tells writers how to keep this store.
    fn rules<'a>(&self, _live: &'a Snapshot) -> Option<&'a Note> {
        None
    }

    /// The note that an agent is given when a session starts, and how much of it loads.
    fn load<'a>(&self, _live: &'a Snapshot) -> Option<(&'a Note, Load)> {
        None
    }

    fn notebook(&self, store: &Store) -> Notebook {
        Notebook::beside(&store.root, Path::new(".dreamwalk").join(store.root.file_name().unwrap_or_default()))
    }

    fn shelf(&self, _store: &Store, notebook: &Notebook) -> Shelf {
        Shelf { folder: notebook.folder.join("dreams"), mirror: "proposed/", shared: false }
    }

    /// Refuses while another tool is at work in the store.
    fn ensure_idle(&self, _store: &Store) -> Result<()> {
        Ok(())
    }

    /// Runs a pass, inside whatever lock other tools expect.
    fn around_pass(&self, _open: &OpenStore, pass: &mut dyn FnMut() -> Result<()>) -> Result<()> {
        pass()
    }

    /// The notes that a pass is about.
    fn focus(&self, open: &OpenStore, live: &Snapshot, options: &Options) -> Result<Focus> {
        Focus::in_turn(open, live, options, None)
    }

    /// How many deletions the reducers take up in one dream. The rest get no stance, and so cannot proceed.
    fn most_stances(&self) -> usize {
        usize::MAX
    }

    /// The id under which a proposal goes into a new dream, or `None` if it must not.
    fn id_for(&self, _open: &OpenStore, proposal: &Proposal) -> Option<String> {
        Some(proposal.id.clone())
    }

    /// Completes a dream that is about to be written.
    fn record(&self, _pass: &Pass, _outcome: &Outcome, _dream: &mut Dream) -> Result<Record> {
        Ok(Record::default())
    }

    /// Keeps what it must once a pass has succeeded, with or without a dream.
    fn after_pass(&self, _pass: &Pass, _outcome: &Outcome) -> Result<()> {
        Ok(())
    }

    /// The digest's last line, for programs that wait for one.
    fn closing_line(&self, _written: Option<(&Dream, &Outcome)>) -> Option<String> {
        None
    }

    /// Other tools' dreams. `others` are the folders on the shelf that hold no dream of ours.
    fn foreign(&self, _open: &OpenStore, _others: &[PathBuf], _problems: &mut Vec<Problem>) -> Vec<Dream> {
        Vec::new()
    }

    /// Whether a proposal waits again although the ledger has closed it.
    fn is_reopened(&self, _open: &OpenStore, _proposal: &Proposal) -> bool {
        false
    }

    /// What amending can do instead, beyond the proposal's own choices.
    fn choices(&self, _open: &OpenStore, _proposal: &Proposal) -> Vec<Choice> {
        Vec::new()
    }

    /// Brings what other tools read in line with the ledger. Running it twice is harmless.
    fn settle(&self, _open: &OpenStore) -> Result<()> {
        Ok(())
    }
}

fn named(name: KindName) -> &'static dyn Kind {
    *KINDS.iter().find(|kind| kind.name() == name).expect("every kind is registered")
}

fn shelf_of(store: &Store) -> Result<Shelf> {
    let kind = named(store.kind);
    let shelf = kind.shelf(store, &kind.notebook(store));
    ensure_no_symlink(&store.root, &shelf.folder)?;
    Ok(shelf)
}

/// A change being planned.
pub struct Step<'a> {
    pub open: &'a OpenStore,
    pub before: &'a Snapshot,
    pub after: &'a mut Snapshot,
    pub edits: &'a [&'a IndexEdit],
}

/// What a pass came to.
pub struct Outcome<'a> {
    pub findings: &'a [Finding],
    /// The store with every proposal accepted.
    pub after: &'a Snapshot,
    /// The targets of the proposals that the limit held back.
    pub held_back: &'a [NotePath],
    /// New, changed and deleted notes, indexes apart.
    pub counts: Counts,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Counts {
    pub new: usize,
    pub changed: usize,
    pub deleted: usize,
}

/// What a kind adds to a dream's folder.
#[derive(Default)]
pub struct Record {
    pub manifest: Map<String, Value>,
    pub files: Vec<(String, String)>,
}
