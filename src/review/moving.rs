//! Asking to take a note into the project's instructions, or to another store.

use std::path::Path;

use anyhow::Result;
use itertools::Itertools;

use super::{Inbox, LoadedStore};
use crate::dream::{Action, Destination, Edit, Proposal, refuse};
use crate::kinds::instructions::layout::{AGENTS, CLAUDE, CLAUDE_RULES};
use crate::kinds::instructions::loading::Files;
use crate::note::{Note, NotePath};
use crate::plan::{self, Departure, History};
use crate::project::Project;
use crate::store::{KindName, Store};
use crate::workspace::{self, OpenStore};

/// A place that a note can go to.
#[derive(Clone)]
pub struct Place {
    pub store: Store,
    pub file: Option<NotePath>,
}

impl Place {
    /// The file, or else the store.
    pub fn name(&self) -> String {
        self.file.as_ref().map_or_else(|| self.store.title(), ToString::to_string)
    }
}

/// The stores that were found, and the project's instructions even if it has none yet.
fn stores(inbox: &Inbox, from: &LoadedStore) -> Vec<Store> {
    let project = from.open.store.project().unwrap_or(&inbox.project);
    let found = inbox.stores.iter().map(|loaded| loaded.open.store.clone());
    found.chain([workspace::instructions_of(project)]).unique_by(|store| store.root.clone()).collect()
}

/// What the user has typed: a store's name or folder, or a file in one.
pub fn place_called(inbox: &Inbox, from: &LoadedStore, written: &str) -> Result<Place> {
    let stores = stores(inbox, from);
    let path = workspace::full_path(&inbox.start, written).map(|path| path.canonicalize().unwrap_or(path));
    let is_it = |store: &&Store| path.as_ref() == Some(&store.root) || store.name == written;
    let place = match stores.iter().filter(is_it).filter(|store| store.root != from.open.store.root).collect_vec()[..] {
        [store] if store.kind == KindName::Instructions => in_instructions(store, CLAUDE)?,
        [store] => Place { store: store.clone(), file: None },
        [] => match path.as_deref().and_then(|file| file_in(&stores, file)) {
            Some(place) => place,
            None => refuse!(
                "{written} names neither another store nor an instruction file; `dreamwalk status` gives the stores' names"
            ),
        },
        _ => refuse!("several stores are called {written}; give the folder"),
    };
    if place.store.root == from.open.store.root {
        refuse!("{written} is in the note's own store; `dreamwalk note rename` moves it there");
    }
    Ok(place)
}

fn file_in(stores: &[Store], file: &Path) -> Option<Place> {
    let holding = stores.iter().filter_map(|store| Some((store, NotePath::under(&store.root, file)?)));
    let (store, path) = holding.min_by_key(|(_, path)| path.as_str().len())?;
    (path.is_markdown() || file.is_file()).then(|| Place { store: store.clone(), file: Some(path) })
}

/// A symlink stands for the file that it leads to.
fn in_instructions(store: &Store, name: &str) -> Result<Place> {
    let open = OpenStore::new(store, Default::default())?;
    let file = Files { root: &store.root, live: open.live()? }.get(name).map(|note| note.path.clone());
    Ok(Place { store: store.clone(), file: file.or_else(|| NotePath::new(name)) })
}

/// The likeliest places for `note`, for a menu.
pub fn places_for(inbox: &Inbox, from: &LoadedStore, note: &Note) -> Result<Vec<Place>> {
    let project = from.open.store.project().unwrap_or(&inbox.project);
    let mut places = Vec::new();
    for store in stores(inbox, from).into_iter().filter(|store| store.root != from.open.store.root) {
        if store.kind != KindName::Instructions {
            places.push(Place { store, file: None });
        } else if store.root == *project {
            let has = |name: &str| project.join(name).exists();
            // A new CLAUDE.md would stop Claude Code from reading the AGENTS.md that is there.
            let always = [CLAUDE, AGENTS].into_iter().filter(|name| has(name) || (*name == CLAUDE && !has(AGENTS)));
            let files = always.map(str::to_owned).chain([format!("{CLAUDE_RULES}/{}.md", note.path.topic())]);
            let own: Vec<_> = files.map(|name| in_instructions(&store, &name)).try_collect()?;
            places.splice(..0, own.into_iter().unique_by(|place| place.file.clone()));
        }
    }
    Ok(places)
}

/// The proposal that takes `note` to `place`, if that could be done now.
pub(super) fn proposal(open: &OpenStore, note: &Note, place: &Place) -> Result<Proposal> {
    if open.store.kind == KindName::Instructions {
        refuse!("an instruction file stays where its agent looks for it");
    }
    let to = OpenStore::new(&place.store, open.clock)?;
    let from = Departure { open, live: open.live()?, note };
    let planned = plan::arrival(&from, &to, to.live()?, &History::of(&to.ledger), place.file.as_ref());
    let plan = match planned {
        Ok(plan) => plan,
        Err(why) => refuse!("that cannot be done: {why}"),
    };
    // Its notebook is what makes a project's instructions found, if this is to be their first file.
    drop(to.notebook.lock()?);
    let rationale = format!("You asked to move {} to {}.", note.path, place.name());
    let mut proposal =
        Proposal::new(Action::Move, &[&note.path], &place.name(), rationale).editing([Edit::delete(note, None)]);
    proposal.destination = Some(Destination { store: place.store.root.clone(), file: place.file.clone() });
    let made_public =
        plan.changes.first().filter(|change| is_shared(&to, change.path()) && !is_shared(open, &note.path));
    let notice = |path| format!("This makes private text public: git tracks {path}, or will once it is added.");
    proposal.notices.extend(made_public.map(|change| notice(change.path())));
    Ok(proposal)
}

/// Whether the repository around the store has the file, or would take it in.
fn is_shared(open: &OpenStore, path: &NotePath) -> bool {
    let repository = Project::at(Some(&open.store.root));
    let is_ignored = || !repository.ignored(&[path.as_str()]).is_empty();
    let is_new_or_instructions = open.store.kind == KindName::Instructions || !path.on_disk(&open.store.root).exists();
    repository.tracks(path.as_str()) || (repository.has_git() && is_new_or_instructions && !is_ignored())
}
