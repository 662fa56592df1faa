//! Finding the project and its stores.
//!
//! Stores that the user names are taken as given, and nothing else is looked for. Otherwise each kind's usual places
//! are tried, from the starting folder up to the project's root.

use std::env;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use itertools::Itertools;

use super::other_agents::{self, LESSON_FOLDERS};
use super::place::{Found, Place, deleted_store};
use super::team::{self, Team};
use super::{claude_code, relations};
use crate::kinds::instructions::layout::Agent;
use crate::kinds::{KINDS, Kind, instructions};
use crate::note::NotePath;
use crate::store::{Extent, Home, KindName, Problem, Store, name_of};

/// What the store of a project's instruction files is called.
const INSTRUCTIONS: &str = "instructions";

/// How far below its project a store can lie. The deepest is `.claude/agent-memory/<agent>`.
const DEEPEST_STORE: usize = 3;

/// What the user asked for.
#[derive(Clone, Debug, Default)]
pub struct Search {
    /// The folder to start in, instead of the current one.
    pub start: Option<PathBuf>,
    /// The folders and files to open, instead of looking for stores.
    pub stores: Vec<PathBuf>,
    /// The kind of the given stores, or else the only kind to look for.
    pub kind: Option<KindName>,
    /// The project that every store is checked against, instead of its own.
    pub project: Option<PathBuf>,
    /// Looks in every project that Claude Code has worked in.
    pub everywhere: bool,
    /// Leaves out the user's own folders, for the demo.
    pub project_only: bool,
    /// For a hook, which must be quick in the largest repository.
    pub at_a_glance: bool,
}

impl Search {
    pub fn run(&self) -> Result<Found> {
        let place = self.starting_place()?;
        let mut found = if self.stores.is_empty() { self.discover(&place) } else { self.given_stores(&place)? };
        found.start.clone_from(&place.start);
        found.is_everywhere = self.everywhere;
        found.agent_folders = other_agents::folders(&place);
        if let Some(project) = &self.project {
            found.project = existing_folder(&place.start.join(project), "use the project")?;
            for store in &mut found.stores {
                store.home = Home::Project(found.project.clone());
            }
        }
        relations::fill_in(&mut found);
        for store in found.stores.iter_mut().filter(|store| claude_code::keeps_for_the_user(&place, &store.root)) {
            store.users_home.clone_from(&place.home);
        }
        if let Some(kind) = self.kind {
            found.stores.retain(|store| store.kind == kind);
            found.stores.iter_mut().for_each(|store| store.is_decided_in_bulk = true);
        }
        for store in found.stores.iter_mut().filter(|store| self.at_a_glance && store.extent == Extent::Project) {
            store.extent = Extent::ProjectAtAGlance;
        }
        Ok(found)
    }

    /// The starting folder, which counts as the project until a better one is known.
    fn starting_place(&self) -> Result<Place> {
        let start = existing_folder(self.start.as_deref().unwrap_or(Path::new(".")), "start in")?;
        let mut place = Place::at(&start);
        if !self.project_only {
            place.home = users_home();
            place.config = claude_code::claude_config_folder(place.home.as_deref());
        }
        Ok(place)
    }

    fn discover(&self, place: &Place) -> Found {
        // A package's own instructions do not make it the project, if a folder above it has a store.
        let project = git_root(&place.start)
            .or_else(|| nearest_folder_with(place, |store| store.is_decided_in_bulk))
            .or_else(|| nearest_folder_with(place, |_| true))
            .unwrap_or(&place.start);
        let mut found = Found { project: project.to_owned(), ..Found::default() };
        add_stores_at(&place.within(project), &mut found);
        if self.everywhere {
            add_stores_of_all_projects(place, &mut found);
        }
        found
    }

    fn given_stores(&self, place: &Place) -> Result<Found> {
        let mut found = Found::default();
        for written in &self.stores {
            let given = place.start.join(written);
            let likely_kind = self.kind.unwrap_or_else(|| kind_of_deleted(&given));
            if let Some(root) = deleted_store(likely_kind, &given) {
                found.add(likely_kind, &root, &name_of(&root), home_of(&root));
                continue;
            }
            let resolved =
                given.canonicalize().with_context(|| format!("cannot open the store {}", given.display()))?;
            if resolved.is_file() {
                ensure!(
                    self.kind.is_none_or(|kind| kind == KindName::Instructions),
                    "cannot open the store {}: it is not a folder",
                    given.display()
                );
                add_file(&resolved, &mut found)?;
                continue;
            }
            let root = existing_folder(&given, "open the store")?;
            ensure!(
                root.parent().is_some(),
                "cannot open the store {}: its notebook needs a folder above it",
                root.display()
            );
            match self.kind.unwrap_or_else(|| kind_of(&root)) {
                KindName::Instructions => found.add_instructions(&root, INSTRUCTIONS, home_of(&root), Extent::Project),
                kind => found.add(kind, &root, &name_of(&root), home_of(&root)),
            }
        }
        found.project = found.stores.iter().find_map(Store::project).unwrap_or(&place.start).clone();
        Ok(found)
    }
}

/// The store that a project's instruction files are, or would be if it had any.
pub fn instructions_of(project: &Path) -> Store {
    let home = Home::Project(project.to_owned());
    Store { extent: Extent::Project, ..Store::new(KindName::Instructions, project.to_owned(), INSTRUCTIONS, home) }
}

/// The store of the instructions in an agent's own `folder`, if that exists.
pub fn users_instructions(agent: Agent, folder: &Path) -> Option<Store> {
    let name = format!("your instructions for {agent}");
    let store = Store::new(KindName::Instructions, folder.canonicalize().ok()?, &name, Home::Nowhere);
    Some(Store { extent: Extent::User, users_home: users_home(), ..store })
}

fn users_home() -> Option<PathBuf> {
    env::home_dir().map(|home| home.canonicalize().unwrap_or(home))
}

/// The files of one project that the user has named are one store of instructions.
fn add_file(file: &Path, found: &mut Found) -> Result<()> {
    let root = git_root(file).or(file.parent()).unwrap_or(file);
    let path = NotePath::under(root, file)
        .with_context(|| format!("cannot open {}: its name is not UTF-8", file.display()))?;
    match found.stores.iter_mut().find(|store| store.root == root) {
        Some(Store { extent: Extent::Files(files), name, .. }) => {
            *files = files.iter().cloned().chain([path]).sorted().dedup().collect();
            *name = INSTRUCTIONS.to_owned();
        }
        Some(_) => {}
        None => found.add_instructions(root, &name_of(file), Home::Project(root.to_owned()), Extent::Files(vec![path])),
    }
    Ok(())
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
    // The folders in the user's home are the agents' own, and no project's.
    let is_project = place.home.as_ref() != Some(&place.project);
    found.add_unasked(|found| {
        for (holder, (folder, name)) in
            place.folders().filter(|_| is_project).flat_map(|holder| LESSON_FOLDERS.map(|one| (holder, one)))
        {
            found.add_within(place, KindName::Learned, holder, folder, name);
        }
    });
    // A file that cannot be used is reported later, once for its project.
    let mut names_instructions = false;
    for (path, kind) in Team::of(&place.project).unwrap_or_default().stores {
        match path {
            Some(path) if !path.on_disk(&place.project).is_file() => add_named_folder(place, &path, kind, found),
            // A file, or the project's root.
            _ => names_instructions = true,
        }
    }
    let has_notebook = place.project.join(instructions::NOTEBOOK).is_dir();
    if is_project && (has_notebook || instructions::are_in(&place.project)) {
        let add = |found: &mut Found| {
            found.add_instructions(&place.project, INSTRUCTIONS, place.project_home(), Extent::Project)
        };
        if names_instructions { add(found) } else { found.add_unasked(add) }
    }
}

/// A folder that `.dreamwalk.toml` names.
fn add_named_folder(place: &Place, path: &NotePath, kind: Option<KindName>, found: &mut Found) {
    let folder = path.on_disk(&place.project);
    let Ok(root) = folder.canonicalize() else {
        found
            .problems
            .push(Problem::new(folder.display(), format!("{} names it as a store, and it is not there", team::FILE)));
        return;
    };
    let kind = kind.filter(|kind| *kind != KindName::Instructions).unwrap_or_else(|| kind_of(&root));
    found.add_within(place, kind, &place.project, path.as_str(), path.file_name());
    found.stores.iter_mut().filter(|store| store.root == root).for_each(|store| store.is_decided_in_bulk = true);
}

fn stores_at(place: &Place) -> Vec<Store> {
    let mut found = Found::default();
    add_stores_at(place, &mut found);
    found.stores
}

/// Many of these stores have the same name, so every name gains its project's.
fn add_stores_of_all_projects(place: &Place, found: &mut Found) {
    // This finds every store in Claude Code's folder, so that is not searched again for each project.
    let projects = claude_code::all_projects(place, found);
    found.is_everywhere = true;
    for project in projects {
        let at_its_root = Place { start: project.clone(), ..place.within(&project) };
        add_stores_at(&at_its_root, found);
    }
    // Asking for every project names every store in Claude Code's folder.
    for store in found.stores.iter_mut().filter(|store| claude_code::is_in_projects_folder(&store.root)) {
        store.is_decided_in_bulk = true;
    }
    found.add_unasked(|found| {
        for (agent, folder) in other_agents::folders(place) {
            let Some(store) = users_instructions(agent, &folder) else { continue };
            let has_files = instructions::Instructions.files(&store).is_some_and(|files| !files.is_empty());
            if has_files && found.stores.iter().all(|known| known.root != store.root) {
                found.stores.push(store);
            }
        }
    });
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
fn nearest_folder_with(place: &Place, counts: impl Fn(&Store) -> bool) -> Option<&Path> {
    for folder in place.start.ancestors() {
        if Some(folder) == place.home.as_deref() && folder != place.start {
            break;
        }
        if stores_at(&place.within(folder)).iter().any(|store| store.project().is_some() && counts(store)) {
            return Some(folder);
        }
    }
    None
}

/// The kind of a store that the user gave without saying which it is.
fn kind_of(root: &Path) -> KindName {
    if other_agents::keeper_of(root).is_some() {
        return KindName::Learned;
    }
    match KINDS.into_iter().find(|kind| kind.recognises(root)) {
        Some(kind) => kind.profile().name,
        None => KindName::Learned,
    }
}

/// With no files to go by, only its name tells.
fn kind_of_deleted(root: &Path) -> KindName {
    let is_usual_for = |kind: &&dyn Kind| kind.profile().usual_folder.is_some_and(|folder| root.ends_with(folder));
    let usual = KINDS.into_iter().find(is_usual_for).map(|kind| kind.profile().name);
    usual.unwrap_or(if root.ends_with("memory") { KindName::Memory } else { KindName::Learned })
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
