//! An `ideas/` folder, triaged on the same files as `ctx dream`.

mod actions;
mod classify;
mod ground;
mod lock;
mod runs;
mod state;
mod triage;

use std::path::{Path, PathBuf};

use anyhow::Result;
use itertools::Itertools;

use super::{Focus, Found, Harvest, Kind, OpenStore, Options, Outcome, Pass, Place, Record, Step};
use crate::dream::{Action, Choice, Dream, Proposal};
use crate::note::text::BOM;
use crate::note::{Note, NotePath, header};
use crate::notebook::Notebook;
use crate::notebook::dreams::Shelf;
use crate::store::{KindName, Problem, Role, Snapshot, Store, read_text};

const DONE: &str = "done";
const SPECS: &str = "../specs";
const CANONICAL: [&str; 5] = ["DECISIONS", "LEARNINGS", "CONVENTIONS", "CONSTITUTION", "TASKS"];
const DEFAULT_MAX: usize = 50;
const LARGEST_IDEA: usize = 512 << 10;

pub struct Ideas;

fn is_done(path: &NotePath) -> bool {
    path.folder().split('/').any(|folder| folder == DONE)
}

impl Kind for Ideas {
    fn name(&self) -> KindName {
        KindName::Ideas
    }

    fn discover(&self, place: &Place, found: &mut Found) {
        place.folders().for_each(|folder| found.add_within(place, KindName::Ideas, folder, "ideas", "ideas"));
    }

    fn recognises(&self, root: &Path) -> bool {
        root.ends_with("ideas")
    }

    fn read(&self, store: &Store, earlier: &Snapshot) -> Result<Snapshot> {
        let specs = NotePath::known(SPECS).on_disk(&store.root);
        let files = walkdir::WalkDir::new(&specs).follow_root_links(false).max_depth(4).into_iter().flatten();
        let specs =
            files.filter_map(|file| NotePath::new(&format!("{SPECS}/{}", NotePath::under(&specs, file.path())?)));
        Snapshot::read(&store.root, |_| true, &specs.filter(NotePath::is_markdown).collect_vec(), earlier)
    }

    fn may_write(&self, _: &Store, path: &NotePath, action: Action) -> bool {
        let is_spec = action == Action::Promote
            && path.folder() == SPECS
            && path.is_markdown()
            && !path.file_name().starts_with('.');
        (path.is_plain_note() || is_spec) && !CANONICAL.contains(&path.stem())
    }

    fn role(&self, note: &Note) -> Role {
        let is_about_folder =
            note.path.as_str().eq_ignore_ascii_case("README.md") || CANONICAL.contains(&note.path.stem());
        if note.path.is_outside() || is_done(&note.path) || is_about_folder || note.text.len() > LARGEST_IDEA {
            Role::Aside
        } else {
            Role::Note
        }
    }

    fn audit<'a>(&self, pass: &'a Pass, harvest: &mut Harvest<'a>) {
        triage::audit(pass, harvest);
    }

    fn objection(&self, step: &Step, action: Action) -> Option<String> {
        actions::leak(step).filter(|_| action != Action::Promote)
    }

    fn states_facts(&self) -> bool {
        false
    }

    fn may_merge(&self, a: &Note, b: &Note) -> bool {
        !triage::is_part(&a.path) && !triage::is_part(&b.path)
    }

    fn notebook(&self, store: &Store) -> Notebook {
        Notebook::beside(&store.root, "dreams")
    }

    fn shelf(&self, _: &Store, notebook: &Notebook) -> Shelf {
        Shelf { folder: notebook.folder.clone(), mirror: "proposed/", shared: true }
    }

    fn around_pass(&self, open: &OpenStore, pass: &mut dyn FnMut() -> Result<()>) -> Result<()> {
        lock::around(open, pass)
    }

    fn focus(&self, open: &OpenStore, live: &Snapshot, options: &Options) -> Result<Focus> {
        let (state, store) = (state::State::read(open)?, open.store.folder_name());
        let ideas =
            live.notes().filter(|idea| open.role(idea) == Role::Note && options.has_in_scope(&store, &idea.path));
        let delta = ideas.filter(|idea| state.hash(&idea.path) != Some(idea.hash())).map(|idea| idea.path.clone());
        Ok(Focus::on(delta.collect(), options.max.or_else(|| configured_max(&open.store)).unwrap_or(DEFAULT_MAX)))
    }

    fn id_for(&self, open: &OpenStore, proposal: &Proposal) -> Option<String> {
        runs::unused_id(open, proposal)
    }

    fn record(&self, pass: &Pass, _: &Outcome, dream: &mut Dream) -> Result<Record> {
        runs::record(pass, dream)
    }

    fn after_pass(&self, pass: &Pass, outcome: &Outcome) -> Result<()> {
        state::mark_processed(pass, outcome.held_back)
    }

    fn foreign(&self, open: &OpenStore, others: &[PathBuf], problems: &mut Vec<Problem>) -> Vec<Dream> {
        runs::read_all(open, others, problems)
    }

    fn is_reopened(&self, open: &OpenStore, proposal: &Proposal) -> bool {
        runs::is_left_undone(open, proposal)
    }

    fn choices(&self, open: &OpenStore, proposal: &Proposal) -> Vec<Choice> {
        actions::choices(open, proposal)
    }

    fn settle(&self, open: &OpenStore) -> Result<()> {
        state::settle(open)
    }
}

/// The one setting that we take from `.ctxrc`.
fn configured_max(store: &Store) -> Option<usize> {
    let text = read_text(&store.root.with_file_name(".ctxrc")).ok()?;
    let max = header::strict(text.trim_start_matches(BOM)).ok()?["dream"]["max"].as_u64()?;
    usize::try_from(max).ok().filter(|max| *max > 0)
}
