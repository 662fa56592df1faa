//! Finding the instruction files of a project, without reading its other files or leaving it.

use std::collections::BTreeSet;
use std::path::Path;

use itertools::Itertools;
use walkdir::WalkDir;

use super::imports;
use super::layout::{self, AT_THE_ROOT, CLAUDE, CLAUDE_LOCAL, RULE_FOLDERS, USERS_COPILOT, USERS_RULE_FOLDERS};
use crate::note::{Note, NotePath};
use crate::project::Project;
use crate::store::{Extent, Reach, Store};
use crate::words::instructions::{IN_ANY_FOLDER, NOT_THIS_PROJECT};

/// How deep a folder of rules, or a project that has no git, is looked through.
const DEEPEST: usize = 4;
/// The files in these folders are git's, or ours.
const BARRED_IN_A_PROJECT: &[&str] = &[".git", ".dreamwalk"];
/// Here `projects` holds Claude Code's memory.
const BARRED_IN_AN_AGENTS_FOLDER: &[&str] = &[".git", ".dreamwalk", "projects"];

/// In path order. A symlink is listed as the file that it leads to, so twins are one file.
pub fn of(store: &Store) -> Vec<NotePath> {
    let root = &store.root;
    let candidates = match &store.extent {
        Extent::Files(files) => return files.clone(),
        Extent::User => in_fixed_places(store.reach(), &[USERS_COPILOT], &USERS_RULE_FOLDERS),
        extent => {
            let nested = in_any_folder(root, *extent != Extent::ProjectAtAGlance);
            // Git is told to ignore a local file, so it is looked for beside each shared one.
            let shared = nested.iter().filter(|path| path.file_name() == CLAUDE);
            let local = shared.filter_map(|path| path.resolve(CLAUDE_LOCAL)).collect_vec();
            [in_fixed_places(store.reach(), &AT_THE_ROOT, &RULE_FOLDERS), nested, local].concat()
        }
    };
    let file_for =
        |path: &NotePath| resolve(root, path).or_else(|| store.reach().linked_in(path).map(|_| path.clone()));
    let own = candidates.iter().filter(|path| is_own(store, path)).filter_map(file_for);
    let mut found: BTreeSet<_> = own.filter(|path| is_own(store, path) || may_be_imported(store, path)).collect();
    let mut importing = found.iter().cloned().collect_vec();
    for _ in 0..imports::MOST_HOPS {
        let notes = importing.iter().filter_map(|path| Some(Note::new(path.clone(), store.reach().read(path).ok()?)));
        let named = notes.flat_map(|note| imports::of(&note)).filter_map(|import| file_for(&import.target?));
        importing = named.filter(|path| may_be_imported(store, path) && found.insert(path.clone())).collect();
    }
    found.into_iter().collect()
}

/// Whether a project has any. Most that do have one at the root, which spares asking git.
pub fn are_in(root: &Path) -> bool {
    let is_there = |path: &NotePath| layout::is_in_a_project(path) && resolve(root, path).is_some();
    let is_nested = |path: &NotePath| !NOT_THIS_PROJECT.is_match(path.as_str()) && is_there(path);
    in_fixed_places(Reach::only(root), &AT_THE_ROOT, &RULE_FOLDERS).iter().any(is_there)
        || (root.join(".git").exists() && in_any_folder(root, false).iter().any(is_nested))
}

/// The file that `path` is or leads to. `None` if there is none, or it lies outside `root`.
pub fn resolve(root: &Path, path: &NotePath) -> Option<NotePath> {
    let file = path.on_disk(root).canonicalize().ok().filter(|file| file.is_file())?;
    NotePath::under(root, &file)
}

pub fn is_own(store: &Store, path: &NotePath) -> bool {
    match &store.extent {
        Extent::Files(files) => files.contains(path),
        Extent::User => layout::is_in_an_agents_folder(path),
        _ => layout::is_in_a_project(path) && is_free(store, path),
    }
}

pub fn may_be_imported(store: &Store, path: &NotePath) -> bool {
    path.is_markdown() && is_free(store, path) && !matches!(store.extent, Extent::Files(_))
}

/// Whether it lies in the store's root, and belongs to no other store or tool.
fn is_free(store: &Store, path: &NotePath) -> bool {
    let file = path.on_disk(&store.root);
    let barred = if store.extent == Extent::User { BARRED_IN_AN_AGENTS_FOLDER } else { BARRED_IN_A_PROJECT };
    !path.is_outside()
        && !path.as_str().split('/').any(|part| barred.iter().any(|name| part.eq_ignore_ascii_case(name)))
        && !store.neighbours.iter().any(|neighbour| file.starts_with(&neighbour.root))
}

/// These are read whether or not git ignores them. The named files need not exist.
fn in_fixed_places(Reach { root, users_home }: Reach, files: &[&str], folders: &[&str]) -> Vec<NotePath> {
    let named = IN_ANY_FOLDER.iter().chain(files).map(|name| NotePath::known(name));
    let is_inside = |folder: &Path| {
        folder.canonicalize().is_ok_and(|resolved| {
            resolved.starts_with(root) || users_home.is_some_and(|home| resolved.starts_with(home))
        })
    };
    let folders = folders.iter().map(|folder| root.join(folder)).filter(|folder| is_inside(folder));
    let rules = folders.flat_map(|folder| WalkDir::new(folder).max_depth(DEEPEST)).flatten();
    named.chain(rules.filter_map(|entry| NotePath::under(root, entry.path()))).collect()
}

fn in_any_folder(root: &Path, with_untracked: bool) -> Vec<NotePath> {
    let in_folders = RULE_FOLDERS.map(|folder| format!("**/{folder}/**"));
    let globs = IN_ANY_FOLDER.iter().map(|name| format!("**/{name}")).chain(in_folders).collect_vec();
    if let Some(files) = Project::at(Some(&root.to_owned())).files_matching(&globs, with_untracked) {
        return files.iter().filter_map(|file| NotePath::new(file)).collect();
    }
    let is_hidden_or_foreign = |name: &str| name.starts_with('.') || NOT_THIS_PROJECT.is_match(&format!("{name}/"));
    let walk = WalkDir::new(root).min_depth(1).max_depth(if with_untracked { DEEPEST } else { 1 }).into_iter();
    let entries = walk.filter_entry(|entry| !is_hidden_or_foreign(&entry.file_name().to_string_lossy()));
    entries.flatten().filter_map(|entry| NotePath::under(root, entry.path())).filter(layout::is_in_a_project).collect()
}
