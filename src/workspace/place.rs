//! Where to look for stores, and what has been found there.
//!
//! A store's root is recorded with its symlinks resolved, so no store is found twice. A symlink in a project cannot
//! lead to a store outside that project's checkouts.

use std::path::{Path, PathBuf};

use crate::kinds;
use crate::kinds::instructions::layout::Agent;
use crate::note::NotePath;
use crate::notebook::baseline::Baseline;
use crate::notebook::{disk, folders_in};
use crate::store::{Extent, Home, KindName, Problem, Store, read_text};

/// Where to look.
#[derive(Clone, Debug)]
pub struct Place {
    /// The folder that the search starts in: the project's root, or a folder below it.
    pub start: PathBuf,
    pub project: PathBuf,
    /// The user's home folder.
    pub home: Option<PathBuf>,
    /// Claude Code's own folder.
    pub config: Option<PathBuf>,
}

impl Place {
    /// The root of `project`, without the user's own folders.
    pub fn at(project: &Path) -> Self {
        Self { start: project.to_owned(), project: project.to_owned(), home: None, config: None }
    }

    /// The same start, taken as a part of `project`.
    pub fn within(&self, project: &Path) -> Self {
        Self { project: project.to_owned(), ..self.clone() }
    }

    /// The home of a store that belongs to this project.
    pub fn project_home(&self) -> Home {
        Home::Project(self.project.clone())
    }

    /// From the start up to the project's root, since a package of a larger repository may keep its own stores.
    pub fn folders(&self) -> impl Iterator<Item = &Path> {
        self.start.ancestors().filter(|folder| folder.starts_with(&self.project))
    }

    /// The folder that a store found under `holder` must stay inside. Only a repository shows that the folders above
    /// `holder` belong to the same project, and one that tracks the user's whole home does not.
    fn boundary<'a>(&'a self, holder: &'a Path) -> &'a Path {
        let is_repository = self.project.join(".git").exists();
        let is_users_home = self.home.as_ref() == Some(&self.project);
        if is_repository && !is_users_home { &self.project } else { holder }
    }

    /// The checkout that linked worktrees share: the main one, or the bare repository.
    pub fn main_checkout(&self) -> PathBuf {
        let Some(common) = self.common_git_folder() else { return self.project.clone() };
        match common.parent() {
            Some(checkout) if common.ends_with(".git") => checkout.to_owned(),
            _ => common,
        }
    }

    /// The repository's other checkouts, with which the project may share a store. Each points back at the repository.
    fn other_checkouts(&self) -> Vec<PathBuf> {
        let main = self.main_checkout();
        let listed = folders_in(&main.join(".git/worktrees")).into_iter();
        let listed = listed.filter_map(|git_folder| Some(Self::at(path_written_in(&git_folder, "gitdir")?.parent()?)));
        let mut checkouts: Vec<_> =
            listed.filter(|worktree| worktree.main_checkout() == main).map(|worktree| worktree.project).collect();
        // A repository that came as an archive can name any folder as its main checkout, but cannot be listed there.
        if main != self.project && !checkouts.contains(&self.project) {
            return Vec::new();
        }
        checkouts.push(main);
        checkouts.retain(|other| *other != self.project && Some(other) != self.home.as_ref());
        checkouts
    }

    /// The git folder of the whole repository, if the project is a linked worktree of it.
    fn common_git_folder(&self) -> Option<PathBuf> {
        let dot_git = self.project.join(".git");
        let link = read_text(&dot_git).ok()?;
        let written = link.trim().strip_prefix("gitdir:")?.trim();
        let own_git_folder = self.project.join(written).canonicalize().ok()?;
        // A real worktree is pointed back at, so a stray `.git` file cannot claim another project's memory.
        if path_written_in(&own_git_folder, "gitdir")? != dot_git {
            return None;
        }
        path_written_in(&own_git_folder, "commondir")
    }
}

/// The path that one of git's files holds, resolved from the folder of that file.
fn path_written_in(folder: &Path, file_name: &str) -> Option<PathBuf> {
    let written = read_text(&folder.join(file_name)).ok()?;
    folder.join(written.trim()).canonicalize().ok()
}

/// The result of a search.
#[derive(Clone, Debug, Default)]
pub struct Found {
    /// The folder that the search started in.
    pub start: PathBuf,
    /// Whether it covered every project.
    pub is_everywhere: bool,
    pub project: PathBuf,
    /// The agents' own folders, such as `~/.claude`, in which the user keeps instructions for every project.
    pub agent_folders: Vec<(Agent, PathBuf)>,
    pub stores: Vec<Store>,
    /// The settings and folders that were passed over, and why.
    pub problems: Vec<Problem>,
}

impl Found {
    /// Adds the store at `folder`, unless there is no such folder or it has been found already.
    pub fn add(&mut self, kind: KindName, folder: &Path, name: &str, home: Home) {
        let Some(root) = self.new_root(kind, folder) else { return };
        self.stores.push(Store::new(kind, root, name, home));
    }

    /// Adds the store at `relative` under `holder`. One that a symlink takes out of the project is reported.
    pub fn add_within(&mut self, place: &Place, kind: KindName, holder: &Path, relative: &str, name: &str) {
        let folder = holder.join(relative);
        let Some(root) = self.new_root(kind, &folder) else { return };
        let boundary = place.boundary(holder);
        let is_within = |folder: &Path| root.starts_with(folder) && root != folder;
        if is_within(boundary) || place.other_checkouts().iter().any(|checkout| is_within(checkout)) {
            self.stores.push(Store::new(kind, root, name, place.project_home()));
        } else {
            let message = format!(
                "not opened: it leads out of the project, to {}; open it with --store if you trust it",
                root.display()
            );
            self.problems.push(Problem::new(folder.display(), message));
        }
    }

    /// Runs `find`, and has `accept --all` and `reject --all` pass by the stores that it adds.
    pub fn add_unasked(&mut self, find: impl FnOnce(&mut Self)) {
        let known = self.stores.len();
        find(self);
        self.stores[known..].iter_mut().for_each(|store| store.is_decided_in_bulk = false);
    }

    /// Adds the instruction files under `root`, unless a store that reads all of that folder has been found.
    pub fn add_instructions(&mut self, root: &Path, name: &str, home: Home, extent: Extent) {
        let Some(root) = self.new_root(KindName::Instructions, root) else { return };
        self.stores.push(Store { extent, ..Store::new(KindName::Instructions, root, name, home) });
    }

    /// `folder` with its symlinks resolved, if it is or was a store's, and is not yet among the stores.
    fn new_root(&self, kind: KindName, folder: &Path) -> Option<PathBuf> {
        let root = folder.canonicalize().ok().filter(|root| root.is_dir()).or_else(|| deleted_store(kind, folder))?;
        self.stores.iter().all(|store| store.root.as_os_str() != root.as_os_str()).then_some(root)
    }
}

/// The root of a store that was at `folder`, if its notebook still holds notes to restore.
pub fn deleted_store(kind: KindName, folder: &Path) -> Option<PathBuf> {
    let root = folder.parent()?.canonicalize().ok()?.join(folder.file_name()?);
    let notebook = kinds::named(kind).notebook(&Store::new(kind, root.clone(), "", Home::Nowhere));
    let has_notes = || Baseline::read(&notebook).is_ok_and(|baseline| !baseline.notes.is_empty());
    (!disk::is_there(&root) && has_notes()).then_some(root)
}

/// The file that `written` means from `start`, whether or not it exists. The folders of an absolute path are resolved as
/// a store's root is, so that the two can be compared.
pub fn full_path(start: &Path, written: &str) -> Option<PathBuf> {
    let file = Path::new(written);
    if !file.is_absolute() {
        return Some(NotePath::new(written)?.on_disk(start));
    }
    let resolved = file.parent()?.canonicalize().ok().zip(file.file_name()).map(|(folder, name)| folder.join(name));
    Some(resolved.unwrap_or_else(|| file.to_owned()))
}
