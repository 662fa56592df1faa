//! Where to look for stores, and what has been found there.

use std::path::{Path, PathBuf};

use crate::store::{Home, KindName, Problem, Store, read_text};

/// Where to look.
#[derive(Clone, Debug)]
pub struct Place {
    pub start: PathBuf,
    pub project: PathBuf,
    pub home: Option<PathBuf>,
    /// Claude Code's own folder.
    pub config: Option<PathBuf>,
}

impl Place {
    pub fn within(&self, project: &Path) -> Self {
        Self { project: project.to_owned(), ..self.clone() }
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

#[derive(Clone, Debug, Default)]
pub struct Found {
    pub project: PathBuf,
    pub stores: Vec<Store>,
    pub problems: Vec<Problem>,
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
