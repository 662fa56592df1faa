//! What a file is to the agents, told from its path alone.

use crate::note::NotePath;
use crate::words::instructions::IN_ANY_FOLDER;

pub const CLAUDE: &str = "CLAUDE.md";
pub const AGENTS: &str = "AGENTS.md";
pub const CLAUDE_RULES: &str = ".claude/rules";
pub const CURSOR_RULES: &str = ".cursor/rules";
pub const COPILOT: &str = ".github/copilot-instructions.md";
pub const COPILOT_RULES: &str = ".github/instructions";
pub const OLD_CURSOR: &str = ".cursorrules";

pub const CLAUDE_LOCAL: &str = "CLAUDE.local.md";

/// Any one of these keeps Claude Code from reading `AGENTS.md`. It loads the rules between the last two.
pub const CLAUDES_OWN: [&str; 3] = [CLAUDE, ".claude/CLAUDE.md", CLAUDE_LOCAL];
/// The other files that have a fixed place at a project's root.
pub const AT_THE_ROOT: [&str; 4] = [".claude/CLAUDE.md", ".claude/AGENTS.md", COPILOT, OLD_CURSOR];
pub const RULE_FOLDERS: [&str; 3] = [CLAUDE_RULES, CURSOR_RULES, COPILOT_RULES];
/// In an agent's own folder, such as `~/.claude`.
pub const USERS_COPILOT: &str = "copilot-instructions.md";
pub const USERS_RULE_FOLDERS: [&str; 2] = ["rules", "instructions"];

#[derive(Clone, Copy, Debug, PartialEq, strum::Display, strum::EnumIter)]
pub enum Agent {
    #[strum(to_string = "Claude Code")]
    Claude,
    Codex,
    #[strum(to_string = "Gemini CLI")]
    Gemini,
    Cursor,
    Copilot,
}

/// A file in a folder of rules.
pub struct RuleFile<'a> {
    pub agent: Agent,
    /// The folder that its globs start from, or "" for the project's root.
    pub base: &'a str,
}

/// Cursor reads only `.mdc` files in its folder, and Copilot only those that end in `.instructions.md`.
pub fn rule_file(path: &NotePath) -> Option<RuleFile<'_>> {
    let folders = [
        (CLAUDE_RULES, Agent::Claude, ".md"),
        (CURSOR_RULES, Agent::Cursor, ".mdc"),
        (COPILOT_RULES, Agent::Copilot, ".instructions.md"),
    ];
    folders.into_iter().find_map(|(folder, agent, ending)| {
        let (above, below) = path.as_str().split_once(folder)?;
        let is_that_folder = (above.is_empty() || above.ends_with('/')) && below.starts_with('/');
        (is_that_folder && below.ends_with(ending)).then(|| RuleFile { agent, base: above.trim_end_matches('/') })
    })
}

pub fn is_in_a_project(path: &NotePath) -> bool {
    IN_ANY_FOLDER.contains(&path.file_name()) || AT_THE_ROOT.contains(&path.as_str()) || rule_file(path).is_some()
}

pub fn is_in_an_agents_folder(path: &NotePath) -> bool {
    let is_a_rule = path.ends_in_md() && USERS_RULE_FOLDERS.iter().any(|folder| path.is_in(folder));
    is_a_rule || IN_ANY_FOLDER.contains(&path.as_str()) || path.as_str() == USERS_COPILOT
}
