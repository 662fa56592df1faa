//! What each agent is given when a session starts in a project, in order, with sizes and any cut.

use itertools::Itertools;
use strum::IntoEnumIterator;

use super::{Inbox, LoadedStore};
use crate::kinds::Kind;
use crate::kinds::instructions::Instructions;
use crate::kinds::instructions::layout::Agent;
use crate::kinds::instructions::loading::{Files, codex_cut};
use crate::note::Note;
use crate::note::text::{count, size};
use crate::store::{Extent, KindName, Snapshot, Store};
use crate::workspace::users_instructions;

/// One file that an agent is given.
struct Given {
    name: String,
    bytes: usize,
    /// What of it the agent misses.
    cut: Option<String>,
}

impl Given {
    fn whole(name: String, note: &Note) -> Self {
        Self { name, bytes: note.text.len(), cut: None }
    }
}

/// `None` unless `loaded` is all of a project's instructions.
pub fn report(inbox: &Inbox, loaded: &LoadedStore) -> Option<String> {
    let store = &loaded.open.store;
    let files = Files { root: &store.root, live: loaded.open.live().ok().filter(|_| store.extent == Extent::Project)? };
    let mut sections = Vec::new();
    for agent in Agent::iter() {
        let given = [users_own(inbox, agent), in_project(files, agent), memory(inbox, store, agent)]
            .into_iter()
            .flatten()
            .collect_vec();
        if given.is_empty() {
            continue;
        }
        let line = |(Given { name, bytes, cut }, place): (&Given, usize)| {
            format!(
                "{place}. {name}, {}{}",
                size(*bytes),
                cut.as_ref().map(|cut| format!("; {cut}")).unwrap_or_default()
            )
        };
        let total = size(given.iter().map(|file| file.bytes).sum());
        sections.push(format!(
            "{agent}: {}, {total}\n{}",
            count(given.len(), "file"),
            given.iter().zip(1..).map(line).join("\n")
        ));
    }
    Some(if sections.is_empty() { "No file loads at the start.".into() } else { sections.join("\n\n") })
}

fn in_project(files: Files, agent: Agent) -> Vec<Given> {
    let notes = files.at_start(agent);
    let cut = codex_cut(&notes).filter(|_| agent == Agent::Codex);
    let given = |note: &&Note| Given {
        cut: cut
            .as_ref()
            .filter(|cut| cut.note.path == note.path)
            .map(|cut| format!("cut in line {}", note.line_of(cut.offset))),
        ..Given::whole(note.path.to_string(), note)
    };
    notes.iter().map(given).collect()
}

fn users_own(inbox: &Inbox, agent: Agent) -> Vec<Given> {
    let folder = inbox.agent_folders().iter().find(|(owner, _)| *owner == agent);
    let Some(store) = folder.and_then(|(_, folder)| users_instructions(agent, folder)) else { return Vec::new() };
    let live = Instructions.read(&store, &Snapshot::default()).unwrap_or_default();
    let is_scoped = |note: &Note| ["paths", "applyto"].iter().any(|key| note.header_field(key).is_some());
    let in_order = live.notes().filter(|note| !is_scoped(note)).sorted_by_key(|note| !note.path.folder().is_empty());
    in_order.map(|note| Given::whole(format!("{} (your own)", note.path), note)).collect()
}

/// Claude Code's index comes last. Of a project's memory stores, the first that was found is the one in use.
fn memory(inbox: &Inbox, instructions: &Store, agent: Agent) -> Vec<Given> {
    let is_its_memory = |store: &Store| {
        store.kind == KindName::Memory && store.home == instructions.home && store.name.ends_with("memory")
    };
    let open = inbox
        .stores
        .iter()
        .map(|loaded| &loaded.open)
        .find(|open| agent == Agent::Claude && is_its_memory(&open.store));
    let index = open.and_then(|open| open.kind.load(open.live().ok()?));
    let given = index.map(|(index, load)| Given {
        cut: load.cut_at.map(|line| format!("cut at line {line}")),
        ..Given::whole(index.path.to_string(), index)
    });
    Vec::from_iter(given)
}
