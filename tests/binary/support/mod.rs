//! A scratch machine: a project, a home and a configuration folder, and nothing of the real one.

pub mod server;
pub mod terminal;

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;
use sha2::{Digest, Sha256};

pub const BINARY: &str = env!("CARGO_BIN_EXE_dreamwalk");
pub const NOW: &str = "2026-06-01T12:00:00Z";
pub const MEMORY: &str = ".claude/memory";
pub const NOTEBOOK: &str = ".claude/.dreamwalk/memory";

pub type Tree = BTreeMap<String, Vec<u8>>;

pub fn sha256(bytes: impl AsRef<[u8]>) -> String {
    Sha256::digest(bytes).iter().map(|byte| format!("{byte:02x}")).collect()
}

pub struct World {
    _scratch: tempfile::TempDir,
    pub root: PathBuf,
    pub project: PathBuf,
    pub env: BTreeMap<String, OsString>,
}

#[derive(Debug)]
pub struct Ran {
    pub code: i32,
    pub out: String,
    pub err: String,
}

impl World {
    /// An empty git repository.
    pub fn new() -> Self {
        let world = Self::bare();
        world.git(&["init", "--quiet", "--initial-branch=main"]);
        world
    }

    pub fn bare() -> Self {
        let scratch = tempfile::tempdir().unwrap();
        let root = scratch.path().canonicalize().unwrap();
        let folders =
            [("HOME", "home"), ("CLAUDE_CONFIG_DIR", "claude"), ("XDG_CONFIG_HOME", "config"), ("TMPDIR", "tmp")];
        let mut env: BTreeMap<_, OsString> =
            folders.iter().map(|(name, folder)| (name.to_string(), root.join(folder).into())).collect();
        ["home", "claude", "config", "tmp", "bin", "orchard"]
            .iter()
            .for_each(|folder| fs::create_dir(root.join(folder)).unwrap());
        // Only the programs that the tests need, so that no real `claude` or editor can be found.
        for program in ["git", "sh", "cat", "sed", "sleep", "cp"] {
            let path = std::env::var_os("PATH").unwrap();
            let real =
                std::env::split_paths(&path).map(|folder| folder.join(program)).find(|file| file.is_file()).unwrap();
            std::os::unix::fs::symlink(real, root.join("bin").join(program)).unwrap();
        }
        env.insert("PATH".into(), root.join("bin").into());
        env.extend(
            [("DREAMWALK_NOW", NOW), ("TERM", "xterm-256color"), ("GIT_CONFIG_NOSYSTEM", "1")]
                .map(|(name, value)| (name.into(), value.into())),
        );
        Self { project: root.join("orchard"), root, env, _scratch: scratch }
    }

    pub fn demo() -> Self {
        let world = Self::bare();
        world.ok(&["demo", "."]);
        world
    }

    /// A memory store whose index lists each of these notes.
    pub fn with_notes(notes: &[(&str, &str)]) -> Self {
        let world = Self::new();
        world.listed(notes);
        world
    }

    pub fn listed(&self, notes: &[(&str, &str)]) {
        let lines: String = notes.iter().map(|(name, _)| format!("- [{name}]({name}.md) — about {name}\n")).collect();
        self.put("MEMORY.md", format!("# Memory\n\n{lines}"));
        notes.iter().for_each(|(name, body)| self.put(&format!("{name}.md"), note(name, body)));
    }

    pub fn set(&mut self, name: &str, value: impl Into<OsString>) {
        self.env.insert(name.into(), value.into());
    }

    pub fn path(&self, path: &str) -> PathBuf {
        self.project.join(path)
    }

    pub fn write(&self, path: &str, text: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(path).parent().unwrap()).unwrap();
        fs::write(self.path(path), text).unwrap();
    }

    #[track_caller]
    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.path(path)).unwrap()
    }

    pub fn has(&self, path: &str) -> bool {
        self.path(path).exists()
    }

    pub fn append(&self, path: &str, text: &str) {
        self.write(path, self.read(path) + text);
    }

    pub fn remove(&self, path: &str) {
        fs::remove_file(self.path(path)).unwrap();
    }

    /// Writes a file of the memory store.
    pub fn put(&self, name: &str, text: impl AsRef<[u8]>) {
        self.write(&format!("{MEMORY}/{name}"), text);
    }

    #[track_caller]
    pub fn get(&self, name: &str) -> String {
        self.read(&format!("{MEMORY}/{name}"))
    }

    /// A shell script on the PATH.
    pub fn program(&self, name: &str, script: &str) {
        let file = self.root.join("bin").join(name);
        // Written by a child, since a file that any thread of ours had open for writing may refuse to run.
        let _ = fs::remove_file(&file);
        fs::write(self.root.join("script"), format!("#!/bin/sh\n{script}\n")).unwrap();
        assert!(self.command("cp").arg(self.root.join("script")).arg(&file).status().unwrap().success());
        fs::set_permissions(file, fs::Permissions::from_mode(0o755)).unwrap();
    }

    pub fn command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.env_clear().envs(&self.env).current_dir(&self.project).stdin(std::process::Stdio::null());
        command
    }

    #[track_caller]
    pub fn git(&self, args: &[&str]) -> String {
        let mut command = self.command("git");
        command.args(["-c", "user.name=test", "-c", "user.email=test@example.invalid"]).args(args);
        let output = command
            .envs(["GIT_AUTHOR_DATE", "GIT_COMMITTER_DATE"].map(|name| (name, "2026-05-01T12:00:00Z")))
            .output()
            .unwrap();
        assert!(output.status.success(), "git {args:?}: {}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap().trim().to_owned()
    }

    pub fn commit(&self, subject: &str) -> String {
        self.git(&["add", "--all"]);
        self.git(&["commit", "--quiet", "--allow-empty", "--message", subject]);
        self.git(&["rev-parse", "HEAD"])
    }

    pub fn run(&self, args: &[&str]) -> Ran {
        let output = self.command(BINARY).args(args).output().unwrap();
        let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        assert!(!err.contains("panicked"), "{args:?}: {err}");
        Ran { code: output.status.code().unwrap(), out, err }
    }

    #[track_caller]
    pub fn ok(&self, args: &[&str]) -> String {
        let ran = self.run(args);
        assert_eq!(ran.code, 0, "{args:?}: {ran:?}");
        ran.out
    }

    /// What it printed on stderr, having ended with `code`.
    #[track_caller]
    pub fn fails(&self, code: i32, args: &[&str]) -> String {
        let ran = self.run(args);
        assert_eq!(ran.code, code, "{args:?}: {ran:?}");
        ran.err
    }

    #[track_caller]
    pub fn json(&self, args: &[&str]) -> Value {
        let ran = self.run(&[args, &["--json"]].concat());
        let value: Value = serde_json::from_str(&ran.out).unwrap_or_else(|_| panic!("{args:?}: {ran:?}"));
        assert_eq!(value["version"], 1);
        value
    }

    #[track_caller]
    pub fn waiting(&self) -> Vec<Value> {
        self.json(&["list"])["proposals"].as_array().unwrap().clone()
    }

    /// Dreams with no limit, and gives all that waits.
    #[track_caller]
    pub fn dream(&self) -> Vec<Value> {
        self.ok(&["dream", "--limit", "0"]);
        self.waiting()
    }

    /// The id of the one waiting proposal with this action.
    #[track_caller]
    pub fn id(&self, action: &str) -> String {
        let waiting = self.waiting();
        let found: Vec<_> = waiting.iter().filter(|proposal| proposal["action"] == action).collect();
        assert_eq!(found.len(), 1, "{action} among {:?}", actions(&waiting));
        text(&found[0]["id"]).to_owned()
    }

    #[track_caller]
    pub fn shown(&self, action: &str) -> Value {
        self.json(&["show", &self.id(action)])
    }

    #[track_caller]
    pub fn accept(&self, action: &str) {
        self.ok(&["accept", &self.id(action)]);
    }

    #[track_caller]
    pub fn findings(&self, rule: &str) -> Vec<Value> {
        self.json(&["check"])["findings"]
            .as_array()
            .unwrap()
            .iter()
            .filter(|finding| finding["rule"] == rule)
            .cloned()
            .collect()
    }

    /// Dreams and accepts until only choices are left, and says how many rounds that took.
    #[track_caller]
    pub fn settle(&self) -> usize {
        let has_work = |_: &usize| {
            self.dream().iter().any(|proposal| proposal["needs_choice"] == false)
                && !self.ok(&["accept", "--all", "--yes"]).is_empty()
        };
        let rounds = (0..6).take_while(has_work).count();
        assert!(rounds < 6, "it never goes quiet: {:?}", self.waiting());
        rounds
    }

    /// Every file under a folder of the project.
    pub fn files(&self, folder: &str) -> Tree {
        tree(&self.path(folder), |_| true)
    }

    /// Every file of the project that is not git's, a notebook's or a dream's.
    pub fn notes(&self) -> Tree {
        tree(&self.project, |path| {
            !path.split('/').any(|part| [".git", ".dreamwalk", "dreams", "proposed"].contains(&part))
        })
    }

    /// Whether any file under `folder` holds `text`, compressed or not.
    pub fn holds(&self, folder: &str, text: &str) -> bool {
        self.files(folder).into_iter().any(|(name, bytes)| {
            let plain = if name.ends_with(".lz4") {
                std::io::read_to_string(lz4_flex::frame::FrameDecoder::new(&bytes[..])).unwrap()
            } else {
                String::from_utf8_lossy(&bytes).into_owned()
            };
            plain.contains(text)
        })
    }
}

pub fn tree(root: &Path, is_wanted: impl Fn(&str) -> bool) -> Tree {
    let files = walkdir::WalkDir::new(root).into_iter().flatten().filter(|entry| entry.file_type().is_file());
    let named = files.map(|file| (file.path().strip_prefix(root).unwrap().to_string_lossy().into_owned(), file));
    named.filter(|(name, _)| is_wanted(name)).map(|(name, file)| (name, fs::read(file.path()).unwrap())).collect()
}

/// A memory note with a sound header.
pub fn note(name: &str, body: &str) -> String {
    format!("---\nname: {name}\ndescription: About {name}\nmetadata:\n  type: project\n---\n\n{}\n", body.trim())
}

#[track_caller]
pub fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_else(|| panic!("{value} is no string"))
}

pub fn actions(proposals: &[Value]) -> Vec<&str> {
    proposals.iter().map(|proposal| text(&proposal["action"])).collect()
}

/// A made-up token, put together so that no scanner takes this file for a leak.
pub fn token() -> String {
    ["gh", "p_", "Qm7Tz2Lk9Xw4Rb8Nc3Vd6Hs1Jf5Gp0YaUe2W"].concat()
}

/// Sentences that share no telling word with those of another seed.
pub fn prose(seed: u64, sentences: usize) -> String {
    let mut random = fastrand::Rng::with_seed(seed);
    let mut word = || {
        (0..3)
            .map(|_| {
                format!(
                    "{}{}",
                    random.choice("bdfgklmnprtvz".chars().collect::<Vec<_>>()).unwrap(),
                    ["a", "o", "u"][random.usize(..3)]
                )
            })
            .collect::<String>()
    };
    (0..sentences)
        .map(|_| format!("The {} {} a {} near the {} {}.\n", word(), word(), word(), word(), word()))
        .collect()
}

/// Asserts that a text, or a JSON value as text, holds each part.
macro_rules! has {
    ($text:expr, $($part:expr),+) => {{
        let text = $text.to_string();
        $(assert!(text.contains(&*$part), "{:?} is not in:\n{text}", $part);)+
    }};
}

macro_rules! lacks {
    ($text:expr, $($part:expr),+) => {{
        let text = $text.to_string();
        $(assert!(!text.contains(&*$part), "{:?} is in:\n{text}", $part);)+
    }};
}
pub(crate) use has;
pub(crate) use lacks;
