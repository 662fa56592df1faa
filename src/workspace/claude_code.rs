//! Where Claude Code keeps memory: in its own folder, in the project, and for each subagent.
//!
//! A folder that is found twice is listed once, under the name that it was given first. So the order of the steps in
//! [`discover`] decides what a store is called.

use std::env;
use std::path::{Path, PathBuf};

use itertools::Itertools;
use walkdir::{DirEntry, WalkDir};

use super::other_agents::keeper_of;
use super::place::{Found, Place};
use super::settings::custom_memory_folder;
use super::slug::{Finder, slug};
use crate::analysis::reading::file_names::is_source;
use crate::kinds::memory::layout::INDEX;
use crate::note::is_markdown;
use crate::notebook::{folders_in, names_in};
use crate::store::{Home, KindName, Problem, Store, name_of, read_text};

/// An agent may keep a script or two beside its notes.
const MOST_SCRIPTS_IN_A_STORE: usize = 2;

/// Adds the memory stores that an agent working at `place` would use.
pub fn discover(place: &Place, found: &mut Found) {
    let custom = custom_memory_folder(place, &mut found.problems);
    if let Some((folder, scope)) = &custom {
        let add = |found: &mut Found| found.add(KindName::Memory, folder, "memory", place.project_home());
        if scope.was_always_read() { add(found) } else { found.add_unasked(add) }
    }
    let custom = custom.map(|(folder, _)| folder);
    if let Some(config) = &place.config {
        let projects = config.join("projects");
        let main_checkout = place.main_checkout();
        let default = projects.join(project_folder_name(&main_checkout)).join("memory");
        add_default_store(place, &default, custom.as_deref(), found);
        if !found.is_everywhere {
            add_old_worktree_stores(place, &main_checkout, &projects, found);
            found.add_unasked(|found| add_stores_under_older_slugs(place, &main_checkout, &projects, found));
        }
    }
    for holder in place.folders() {
        // The `.claude` in the user's home is Claude Code's own folder, and no project's.
        if Some(holder) != place.home.as_deref() {
            add_checked_in_store(place, holder, found);
            add_project_agent_stores(place, holder, found);
        }
    }
    add_start_if_a_store(place, found);
    add_user_agent_stores(place, found);
}

/// Claude Code's own folder.
pub fn claude_config_folder(home: Option<&Path>) -> Option<PathBuf> {
    match env::var_os("CLAUDE_CONFIG_DIR") {
        Some(folder) if !folder.is_empty() => Some(PathBuf::from(folder)),
        _ => Some(home?.join(".claude")),
    }
}

/// The folders in which Claude Code keeps the transcripts of the sessions that may have used `store`.
pub fn transcript_folders(store: &Store) -> Vec<PathBuf> {
    let config = claude_config_folder(env::home_dir().as_deref());
    let Some(projects) = config.and_then(|config| config.join("projects").canonicalize().ok()) else {
        return Vec::new();
    };
    let checkouts =
        store.project().into_iter().flat_map(|project| [project.clone(), Place::at(project).main_checkout()]);
    let of_project = checkouts.map(|checkout| projects.join(project_folder_name(&checkout)));
    let above_store = store.root.parent().filter(|above| above.parent() == Some(&projects)).map(Path::to_owned);
    of_project.chain(above_store).unique().collect()
}

/// The project's folder under Claude Code's `projects`. Its name can be overridden only along with the config folder.
fn project_folder_name(main_checkout: &Path) -> String {
    match env::var("CLAUDE_CODE_PROJECT_DIR_NAME") {
        Ok(name) if !name.is_empty() && env::var_os("CLAUDE_CONFIG_DIR").is_some() => name,
        _ => slug(main_checkout),
    }
}

/// Adds the store in its `default` place. If the settings name a `custom` one, only notes left behind make it count.
fn add_default_store(place: &Place, default: &Path, custom: Option<&Path>, found: &mut Found) {
    let Some(custom) = custom else {
        found.add(KindName::Memory, default, "memory", place.project_home());
        return;
    };
    if has_notes(default) && custom.canonicalize().ok() != default.canonicalize().ok() {
        let message = format!(
            "autoMemoryDirectory names {}, but this default place holds notes too; both are listed",
            custom.display()
        );
        found.problems.push(Problem::new(default.display(), message));
        found.add(KindName::Memory, default, "memory (default place)", place.project_home());
    }
}

/// Older versions of Claude Code kept a store for each worktree.
fn add_old_worktree_stores(place: &Place, main_checkout: &Path, projects: &Path, found: &mut Found) {
    let main_slug = slug(main_checkout);
    let mut slugs = Vec::new();
    for git_folder in folders_in(&main_checkout.join(".git/worktrees")) {
        if let Some(worktree) = worktree_of(&git_folder) {
            slugs.push(slug(&worktree));
        }
    }
    // Git forgets a worktree that has been removed, but those under `.claude/worktrees` are known by their slugs.
    let prefix = format!("{main_slug}--claude-worktrees-");
    slugs.extend(names_in(projects).into_iter().filter(|name| name.starts_with(&prefix)));
    slugs.push(slug(&place.project));

    for worktree_slug in slugs {
        let store = projects.join(&worktree_slug).join("memory");
        if worktree_slug != main_slug && has_notes(&store) {
            found.add(KindName::Memory, &store, "memory (old worktree)", place.project_home());
        }
    }
}

/// Older versions of Claude Code left marks such as `_` in a slug.
fn add_stores_under_older_slugs(place: &Place, main_checkout: &Path, projects: &Path, found: &mut Found) {
    let wanted = slug(main_checkout);
    let older = names_in(projects).into_iter().filter(|name| *name != wanted && slug(Path::new(name)) == wanted);
    // Those marks also tell this project from another with the same slug.
    let spelled = main_checkout.to_string_lossy().chars().collect_vec();
    let has_its_marks = |name: &String| name.chars().zip(&spelled).all(|(kept, own)| kept == '-' || kept == *own);
    for store in
        older.filter(has_its_marks).map(|name| projects.join(name).join("memory")).filter(|store| has_notes(store))
    {
        found.add(KindName::Memory, &store, "memory (older slug)", place.project_home());
    }
}

/// The worktree that a folder under `.git/worktrees` belongs to.
fn worktree_of(git_folder: &Path) -> Option<PathBuf> {
    let dot_git = read_text(&git_folder.join("gitdir")).ok()?;
    Some(Path::new(dot_git.trim()).parent()?.to_owned())
}

fn add_checked_in_store(place: &Place, holder: &Path, found: &mut Found) {
    let home = place.project_home();
    let is_short_name_taken = found.stores.iter().any(|store| store.name == "memory" && store.home == home);
    let name = if is_short_name_taken { ".claude/memory" } else { "memory" };
    found.add_within(place, KindName::Memory, holder, ".claude/memory", name);
}

/// Each subagent has a folder in `.claude/agent-memory` or `.claude/agent-memory-local`.
fn add_project_agent_stores(place: &Place, holder: &Path, found: &mut Found) {
    let claude = holder.join(".claude");
    for group in names_in(&claude).iter().filter(|name| name.starts_with("agent-memory")) {
        // A store that has been deleted is still named by its notebook.
        let folders = [claude.join(group), claude.join(group).join(".dreamwalk")];
        for agent in &folders
            .iter()
            .flat_map(|folder| names_in(folder))
            .filter(|name| !name.starts_with('.'))
            .unique()
            .collect_vec()
        {
            found.add_within(place, KindName::Memory, holder, &format!(".claude/{group}/{agent}"), agent);
        }
    }
}

fn add_start_if_a_store(place: &Place, found: &mut Found) {
    if place.start.join(INDEX).is_file() && !holds_code(&place.start) {
        let home = home_of(&place.start).unwrap_or_else(|| place.project_home());
        let kind = if keeper_of(&place.start).is_some() { KindName::Learned } else { KindName::Memory };
        found.add(kind, &place.start, &name_of(&place.start), home);
    }
}

/// A project may have a `MEMORY.md` too, and its other markdown files are no memories.
fn holds_code(folder: &Path) -> bool {
    let is_visible = |entry: &DirEntry| entry.depth() == 0 || !entry.file_name().to_string_lossy().starts_with('.');
    let entries = WalkDir::new(folder).into_iter().filter_entry(is_visible).flatten();
    entries.filter(|entry| is_source(&entry.file_name().to_string_lossy())).nth(MOST_SCRIPTS_IN_A_STORE).is_some()
}

/// Adds the stores that subagents keep across all of the user's projects.
fn add_user_agent_stores(place: &Place, found: &mut Found) {
    let Some(config) = &place.config else { return };
    for store in own_folders_in(&config.join("agent-memory")) {
        found.add(KindName::Memory, &store, &format!("{} (user)", name_of(&store)), Home::Nowhere);
    }
}

/// In Claude Code's own folder a symlink is the user's, and so is followed.
fn own_folders_in(folder: &Path) -> impl Iterator<Item = PathBuf> {
    let visible = names_in(folder).into_iter().filter(|name| !name.starts_with('.'));
    visible.map(|name| folder.join(name)).filter(|path| path.is_dir())
}

fn has_notes(folder: &Path) -> bool {
    names_in(folder).iter().any(|name| is_markdown(name))
}

/// Whether `root` is memory in Claude Code's own folder, which no repository can have brought.
pub fn keeps_for_the_user(place: &Place, root: &Path) -> bool {
    let folders_below_config = if is_in_projects_folder(root) {
        3 // projects/SLUG/memory
    } else if root.parent().is_some_and(|above| above.ends_with("agent-memory")) {
        2 // agent-memory/NAME
    } else {
        return false;
    };
    let config = place.config.as_ref().and_then(|config| config.canonicalize().ok());
    config.as_deref() == root.ancestors().nth(folders_below_config)
}

pub fn is_in_projects_folder(root: &Path) -> bool {
    root.ends_with("memory") && root.ancestors().nth(2).is_some_and(|folder| folder.ends_with("projects"))
}

/// The project of the store at `root`, if that is `projects/<slug>/memory` in Claude Code's own folder.
pub fn home_of(root: &Path) -> Option<Home> {
    find_home_of(root, &mut Finder::default())
}

fn find_home_of(root: &Path, finder: &mut Finder) -> Option<Home> {
    let project_folder = root.parent().filter(|_| is_in_projects_folder(root))?;
    let written = project_folder.file_name()?.to_str()?;
    // An older slug has marks where today's has dashes.
    let slug = &if written.is_ascii() {
        written.replace(|c: char| !c.is_ascii_alphanumeric(), "-")
    } else {
        slug(Path::new(written))
    };
    // The slug of an absolute path starts with a dash, unless the path starts with a drive letter.
    if !slug.starts_with('-') && !cfg!(windows) {
        return None;
    }
    let file_system_root = root.ancestors().last()?;
    match finder.folder_with_slug(slug, file_system_root) {
        Some(project) => Some(Home::Project(project)),
        None => Some(Home::Stranded),
    }
}

/// The projects that Claude Code has worked in and that still exist. Every store in its `projects` folder that holds
/// notes is added to `found`, even if its project is gone.
pub fn all_projects(place: &Place, found: &mut Found) -> Vec<PathBuf> {
    let Some(config) = &place.config else { return Vec::new() };
    let (mut projects, mut finder) = (Vec::new(), Finder::default());
    for folder in own_folders_in(&config.join("projects")) {
        let store = folder.join("memory");
        let home = find_home_of(&store, &mut finder).unwrap_or(Home::Stranded);
        if has_notes(&store) || !store.exists() {
            let name = if home == Home::Stranded { name_of(&folder) } else { "memory".to_owned() };
            found.add(KindName::Memory, &store, &name, home.clone());
        }
        if let Home::Project(project) = home {
            projects.push(project);
        }
    }
    projects
}
