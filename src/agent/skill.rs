//! The skill that teaches an agent to dream, and putting it where an agent finds it.
//!
//! The plugin ships the same file, so the two cannot differ.

use std::path::{Path, PathBuf};
use std::{fs, io};

use anyhow::{Context, Result};

use crate::dream::refuse;
use crate::notebook::disk;

pub const TEXT: &str = include_str!("../../assets/plugin/skills/dream/SKILL.md");
/// Agents want a skill's folder to have the skill's name.
const FILE: &str = "dream/SKILL.md";
/// The sections from this heading to the next one named here hold for any dreamer, however it is run.
const ADVICE: [&str; 2] = ["## How to check a note", "## Handing in"];

#[derive(Clone, Copy, PartialEq)]
pub enum IfDifferent {
    Refuse,
    Replace,
}

/// How to check notes and what to propose, without the commands to run.
pub fn advice() -> &'static str {
    let [start, end] = ADVICE.map(|heading| TEXT.find(heading).expect("our own skill has these headings"));
    &TEXT[start..end]
}

/// Writes the skill into `skills`, a folder of skills, and returns its file.
pub fn install(skills: &Path, if_different: IfDifferent) -> Result<PathBuf> {
    let file = skills.join(FILE);
    match fs::read(&file) {
        Ok(present) if present == TEXT.as_bytes() => return Ok(file),
        Ok(_) if if_different == IfDifferent::Refuse => {
            refuse!("{} is there already, and differs; pass --force to replace it", file.display())
        }
        Err(cause) if cause.kind() != io::ErrorKind::NotFound => {
            return Err(cause).with_context(|| format!("cannot read {}", file.display()));
        }
        _ => {}
    }
    disk::make_folder(file.parent().unwrap_or(skills), None)?;
    disk::write(&file, TEXT.as_bytes(), None)?;
    Ok(file)
}
