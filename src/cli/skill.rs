//! `skill`: printing the skill, and installing it for an agent.

use std::env;
use std::path::{self, PathBuf};

use anyhow::{Context, Result};
use serde_json::json;

use super::args::{Agent, InstallArgs, SkillCommand};
use super::exit::Exit;
use super::output::Output;
use crate::agent::skill::{self, IfDifferent};
use crate::workspace::claude_config_folder;

pub fn run(command: &SkillCommand, out: Output) -> Result<Exit> {
    match command {
        SkillCommand::Print => out.print_document(skill::TEXT),
        SkillCommand::Install(args) => install(args, out)?,
    }
    Ok(Exit::Done)
}

fn install(args: &InstallArgs, out: Output) -> Result<()> {
    let folder = args.dir.clone().or_else(|| skills_of(args.agent));
    let folder = folder.context("cannot find your home folder; name a folder of skills with --dir")?;
    let file =
        skill::install(&path::absolute(folder)?, if args.force { IfDifferent::Replace } else { IfDifferent::Refuse })?;
    out.print(
        || json!({"installed": file.to_string_lossy()}),
        || vec![format!("The skill is in {}. In a new session, ask your agent to dream.", file.display())],
    );
    Ok(())
}

fn skills_of(agent: Agent) -> Option<PathBuf> {
    let home = env::home_dir();
    let folder = match agent {
        Agent::Claude => claude_config_folder(home.as_deref())?,
        Agent::Codex => home?.join(".agents"),
    };
    Some(folder.join("skills"))
}
