//! A generated project in a scratch folder, and running programs in it with a scratch home.
//!
//! A run that fails is an error, since its time would be that of doing less work.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use nix::sys::resource::{UsageWho, getrusage};
use nix::sys::time::TimeValLike;
use serde_json::Value;

use crate::git::git;
use crate::stores::{self, Shape};

pub const BINARY: &str = env!("CARGO_BIN_EXE_dreamwalk");

const GNU_TIME: &str = "/usr/bin/time";

#[derive(Default)]
pub struct Cost {
    /// Of processor time.
    pub seconds: f64,
    /// At the peak.
    pub megabytes: u64,
}

pub struct Project {
    scratch: tempfile::TempDir,
    pub root: PathBuf,
    pub store: PathBuf,
}

impl Project {
    /// `store` is where the store is to be, from the project's root.
    pub fn empty(store: &str) -> Result<Self> {
        let scratch = tempfile::tempdir()?;
        let root = scratch.path().join("project");
        std::fs::create_dir(&root)?;
        Ok(Self { scratch, store: root.join(store), root })
    }

    pub fn new(shape: Shape, notes: usize) -> Result<Self> {
        let project = Self::empty(shape.folder())?;
        stores::write(&project.root, shape, notes)?;
        flush_disks()?;
        Ok(project)
    }

    pub fn cloned(checkout: &Path, store: &str) -> Result<Self> {
        let project = Self::empty(store)?;
        git(checkout, &["clone", "--quiet", "--shared", ".", &project.root.to_string_lossy()])?;
        flush_disks()?;
        Ok(project)
    }

    /// A project with no code, and a copy of `folder` as its memory.
    pub fn around(folder: &Path) -> Result<Self> {
        let project = Self::empty(Shape::Memory.folder())?;
        std::fs::create_dir_all(&project.store)?;
        ensure!(Command::new("cp").arg("-R").arg(folder.join(".")).arg(&project.store).status()?.success());
        flush_disks()?;
        Ok(project)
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

    /// The memory is taken from GNU time. Its hundredths of a second are too coarse for the time.
    pub fn cost(&self, words: &[&str]) -> Result<Cost> {
        let before = processor_time_of_children()?;
        let printed = String::from_utf8(self.run(&[&[GNU_TIME, "-f", "%M"], words].concat())?.stderr)?;
        let kilobytes: u64 = printed.lines().last().context("GNU time printed nothing")?.parse()?;
        Ok(Cost { seconds: processor_time_of_children()? - before, megabytes: kilobytes / 1024 })
    }

    /// The list at `key` of what dreamwalk prints as JSON. Its status is not looked at, since `check` exits with 1 when
    /// it finds something.
    pub fn listed(&self, args: &[&str], key: &str) -> Result<Vec<Value>> {
        let output = self.command(&[&[BINARY, "--json"], args].concat()).output()?;
        let printed: Value = serde_json::from_slice(&output.stdout)?;
        let list = printed[key].as_array().with_context(|| format!("{args:?} printed no {key}: {printed}"))?;
        Ok(list.clone())
    }

    /// Where Claude Code keeps the transcripts and the memory of the project in `folder`.
    pub fn claude_folder_of(&self, folder: &Path) -> PathBuf {
        let slug = folder.to_string_lossy().replace(|c: char| !c.is_ascii_alphanumeric(), "-");
        self.home().join("projects").join(slug)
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

/// In seconds, of all that have ended.
fn processor_time_of_children() -> Result<f64> {
    let usage = getrusage(UsageWho::RUSAGE_CHILDREN)?;
    Ok((usage.user_time() + usage.system_time()).num_microseconds() as f64 / 1e6)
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
