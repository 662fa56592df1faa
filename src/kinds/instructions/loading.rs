//! Which of a project's instruction files each agent is given when a session starts, and in what order.
//!
//! Claude Code's order was observed. The others are from their makers' documentation and source.

use std::path::Path;

use itertools::Itertools;

use super::files::resolve;
use super::globs::{Applies, applies};
use super::imports::{self, MOST_HOPS};
use super::layout::{AGENTS, Agent, CLAUDE, CLAUDES_OWN, COPILOT, OLD_CURSOR, rule_file};
use crate::note::{Note, NotePath};
use crate::store::Snapshot;

/// What Codex reads of all the `AGENTS.md` files from the root down to its working folder, in bytes.
pub const CODEX_LIMIT: usize = 32 * 1024;

/// The instruction files of the project at `root`.
#[derive(Clone, Copy)]
pub struct Files<'a> {
    pub root: &'a Path,
    pub live: &'a Snapshot,
}

/// Where Codex stops reading.
pub struct Cut<'a> {
    pub note: &'a Note,
    pub offset: usize,
}

impl<'a> Files<'a> {
    /// The file at `path`, or the one that it is a symlink to.
    pub fn get(self, path: &str) -> Option<&'a Note> {
        let path = NotePath::new(path)?;
        self.live.get(&path).or_else(|| self.live.get(&resolve(self.root, &path)?)).map(AsRef::as_ref)
    }

    pub fn at_start(self, agent: Agent) -> Vec<&'a Note> {
        let named = |names: &[&str]| names.iter().filter_map(|name| self.get(name)).collect_vec();
        let rules = self.live.notes().map(AsRef::as_ref).filter(|note| {
            rule_file(&note.path).is_some_and(|rule| rule.agent == agent && rule.base.is_empty())
                && matches!(applies(note), Some(Applies::Always))
        });
        let rules = rules.collect_vec();
        let first_hand = match agent {
            Agent::Claude if named(&CLAUDES_OWN).is_empty() => [named(&[AGENTS, ".claude/AGENTS.md"]), rules].concat(),
            Agent::Claude => [named(&CLAUDES_OWN[..2]), rules, named(&CLAUDES_OWN[2..])].concat(),
            Agent::Codex => return self.codex_chain(""),
            Agent::Gemini => named(&["GEMINI.md"]),
            Agent::Cursor => return [rules, named(&[AGENTS, OLD_CURSOR])].concat(),
            Agent::Copilot => [named(&[COPILOT, AGENTS, CLAUDE]), rules].concat(),
        };
        let mut loaded = Vec::new();
        for note in first_hand {
            self.add_with_imports(note, MOST_HOPS, &mut loaded);
        }
        loaded
    }

    fn add_with_imports(self, note: &'a Note, hops_left: usize, loaded: &mut Vec<&'a Note>) {
        if loaded.iter().any(|earlier| earlier.path == note.path) {
            return;
        }
        loaded.push(note);
        let Some(hops_left) = hops_left.checked_sub(1) else { return };
        for imported in imports::of(note).into_iter().filter_map(|import| self.get(import.target?.as_str())) {
            self.add_with_imports(imported, hops_left, loaded);
        }
    }

    /// What Codex reads when it is started in `folder`, which is "" for the root.
    pub fn codex_chain(self, folder: &str) -> Vec<&'a Note> {
        let ends = folder.match_indices('/').map(|(slash, _)| slash).chain([folder.len()]);
        let folders = [0].into_iter().chain(ends).dedup().map(|end| &folder[..end]);
        let in_folder = |folder: &str| {
            ["AGENTS.override.md", AGENTS].iter().find_map(|name| self.get(&format!("./{folder}/{name}")))
        };
        folders.filter_map(in_folder).collect()
    }
}

pub fn codex_cut<'a>(chain: &[&'a Note]) -> Option<Cut<'a>> {
    let mut room = CODEX_LIMIT;
    for note in chain {
        if note.text.trim_end().len() > room {
            return Some(Cut { note, offset: note.text.floor_char_boundary(room) });
        }
        room = room.saturating_sub(note.text.len());
    }
    None
}
