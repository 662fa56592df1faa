//! Finding the project and its stores.

use std::env;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::place::Place;
use super::{Found, claude_code};
use crate::kinds::KINDS;
use crate::store::{Home, KindName, Store};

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
            stores_at(&place.within(project), Found::default()).stores.iter().any(|store| store.project().is_some())
        };
        let mut above =
            place.start.ancestors().take_while(|above| *above == place.start || Some(*above) != place.home.as_deref());
        let project = git_root(&place.start).or_else(|| above.find(has_stores)).unwrap_or(&place.start);
        let mut found = stores_at(&place.within(project), Found { project: project.to_owned(), ..Found::default() });
        if self.everywhere {
            for project in claude_code::all_projects(place, &mut found) {
                found = stores_at(&Place { start: project.clone(), ..place.within(&project) }, found);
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
            let kind = self
                .kind
                .or_else(|| KINDS.into_iter().find(|kind| kind.recognises(&root)).map(|kind| kind.profile().name));
            let kind = kind.unwrap_or(KindName::Learned);
            let home = claude_code::home_of(&root).or_else(|| {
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

/// Adds the stores of every kind that belong to `place`.
fn stores_at(place: &Place, mut found: Found) -> Found {
    claude_code::discover(place, &mut found);
    for profile in KINDS.map(|kind| kind.profile()) {
        let Some(folder) = profile.usual_folder else { continue };
        for holder in place.folders() {
            found.add_within(place, profile.name, holder, folder, &profile.name.to_string());
        }
    }
    found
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
        stores_at(&place, Found::default()).stores.iter().any(|store| store.root == root)
    })
}
