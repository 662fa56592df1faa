//! Running dreamwalk on a store, with a scratch home and a cleared environment.
//!
//! A run that fails, an unknown rule and a missing key are all errors, so that none of them is scored as "no findings".

use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

#[derive(Deserialize)]
pub struct Finding {
    pub path: String,
    /// The other note of a duplicate, or a citation as it is written.
    pub subject: String,
    pub suggestion: Option<String>,
    pub score: Option<f64>,
}

#[derive(Deserialize)]
pub struct Proposal {
    pub action: String,
    pub confidence: String,
    pub targets: Vec<String>,
}

#[derive(Deserialize)]
struct Checked {
    findings: Vec<Finding>,
}

#[derive(Deserialize)]
struct Dreamt {
    /// One for each store.
    dreams: [Dream; 1],
}

#[derive(Deserialize)]
struct Dream {
    proposals: Vec<Proposal>,
}

pub fn findings(store: &Path, rules: &[&str]) -> Result<Vec<Finding>> {
    let mut args = vec!["check"];
    for rule in rules {
        args.extend(["--rule", rule]);
    }
    let checked: Checked = dreamwalk(store, &args)?;
    Ok(checked.findings)
}

/// All that a dream proposes. A dream writes a notebook, so it runs on a copy of the store.
pub fn proposals(store: &Path) -> Result<Vec<Proposal>> {
    let scratch = tempfile::tempdir()?;
    let copy = scratch.path().join("notes");
    copy_folder(store, &copy)?;
    let Dreamt { dreams: [dream] } = dreamwalk(&copy, &["dream", "--limit", "0"])?;
    Ok(dream.proposals)
}

pub fn copy_folder(from: &Path, to: &Path) -> Result<()> {
    for entry in walkdir::WalkDir::new(from) {
        let entry = entry?;
        let copy = to.join(entry.path().strip_prefix(from)?);
        if entry.file_type().is_dir() {
            std::fs::create_dir_all(copy)?;
        } else if entry.file_type().is_file() {
            std::fs::copy(entry.path(), copy)?;
        }
    }
    Ok(())
}

fn dreamwalk<Printed: DeserializeOwned>(store: &Path, args: &[&str]) -> Result<Printed> {
    printed_by(|command| command.arg("--store").arg(store).args(["--kind", "learned"]).args(args))
}

/// The JSON of the command that `with_args` makes.
pub fn printed_by<Printed: DeserializeOwned>(with_args: impl FnOnce(&mut Command) -> &mut Command) -> Result<Printed> {
    let home = tempfile::tempdir()?;
    let mut command = Command::new(env!("CARGO_BIN_EXE_dreamwalk"));
    command.env_clear().env("PATH", std::env::var_os("PATH").unwrap_or_default());
    for name in ["HOME", "CLAUDE_CONFIG_DIR", "XDG_CONFIG_HOME"] {
        command.env(name, home.path());
    }
    let output = with_args(&mut command).arg("--json").output()?;
    let args: Vec<_> = command.get_args().collect();
    // `check` exits with 1 when it finds something.
    let has_run = matches!(output.status.code(), Some(0 | 1));
    ensure!(has_run, "dreamwalk {args:?} failed: {}", String::from_utf8_lossy(&output.stderr));
    let unreadable = || format!("cannot read what dreamwalk {args:?} printed");
    let printed: Value = serde_json::from_slice(&output.stdout).with_context(unreadable)?;
    let problems = &printed["problems"];
    ensure!(problems.as_array().is_none_or(Vec::is_empty), "dreamwalk {args:?} could not read everything: {problems}");
    serde_json::from_value(printed).with_context(unreadable)
}
