//! Finding the project and its stores.

use std::env;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::{KINDS, memory};
use crate::store::{Home, KindName, Problem, Store, read_text};

/// What the user asked for.
#[derive(Clone, Debug, Default)]
pub struct Search {
    pub start: Option<PathBuf>,
    pub stores: Vec<PathBuf>,
    pub kind: Option<KindName>,
    pub project: Option<PathBuf>,
    pub everywhere: bool,
    /// Leaves out the user's own folders, for the demo.
    pub project_only: bool,
}

/// Where to look.
#[derive(Clone, Debug)]
pub struct Place {
    pub start: PathBuf,
    pub project: PathBuf,
    pub home: Option<PathBuf>,
    /// Claude Code's own folder.
    pub config: Option<PathBuf>,
}

#[derive(Clone, Debug, Default)]
pub struct Found {
    pub project: PathBuf,
    pub stores: Vec<Store>,
    pub problems: Vec<Problem>,
}

impl Search {
    pub fn run(&self) -> Result<Found> {
        let start = folder(self.start.as_deref().unwrap_or(Path::new(".")), "start in")?;
        let home = env::home_dir().filter(|_| !self.project_only).map(|home| home.canonicalize().unwrap_or(home));
        let config =
            env::var_os("CLAUDE_CONFIG_DIR").filter(|dir| !dir.is_empty() && !self.project_only).map(PathBuf::from);
        let config = config.or_else(|| Some(home.as_ref()?.join(".claude")));
        let place = Place { project: start.clone(), start, home, config };
        let mut found = if self.stores.is_empty() { self.discover(&place) } else { self.given(&place)? };
        if let Some(project) = &self.project {
            found.project = folder(&place.start.join(project), "use the project")?;
            found.stores.iter_mut().for_each(|store| store.home = Home::Project(found.project.clone()));
        }
        Ok(found)
    }

    fn discover(&self, place: &Place) -> Found {
        let has_stores = |project: &&Path| {
            place.within(project).stores(Found::default()).stores.iter().any(|store| store.project().is_some())
        };
        let mut above =
            place.start.ancestors().take_while(|above| *above == place.start || Some(*above) != place.home.as_deref());
        let project = git_root(&place.start).or_else(|| above.find(has_stores)).unwrap_or(&place.start);
        let mut found = place.within(project).stores(Found { project: project.to_owned(), ..Found::default() });
        if self.everywhere {
            for project in memory::all_projects(place, &mut found) {
                found = Place { start: project.clone(), ..place.within(&project) }.stores(found);
            }
            for store in &mut found.stores {
                let project = store.project().and_then(|project| project.file_name());
                store.name = project
                    .map_or(store.name.clone(), |project| format!("{}/{}", project.to_string_lossy(), store.name));
            }
        }
        found.stores.retain(|store| self.kind.is_none_or(|kind| kind == store.kind));
        found
    }

    fn given(&self, place: &Place) -> Result<Found> {
        let mut found = Found::default();
        for written in &self.stores {
            let root = folder(&place.start.join(written), "open the store")?;
            ensure!(
                root.parent().is_some(),
                "cannot open the store {}: its notebook needs a folder above it",
                root.display()
            );
            let kind = self.kind.or_else(|| KINDS.iter().find(|kind| kind.recognises(&root)).map(|kind| kind.name()));
            let kind = kind.unwrap_or(KindName::Learned);
            let home = memory::home_of(&root).or_else(|| {
                git_root(&root).or_else(|| project_by_layout(&root)).map(|root| Home::Project(root.to_owned()))
            });
            found.add(
                kind,
                &root,
                &root.file_name().unwrap_or_default().to_string_lossy(),
                home.unwrap_or(Home::Nowhere),
            );
        }
        found.project = found.stores.iter().find_map(Store::project).unwrap_or(&place.start).clone();
        Ok(found)
    }
}

impl Place {
    fn within(&self, project: &Path) -> Self {
        Self { project: project.to_owned(), ..self.clone() }
    }

    fn stores(&self, mut found: Found) -> Found {
        KINDS.iter().for_each(|kind| kind.discover(self, &mut found));
        found
    }

    /// From the start up to the project's root, since a package of a larger repository may keep its own stores.
    pub fn folders(&self) -> impl Iterator<Item = &Path> {
        self.start.ancestors().filter(|folder| folder.starts_with(&self.project))
    }

    /// The folder that a store found under `holder` must stay inside. Only a repository shows that the folders above
    /// `holder` belong to the same project, and one that tracks the user's whole home does not.
    fn boundary<'a>(&'a self, holder: &'a Path) -> &'a Path {
        let is_repository = self.project.join(".git").exists() && self.home.as_ref() != Some(&self.project);
        if is_repository { &self.project } else { holder }
    }

    /// The checkout that linked worktrees share: the main one, or the bare repository.
    pub fn main_checkout(&self) -> PathBuf {
        let common = || {
            let link = read_text(&self.project.join(".git")).ok()?;
            let private = self.project.join(link.trim().strip_prefix("gitdir:")?.trim()).canonicalize().ok()?;
            // A real worktree is pointed back at, so a stray `.git` file cannot claim another project's memory.
            let back = private.join(read_text(&private.join("gitdir")).ok()?.trim()).canonicalize().ok()?;
            private
                .join(read_text(&private.join("commondir")).ok()?.trim())
                .canonicalize()
                .ok()
                .filter(|_| back == self.project.join(".git"))
        };
        match common() {
            Some(common) if common.ends_with(".git") => common.parent().unwrap_or(&common).to_owned(),
            common => common.unwrap_or_else(|| self.project.clone()),
        }
    }
}

impl Found {
    pub fn add(&mut self, kind: KindName, folder: &Path, name: &str, home: Home) {
        let Some(root) = folder.canonicalize().ok().filter(|root| root.is_dir()) else { return };
        if self.stores.iter().all(|store| store.root != root) {
            self.stores.push(Store { kind, root, name: name.to_owned(), home });
        }
    }

    /// Adds the store at `relative` under `holder`. A project cannot send us outside itself with a symlink.
    pub fn add_within(&mut self, place: &Place, kind: KindName, holder: &Path, relative: &str, name: &str) {
        let folder = holder.join(relative);
        let boundary = place.boundary(holder);
        match folder.canonicalize() {
            Ok(root) if root.starts_with(boundary) && root != boundary => {
                self.add(kind, &root, name, Home::Project(place.project.clone()))
            }
            Ok(root) if root.is_dir() && self.stores.iter().all(|store| store.root != root) => {
                let message = format!(
                    "not opened: it leads out of the project, to {}; open it with --store if you trust it",
                    root.display()
                );
                self.problems.push(Problem::new(folder.display(), message));
            }
            _ => {}
        }
    }
}

fn folder(path: &Path, purpose: &str) -> Result<PathBuf> {
    let cannot = || format!("cannot {purpose} {}", path.display());
    let resolved = path.canonicalize().with_context(cannot)?;
    ensure!(resolved.is_dir(), "{}: it is not a folder", cannot());
    Ok(resolved)
}

fn git_root(start: &Path) -> Option<&Path> {
    start.ancestors().find(|folder| folder.join(".git").exists())
}

/// Outside git, the nearest folder from which discovery would find this store.
fn project_by_layout(root: &Path) -> Option<&Path> {
    root.ancestors().skip(1).take(3).find(|project| {
        let place = Place { start: project.to_path_buf(), project: project.to_path_buf(), home: None, config: None };
        place.stores(Found::default()).stores.iter().any(|store| store.root == root)
    })
}
