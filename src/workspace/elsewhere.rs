//! What else an agent is told in a store's project: its instructions, its skills, and its other stores.
//!
//! These are only read, to compare the store with. Their paths start at the project's root, or at a store's name.

use std::sync::Arc;

use itertools::Itertools;

use super::discover::instructions_of;
use crate::kinds::Kind;
use crate::kinds::instructions::Instructions;
use crate::kinds::instructions::layout::Agent;
use crate::kinds::instructions::loading::Files;
use crate::note::{Note, NotePath};
use crate::notebook::names_in;
use crate::project::Project;
use crate::store::{Extent, KindName, Neighbour, Reach, Role, Snapshot, Store};

const SKILL_FOLDERS: [&str; 2] = [".claude/skills", ".agents/skills"];
/// Another store is compared with up to this many notes, so that a large one does not slow every pass beside it.
const MOST_NOTES_OF_A_NEIGHBOUR: usize = 2000;

#[derive(Default)]
pub struct Given {
    /// The files that agents are given in every session.
    pub always: Vec<Note>,
    /// The instruction files that load only for some files or folders.
    pub at_times: Vec<Note>,
}

pub fn instructions(store: &Store, project: &Project) -> Given {
    let Some(root) = project.root.as_ref().filter(|_| store.kind != KindName::Instructions) else {
        return Given::default();
    };
    let of_project = Store { extent: Extent::ProjectAtAGlance, ..instructions_of(root) };
    let Ok(live) = Instructions.read(&of_project, &Snapshot::default()) else { return Given::default() };
    let files = Files { root, live: &live };
    let at_start = [Agent::Claude, Agent::Codex].into_iter().flat_map(|agent| files.at_start(agent)).collect_vec();
    let copied = |note: &Note| Note::new(note.path.clone(), note.text.clone());
    let is_outside_store = |note: &&Note| !note.path.on_disk(root).starts_with(&store.root);
    let others = live.notes().map(Arc::as_ref).filter(|note| at_start.iter().all(|loaded| loaded.path != note.path));
    Given {
        always: at_start.iter().copied().unique_by(|note| &note.path).filter(is_outside_store).map(copied).collect(),
        at_times: others
            .filter(is_outside_store)
            .filter(|note| Instructions.role(note) == Role::Note)
            .map(copied)
            .collect(),
    }
}

pub fn skills_and_neighbours(store: &Store, project: &Project) -> Vec<Note> {
    let mut notes = Vec::new();
    let Some(root) = project.root.as_ref().filter(|_| store.kind != KindName::Instructions) else { return notes };
    for folder in SKILL_FOLDERS {
        let skills = names_in(&root.join(folder))
            .into_iter()
            .filter_map(|name| NotePath::new(&format!("{folder}/{name}/SKILL.md")));
        let others = skills.filter(|path| !path.on_disk(root).starts_with(&store.root));
        notes.extend(others.filter_map(|path| Some(Note::new(path.clone(), project.read(path.as_str())?))));
    }
    for Neighbour { root, name, .. } in store.neighbours.iter().filter(|neighbour| neighbour.is_compared) {
        let Ok(live) = Snapshot::read(Reach::only(root), |path| path.as_str() != "proposed", &[], &Snapshot::default())
        else {
            continue;
        };
        let place = project.relative(root).map_or_else(|| name.clone(), |place| place.to_string());
        let of_the_present = live.notes().filter(|note| note.log_date().is_none()).take(MOST_NOTES_OF_A_NEIGHBOUR);
        notes.extend(
            of_the_present.filter_map(|note| {
                Some(Note::new(NotePath::new(&format!("{place}/{}", note.path))?, note.text.clone()))
            }),
        );
    }
    notes
}
