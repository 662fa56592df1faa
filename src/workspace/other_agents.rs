//! The folders that other agents keep, and how to tell one from Claude Code's memory.

use std::env;
use std::path::{Path, PathBuf};

use super::place::Place;
use crate::kinds::instructions::layout::Agent;
use crate::store::{Keeper, read_text};

/// Where projects keep lessons, besides `docs/learned`, and what each such store is called.
pub const LESSON_FOLDERS: [(&str, &str); 4] =
    [("docs/solutions", "solutions"), ("docs/learnings", "learnings"), (SERENA, "serena"), (MEMORY_BANK, MEMORY_BANK)];
const SERENA: &str = ".serena/memories";
const MEMORY_BANK: &str = "memory-bank";

pub fn keeper_of(root: &Path) -> Option<Keeper> {
    let has = |name: &str| root.join(name).exists();
    let has_hermes_entries =
        |name: &str| read_text(&root.join(name)).is_ok_and(|text| text.lines().any(|line| line == "§"));
    let is_hermes = root.ends_with("memories")
        && (root.iter().any(|part| part == ".hermes")
            || has("MEMORY.md.lock")
            || ["MEMORY.md", "USER.md"].into_iter().any(has_hermes_entries));
    if is_hermes {
        Some(Keeper::Hermes)
    } else if root.ends_with(".codex/memories")
        || (has("MEMORY.md") && (has("memory_summary.md") || has("raw_memories.md")))
    {
        Some(Keeper::Codex)
    } else if is_openclaw_workspace(root)
        || (root.ends_with("memory") && root.parent().is_some_and(is_openclaw_workspace) && !has("MEMORY.md"))
    {
        Some(Keeper::OpenClaw)
    } else if root.ends_with(SERENA) {
        Some(Keeper::Serena)
    } else {
        root.ends_with(MEMORY_BANK).then_some(Keeper::MemoryBank)
    }
}

fn is_openclaw_workspace(folder: &Path) -> bool {
    let has = |name: &&str| folder.join(name).is_file();
    ["SOUL.md", "IDENTITY.md"].iter().any(has) && ["AGENTS.md", "USER.md"].iter().any(has)
}

/// The folders in which agents keep the user's instructions for every project. They need not exist.
pub fn folders(place: &Place) -> Vec<(Agent, PathBuf)> {
    let mut folders = Vec::from_iter(place.config.clone().map(|config| (Agent::Claude, config)));
    let Some(home) = &place.home else { return folders };
    let moved = |variable| env::var_os(variable).filter(|folder| !folder.is_empty()).map(PathBuf::from);
    folders.push((Agent::Codex, moved("CODEX_HOME").unwrap_or_else(|| home.join(".codex"))));
    folders.push((Agent::Gemini, moved("GEMINI_CLI_HOME").unwrap_or_else(|| home.clone()).join(".gemini")));
    folders.push((Agent::Copilot, moved("COPILOT_HOME").unwrap_or_else(|| home.join(".copilot"))));
    folders
}
