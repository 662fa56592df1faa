//! What the stores that were found have to do with each other, and with their projects' settings.

use std::collections::HashMap;
use std::path::PathBuf;

use itertools::Itertools;

use super::claude_code::is_in_projects_folder;
use super::other_agents::keeper_of;
use super::place::{Found, Place};
use super::sharing;
use super::team::{self, Team};
use crate::store::{KindName, Neighbour, Problem, Store, is_subagent_memory};

pub fn fill_in(found: &mut Found) {
    let mut by_project: HashMap<PathBuf, Vec<&mut Store>> = HashMap::new();
    // A file that cannot be used is reported even if that leaves the project with no store.
    by_project.insert(found.project.clone(), Vec::new());
    for store in &mut found.stores {
        if store.kind == KindName::Learned {
            store.keeper = keeper_of(&store.root);
        }
        if let Some(project) = store.project().cloned() {
            by_project.entry(project).or_default().push(store);
        }
    }
    for (project, mut stores) in by_project.into_iter().sorted_by(|(a, _), (b, _)| a.cmp(b)) {
        let team = Team::of(&project).unwrap_or_else(|cause| {
            found.problems.push(Problem::new(project.join(team::FILE).display(), cause));
            Team::default()
        });
        let neighbours = (0..stores.len()).map(|place| neighbours_of(place, &stores)).collect_vec();
        for (store, neighbours) in stores.iter_mut().zip(neighbours) {
            store.neighbours = neighbours;
            store.ignored = team.ignored.clone();
            if let Some(folder) = store.root.parent().filter(|_| is_in_projects_folder(&store.root)) {
                store.shared_with = sharing::other_projects(folder, &Place::at(&project).main_checkout());
                store.shared_with.retain(|other| *other != project);
            }
            found.problems.extend(problem_of_sharing(store));
        }
    }
}

/// The instructions need to know every other store, so as not to take its files for theirs. A memory store is compared
/// with those that its own agent may read too, and of two such, only the later one reports.
fn neighbours_of(place: usize, stores: &[&mut Store]) -> Vec<Neighbour> {
    let store = &stores[place];
    if store.kind != KindName::Instructions && (store.kind != KindName::Memory || is_subagent_memory(&store.root)) {
        return Vec::new();
    }
    let others = stores.iter().enumerate().filter(|(other_place, _)| *other_place != place);
    let neighbour = |(other_place, other): (usize, &&mut Store)| Neighbour {
        root: other.root.clone(),
        name: other.name.clone(),
        is_compared: store.kind == KindName::Memory
            && match other.kind {
                KindName::Memory => other_place < place && !is_subagent_memory(&other.root),
                KindName::Wiki | KindName::Learned => true,
                KindName::Ideas | KindName::Instructions => false,
            },
    };
    others.map(neighbour).collect()
}

fn problem_of_sharing(store: &Store) -> Option<Problem> {
    let others = store.shared_with.iter().map(|other| other.display()).join(" and ");
    let message = format!(
        "Claude Code gives {others} the same memory as this project, so no note is checked against the code; \
         rename one folder, or set autoMemoryDirectory in one"
    );
    (!others.is_empty()).then(|| Problem::new(store.root.display(), message))
}
