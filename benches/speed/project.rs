//! A generated project in a scratch folder, and running programs in it with a scratch home.
//!
//! A run that fails is an error, since its time would be that of doing less work.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};
use std::time::Instant;

use anyhow::{Context, Result, ensure};

use crate::stores::{self, Shape};

pub const BINARY: &str = env!("CARGO_BIN_EXE_dreamwalk");

pub struct Project {
    scratch: tempfile::TempDir,
    pub root: PathBuf,
    pub store: PathBuf,
}

impl Project {
    pub fn new(shape: Shape, notes: usize) -> Result<Self> {
        let scratch = tempfile::tempdir()?;
        let root = scratch.path().join("project");
        stores::write(&root, shape, notes)?;
        flush_disks()?;
        Ok(Self { scratch, store: root.join(shape.folder()), root })
    }

    pub fn cloned(checkout: &Path, store: &str) -> Result<Self> {
        let scratch = tempfile::tempdir()?;
        let root = scratch.path().join("project");
        ensure!(
            Command::new("git").args(["clone", "--quiet", "--shared"]).arg(checkout).arg(&root).status()?.success()
        );
        flush_disks()?;
        Ok(Self { scratch, store: root.join(store), root })
    }

    /// It stands for the user's home, and for the folders of Claude Code and of the settings.
    pub fn home(&self) -> PathBuf {
        self.scratch.path().join("home")
    }

    /// The whole environment of a program that runs here.
    pub fn env(&self) -> [(&'static str, OsString); 4] {
        let home = self.home().into_os_string();
        let path = std::env::var_os("PATH").unwrap_or_default();
        [("HOME", home.clone()), ("CLAUDE_CONFIG_DIR", home.clone()), ("XDG_CONFIG_HOME", home), ("PATH", path)]
    }

    /// `words` are the program and its arguments.
    pub fn command(&self, words: &[&str]) -> Command {
        let mut command = Command::new(words[0]);
        command.args(&words[1..]).env_clear().envs(self.env()).current_dir(&self.root).stdin(Stdio::null());
        command
    }

    pub fn run(&self, words: &[&str]) -> Result<Output> {
        let output = self.command(words).output().with_context(|| format!("cannot run {}", words[0]))?;
        ensure!(output.status.success(), "{words:?} failed: {}", String::from_utf8_lossy(&output.stderr));
        Ok(output)
    }

    /// In seconds.
    pub fn time(&self, words: &[&str]) -> Result<f64> {
        let started = Instant::now();
        self.run(words)?;
        Ok(started.elapsed().as_secs_f64())
    }

    /// The folder that holds the store's notebook.
    pub fn notebooks(&self) -> PathBuf {
        self.store.with_file_name(".dreamwalk")
    }

    /// Makes the next dream a first one.
    pub fn forget_dreams(&self) -> Result<()> {
        if self.notebooks().exists() {
            std::fs::remove_dir_all(self.notebooks())?;
        }
        Ok(())
    }
}

/// Keeps the writing of a generated project out of the timings.
pub fn flush_disks() -> Result<()> {
    Command::new("sync").status()?;
    Ok(())
}

pub fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}
