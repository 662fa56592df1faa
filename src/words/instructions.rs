//! What instruction files are called, and what they call the agents that read them.

use super::{WordList, list};

/// The files that an agent reads in any folder in which it works.
pub const IN_ANY_FOLDER: [&str; 5] = ["CLAUDE.md", "CLAUDE.local.md", "AGENTS.md", "AGENTS.override.md", "GEMINI.md"];

/// The folders whose instruction files are samples, or are about some other project.
pub static NOT_THIS_PROJECT: WordList = list(concat!(
    r"(?i-u)(?:^|/)(?:node_modules|vendor|third[_-]party|_*fixtures?_*|test-?data|[\w.-]*templates?|examples?|samples?",
    r"|scaffolds?|_?archived?|_?backups?|historical|references?|skills|assets|\.?worktrees)/",
));

/// The path of a file that defines a subagent, a command or a skill.
pub static AGENT_DEFINITION: WordList =
    list(r"(?:^|/)\.(?:claude|agents|codex|github)/(?:agents|commands|skills|prompts)/");

/// The words in which two copies of one file are expected to differ.
pub static AGENT_NAME: WordList = list(
    r"(?i-u)\b(?:claude(?: code|\.ai/code)?|agents?|codex(?: cli|\.ai/code)?|gemini(?: cli)?|(?:github )?copilot|cursor)\b",
);

/// The comment that opens a part of a file which a tool writes, and the one that closes it.
pub static REGION_START: WordList = list(r"(?i)<!--[^>]*\b(?:begin|start)\b[^>]*-->");
pub static REGION_END: WordList = list(r"(?i)<!--[^>]*\bend\b[^>]*-->");
