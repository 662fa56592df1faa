//! `demo`: a small project with a git history and five stores, for the real rules to dream over.
//!
//! The project is built from the folders in `assets/demo`, each unpacked over the ones before it. It is only written
//! into an empty folder, and none of the user's own stores is opened.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use include_dir::{Dir, DirEntry, include_dir};
use itertools::Itertools;
use regex::{Captures, Regex};

use super::dream;
use super::exit::Exit;
use super::output::{Output, warn};
use crate::agent::batch::Batch;
use crate::agent::intake::{self, Mode};
use crate::inbox::changes;
use crate::note::Hash;
use crate::pipeline;
use crate::provider::{Progress, Settings};
use crate::review::Inbox;
use crate::store::Clock;
use crate::words::pattern;
use crate::workspace::{Options, Search};

static ASSETS: Dir = include_dir!("$CARGO_MANIFEST_DIR/assets/demo");

/// What an agent that had read the code would hand in. It is checked like any other batch.
const HANDED_IN: &[u8] = include_bytes!("../../assets/demo/handed-in.json");

struct Commit {
    /// The folder in `assets/demo` whose files the commit adds.
    layer: &'static str,
    removes: &'static [&'static str],
    day: &'static str,
    subject: &'static str,
}

const HISTORY: [Commit; 4] = [
    Commit { layer: "1-start", removes: &[], day: "2026-01-12", subject: "Log harvests and plan watering" },
    Commit {
        layer: "2-release",
        removes: &["scripts/release.sh"],
        day: "2026-02-03",
        subject: "Move the release script under tools",
    },
    Commit {
        layer: "3-sensors",
        removes: &["orchard/serial_probe.py", "orchard/csv_export.py"],
        day: "2026-02-24",
        subject: "Read probes over MQTT and drop the CSV export",
    },
    Commit { layer: "4-frost", removes: &[], day: "2026-03-09", subject: "Send frost alerts" },
];

/// The stores, and then other tools' dreams about them. Neither is committed.
const UNCOMMITTED_LAYERS: [&str; 2] = ["5-stores", "6-foreign"];

/// What an agent adds to the end of these files after the reviewer's last look.
const APPENDED_LAYER: &str = "7-appended";

/// A made-up token for the demo to redact. It is kept in pieces, so that no scanner takes this file for a leak.
const TOKEN_PIECES: [&str; 4] = ["gh", "p_", "Demo0nly", "4NotReal7Token2Value9ForOrchard1"];

/// The project on disk, before any dream of ours.
pub struct Demo {
    root: PathBuf,
    inbox: Inbox,
}

impl Demo {
    /// Writes the project into `dir`, or into a temporary folder that outlasts the run.
    pub fn create(dir: Option<PathBuf>, clock: Clock) -> Result<Self> {
        let root = match dir {
            Some(dir) => dir,
            None => tempfile::Builder::new().prefix("dreamwalk-demo-").tempdir()?.keep().join("orchard"),
        };
        let cannot_write = format!("cannot write the demo in {}", root.display());
        fs::create_dir_all(&root).context(cannot_write.clone())?;
        let is_empty = fs::read_dir(&root)?.next().is_none();
        ensure!(is_empty, "{cannot_write}: it is not empty; name a new folder");
        write_project(&root).context(cannot_write)?;

        let search = Search {
            start: Some(root.clone()),
            project: Some(root.canonicalize()?),
            project_only: true,
            ..Search::default()
        };
        let inbox = Inbox::open(search.run()?, clock);
        for loaded in &inbox.stores {
            changes::look(&loaded.open)?;
        }
        unpack(&root, APPENDED_LAYER)?;
        let inbox = inbox.reopen();
        let stores = inbox.stores.iter().map(|loaded| &loaded.open).collect_vec();
        intake::hand_in(&stores, &Batch::read(HANDED_IN)?, Mode::Shelve)?;
        Ok(Self { root, inbox })
    }

    /// Dreams, and returns the inbox for the walk to open.
    ///
    /// No digest is printed: the user would see it only after the walk, and take it for the walk's result.
    pub fn dream_for_walk(self, out: Output) -> Result<Inbox> {
        for loaded in &self.inbox.stores {
            pipeline::dream(&loaded.open, &Options::default(), &Settings::default(), &Progress::default())?;
        }
        out.print_text(&format!("The demo is in {}.", self.root.display()));
        Ok(self.inbox.reopen())
    }

    /// Dreams, and prints the digest and how to open the walk.
    pub fn dream_and_print(self, out: Output) -> Result<Exit> {
        dream::dream_over_all(&self.inbox, &Options::default(), &Settings::default(), out)?;
        let root = self.root.display();
        out.print_text(&format!("The demo is in {root}. Open it with `dreamwalk -C {root}`."));
        Ok(Exit::Done)
    }
}

/// Without git, the files are still written.
fn write_project(root: &Path) -> Result<()> {
    let mut has_git = run_git(root, "", &["init", "--quiet", "--template=", "--initial-branch=main"]);
    for commit in &HISTORY {
        unpack(root, commit.layer)?;
        for file in commit.removes {
            fs::remove_file(root.join(file))?;
        }
        has_git = has_git && commit_all(root, commit);
    }
    if !has_git {
        warn("dreamwalk: git did not run, so the demo has no history, and shows no moved or deleted code");
    }
    for layer in UNCOMMITTED_LAYERS {
        unpack(root, layer)?;
    }
    Ok(())
}

fn unpack(root: &Path, layer: &str) -> Result<()> {
    let folder = ASSETS.get_dir(layer).context("a layer of the demo is missing")?;
    let hash_placeholder = pattern(r"\{\{hash (\S+)\}\}");
    let mut to_visit: Vec<&DirEntry> = folder.entries().iter().collect();
    while let Some(entry) = to_visit.pop() {
        to_visit.extend(entry.children());
        let DirEntry::File(file) = entry else { continue };
        // A dot-file is stored as `dot-name`, which packaging leaves alone.
        let path = root.join(file.path().strip_prefix(layer)?.to_string_lossy().replace("dot-", "."));
        let text = fill_placeholders(file.contents_utf8().unwrap_or_default(), root, &hash_placeholder);
        fs::create_dir_all(path.parent().unwrap_or(root))?;
        let earlier =
            if layer == APPENDED_LAYER { fs::read_to_string(&path).unwrap_or_default() } else { String::new() };
        fs::write(path, earlier + &text)?;
    }
    Ok(())
}

/// Replaces `{{token}}` with the made-up token, and `{{hash PATH}}` with the hash of a file that is already written.
fn fill_placeholders(template: &str, root: &Path, hash_placeholder: &Regex) -> String {
    let text = template.replace("{{token}}", &TOKEN_PIECES.concat());
    hash_placeholder.replace_all(&text, |found: &Captures| hash_of_file(&root.join(&found[1]))).into_owned()
}

fn hash_of_file(file: &Path) -> String {
    Hash::of(fs::read(file).unwrap_or_default()).to_string()
}

/// Returns whether the commit was made.
fn commit_all(root: &Path, commit: &Commit) -> bool {
    run_git(root, commit.day, &["add", "--all"])
        && run_git(root, commit.day, &["commit", "--quiet", "--message", commit.subject])
}

/// Returns whether git succeeded. It gets none of the user's settings, so that the history is the same everywhere.
fn run_git(root: &Path, day: &str, args: &[&str]) -> bool {
    let mut command = Command::new("git");
    command.env_clear();
    command.envs(env::vars_os().filter(|(name, _)| !name.to_string_lossy().starts_with("GIT_")));
    command.env("GIT_CONFIG_GLOBAL", "/dev/null");
    command.env("GIT_CONFIG_NOSYSTEM", "1");
    for role in ["AUTHOR", "COMMITTER"] {
        command.env(format!("GIT_{role}_NAME"), "dreamwalk demo");
        command.env(format!("GIT_{role}_EMAIL"), "demo@example.invalid");
        command.env(format!("GIT_{role}_DATE"), format!("{day}T12:00:00Z"));
    }
    command.args(args).current_dir(root).stdout(Stdio::null()).stderr(Stdio::null());
    command.status().is_ok_and(|status| status.success())
}
