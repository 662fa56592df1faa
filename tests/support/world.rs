//! A scratch machine: a project, a home and a configuration folder.
//!
//! Every program runs with a cleared environment and a PATH of its own, so no real `claude`, editor or key is found.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

/// What the binary takes for the present moment.
pub const NOW: &str = "2026-06-01T12:00:00Z";
/// When every commit is made.
pub(super) const A_MONTH_AGO: &str = "2026-05-01T12:00:00Z";

/// Each variable, and the scratch folder that it names.
const FOLDERS: [(&str, &str); 5] = [
    ("HOME", "home"),
    ("CLAUDE_CONFIG_DIR", "claude"),
    ("XDG_CONFIG_HOME", "config"),
    ("TMPDIR", "tmp"),
    ("PATH", "bin"),
];
/// The only real programs on the scratch PATH.
const PROGRAMS: [&str; 7] = ["git", "sh", "cat", "sed", "sleep", "cp", "rm"];

pub struct World {
    _scratch: tempfile::TempDir,
    pub root: PathBuf,
    pub project: PathBuf,
    pub env: BTreeMap<String, OsString>,
}

impl World {
    /// A project that is an empty git repository.
    pub fn new() -> Self {
        let world = Self::bare();
        world.git(&["init", "--quiet", "--initial-branch=main"]);
        world
    }

    /// A project that is an empty folder.
    pub fn bare() -> Self {
        let scratch = tempfile::tempdir().unwrap();
        let root = scratch.path().canonicalize().unwrap();
        // Discovery climbs from the project, and must come to no real one.
        let is_a_project = |folder: &Path| folder.join(".git").exists();
        assert!(!root.ancestors().any(is_a_project), "set TMPDIR to a folder that is in no repository");
        let mut world = Self { project: root.join("orchard"), root, env: BTreeMap::new(), _scratch: scratch };
        fs::create_dir(&world.project).unwrap();
        for (variable, name) in FOLDERS {
            let folder = world.root.join(name);
            fs::create_dir(&folder).unwrap();
            world.set(variable, folder);
        }
        for program in PROGRAMS {
            symlink(real_program(program), world.root.join("bin").join(program)).unwrap();
        }
        world.set("DREAMWALK_NOW", NOW);
        world.set("TERM", "xterm-256color");
        world.set("GIT_CONFIG_NOSYSTEM", "1");
        world
    }

    /// Sets an environment variable for every later command.
    pub fn set(&mut self, name: &str, value: impl Into<OsString>) {
        self.env.insert(name.into(), value.into());
    }

    /// Puts a shell script on the PATH, in place of any program of that name.
    pub fn program(&self, name: &str, script: &str) {
        let file = self.root.join("bin").join(name);
        if file.exists() {
            fs::remove_file(&file).unwrap();
        }
        // A child writes the file, since one that any thread of ours had open for writing may refuse to run.
        let draft = self.root.join("script");
        fs::write(&draft, format!("#!/bin/sh\n{script}\n")).unwrap();
        assert!(self.command("cp").arg(draft).arg(&file).status().unwrap().success());
        fs::set_permissions(file, fs::Permissions::from_mode(0o755)).unwrap();
    }

    /// Makes the user's editor a shell script, which is given the file as `$1`.
    pub fn editor(&mut self, script: &str) {
        self.program("edit", script);
        self.set("VISUAL", "edit");
    }

    pub fn command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.env_clear().envs(&self.env).current_dir(&self.project).stdin(Stdio::null());
        command
    }

    /// Gives what git printed. The author and date are fixed, so the same history has the same hashes.
    #[track_caller]
    pub fn git(&self, args: &[&str]) -> String {
        self.git_at(A_MONTH_AGO, args)
    }

    #[track_caller]
    fn git_at(&self, time: &str, args: &[&str]) -> String {
        let mut command = self.command("git");
        command.args(["-c", "user.name=test", "-c", "user.email=test@example.invalid"]).args(args);
        command.env("GIT_AUTHOR_DATE", time).env("GIT_COMMITTER_DATE", time);
        let output = command.output().unwrap();
        assert!(output.status.success(), "git {args:?}: {}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap().trim().to_owned()
    }

    /// Deletes a blob, as if a partial clone had never fetched it.
    pub fn lose_blob(&self, revision_and_path: &str) {
        let id = self.git(&["rev-parse", revision_and_path]);
        fs::remove_file(self.project.join(".git/objects").join(&id[..2]).join(&id[2..])).unwrap();
    }

    /// Clones the project into `../clone`, with an option such as `--depth=1`.
    pub fn clone_with(&self, option: &str) {
        self.git(&["clone", "--quiet", option, &format!("file://{}", self.project.display()), "../clone"]);
    }

    /// Commits every file at noon on `day`.
    pub fn commit_on(&self, day: &str) {
        self.git(&["add", "--all"]);
        self.git_at(&format!("{day}T12:00:00Z"), &["commit", "--quiet", "--allow-empty", "--message", "Go on"]);
    }

    /// Commits every file, and gives the commit's hash.
    pub fn commit(&self, subject: &str) -> String {
        self.git(&["add", "--all"]);
        self.git(&["commit", "--quiet", "--allow-empty", "--message", subject]);
        self.git(&["rev-parse", "HEAD"])
    }
}

fn real_program(name: &str) -> PathBuf {
    let path = std::env::var_os("PATH").unwrap();
    let found = std::env::split_paths(&path).map(|folder| folder.join(name)).find(|file| file.is_file());
    found.unwrap_or_else(|| panic!("the tests need `{name}` on the PATH"))
}
