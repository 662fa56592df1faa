//! Finding the project and its stores.
//!
//! Stores that the user names are taken as given, and nothing else is looked for. Otherwise each kind's usual places
//! are tried, from the starting folder up to the project's root.

use std::env;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::claude_code;
use super::place::{Found, Place};
use crate::kinds::KINDS;
use crate::store::{Home, KindName, Store, name_of};

/// How far below its project a store can lie. The deepest is `.claude/agent-memory/<agent>`.
const DEEPEST_STORE: usize = 3;

/// What the user asked for.
#[derive(Clone, Debug, Default)]
pub struct Search {
    /// The folder to start in, instead of the current one.
    pub start: Option<PathBuf>,
    /// The folders to open, instead of looking for stores.
    pub stores: Vec<PathBuf>,
    /// The kind of the given stores, or else the only kind to look for.
    pub kind: Option<KindName>,
    /// The project that every store is checked against, instead of its own.
    pub project: Option<PathBuf>,
    /// Looks in every project that Claude Code has worked in.
    pub everywhere: bool,
    /// Leaves out the user's own folders, for the demo.
    pub project_only: bool,
}

impl Search {
    pub fn run(&self) -> Result<Found> {
        let place = self.starting_place()?;
        let mut found = if self.stores.is_empty() { self.discover(&place) } else { self.given_stores(&place)? };
        found.start.clone_from(&place.start);
        found.is_everywhere = self.everywhere;
        if let Some(project) = &self.project {
            found.project = existing_folder(&place.start.join(project), "use the project")?;
            for store in &mut found.stores {
                store.home = Home::Project(found.project.clone());
            }
        }
        Ok(found)
    }

    /// The starting folder, which counts as the project until a better one is known.
    fn starting_place(&self) -> Result<Place> {
        let start = existing_folder(self.start.as_deref().unwrap_or(Path::new(".")), "start in")?;
        let mut place = Place::at(&start);
        if !self.project_only {
            place.home = env::home_dir().map(|home| home.canonicalize().unwrap_or(home));
            place.config = claude_code::claude_config_folder(place.home.as_deref());
        }
        Ok(place)
    }

    fn discover(&self, place: &Place) -> Found {
        let project = git_root(&place.start).or_else(|| nearest_folder_with_stores(place)).unwrap_or(&place.start);
        let mut found = Found { project: project.to_owned(), ..Found::default() };
        add_stores_at(&place.within(project), &mut found);
        if self.everywhere {
            add_stores_of_all_projects(place, &mut found);
        }
        if let Some(kind) = self.kind {
            found.stores.retain(|store| store.kind == kind);
        }
        found
    }

    fn given_stores(&self, place: &Place) -> Result<Found> {
        let mut found = Found::default();
        for written in &self.stores {
            let root = existing_folder(&place.start.join(written), "open the store")?;
            ensure!(
                root.parent().is_some(),
                "cannot open the store {}: its notebook needs a folder above it",
                root.display()
            );
            let kind = self.kind.unwrap_or_else(|| kind_of(&root));
            found.add(kind, &root, &name_of(&root), home_of(&root));
        }
        found.project = found.stores.iter().find_map(Store::project).unwrap_or(&place.start).clone();
        Ok(found)
    }
}

/// Adds the stores of every kind that belong to `place`.
fn add_stores_at(place: &Place, found: &mut Found) {
    claude_code::discover(place, found);
    for kind in KINDS {
        let profile = kind.profile();
        let Some(usual_folder) = profile.usual_folder else { continue };
        for holder in place.folders() {
            found.add_within(place, profile.name, holder, usual_folder, &profile.name.to_string());
        }
    }
}

fn stores_at(place: &Place) -> Vec<Store> {
    let mut found = Found::default();
    add_stores_at(place, &mut found);
    found.stores
}

/// Many of these stores have the same name, so every name gains its project's.
fn add_stores_of_all_projects(place: &Place, found: &mut Found) {
    for project in claude_code::all_projects(place, found) {
        let at_its_root = Place { start: project.clone(), ..place.within(&project) };
        add_stores_at(&at_its_root, found);
    }
    for store in &mut found.stores {
        if let Some(project_name) = store.project().and_then(|project| project.file_name()) {
            store.name = format!("{}/{}", project_name.to_string_lossy(), store.name);
        }
    }
}

fn git_root(start: &Path) -> Option<&Path> {
    start.ancestors().find(|folder| folder.join(".git").exists())
}

/// The project of a start outside git. The search does not climb into the user's home.
fn nearest_folder_with_stores(place: &Place) -> Option<&Path> {
    for folder in place.start.ancestors() {
        if Some(folder) == place.home.as_deref() && folder != place.start {
            break;
        }
        if stores_at(&place.within(folder)).iter().any(|store| store.project().is_some()) {
            return Some(folder);
        }
    }
    None
}

/// The kind of a store that the user gave without saying which it is.
fn kind_of(root: &Path) -> KindName {
    match KINDS.into_iter().find(|kind| kind.recognises(root)) {
        Some(kind) => kind.profile().name,
        None => KindName::Learned,
    }
}

/// The project of a store that the user gave.
fn home_of(root: &Path) -> Home {
    if let Some(home) = claude_code::home_of(root) {
        return home;
    }
    match git_root(root).or_else(|| project_by_layout(root)) {
        Some(project) => Home::Project(project.to_owned()),
        None => Home::Nowhere,
    }
}

/// Outside git, the nearest folder from which discovery would find the store at `root`.
fn project_by_layout(root: &Path) -> Option<&Path> {
    let mut folders_above = root.ancestors().skip(1).take(DEEPEST_STORE);
    folders_above.find(|folder| stores_at(&Place::at(folder)).iter().any(|store| store.root == root))
}

/// `path` with its symlinks resolved. An error reads "cannot `purpose` `path`".
fn existing_folder(path: &Path, purpose: &str) -> Result<PathBuf> {
    let failure = format!("cannot {purpose} {}", path.display());
    let resolved = path.canonicalize().with_context(|| failure.clone())?;
    ensure!(resolved.is_dir(), "{failure}: it is not a folder");
    Ok(resolved)
}
