//! `demo`: a small project with a git history and four stores, for the real engine to dream over.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use include_dir::{Dir, DirEntry, include_dir};
use regex::Captures;

use super::dream;
use super::output::{Output, warn};
use crate::note::Hash;
use crate::note::text::pattern;
use crate::pipeline;
use crate::provider::{Progress, Settings};
use crate::review::Inbox;
use crate::store::Clock;
use crate::workspace::{Options, Search};

static DEMO: Dir = include_dir!("$CARGO_MANIFEST_DIR/assets/demo");

/// Each commit: the folder in `assets/demo` that it adds, the files that it removes, its day and its subject.
const HISTORY: [(&str, &[&str], &str, &str); 4] = [
    ("1-start", &[], "2026-01-12", "Log harvests and plan watering"),
    ("2-release", &["scripts/release.sh"], "2026-02-03", "Move the release script under tools"),
    (
        "3-sensors",
        &["orchard/serial_probe.py", "orchard/csv_export.py"],
        "2026-02-24",
        "Read probes over MQTT and drop the CSV export",
    ),
    ("4-frost", &[], "2026-03-09", "Send frost alerts"),
];

pub fn run(dir: Option<PathBuf>, clock: Clock, out: Output, opens_walk: bool) -> Result<Inbox> {
    let root = match dir {
        Some(dir) => dir,
        None => tempfile::Builder::new().prefix("dreamwalk-demo-").tempdir()?.keep().join("orchard"),
    };
    let cannot = || format!("cannot write the demo in {}", root.display());
    fs::create_dir_all(&root).with_context(cannot)?;
    ensure!(fs::read_dir(&root)?.next().is_none(), "{}: it is not empty; name a new folder", cannot());
    write(&root).with_context(cannot)?;

    let mut search = Search { start: Some(root.clone()), project_only: true, ..Search::default() };
    search.project = Some(root.canonicalize()?);
    let inbox = Inbox::open(search.run()?, clock);
    let (options, settings) = (Options::default(), Settings::default());
    if opens_walk {
        // A digest would come to light only after the walk, and read as its result.
        inbox.stores.iter().try_for_each(|loaded| {
            pipeline::dream(&loaded.open, &options, &settings, &Progress::default()).map(drop)
        })?;
    } else {
        dream::pass(&inbox, &options, &settings, out)?;
    }
    out.text(&format!(
        "The demo is in {0}.{1}",
        root.display(),
        if opens_walk { String::new() } else { format!(" Open it with `dreamwalk -C {}`.", root.display()) }
    ));
    Ok(inbox.again())
}

fn write(root: &Path) -> Result<()> {
    let mut has_git = git(root, "", &["init", "--quiet", "--template=", "--initial-branch=main"]);
    for (layer, removed, day, subject) in HISTORY {
        unpack(root, layer)?;
        removed.iter().try_for_each(|file| fs::remove_file(root.join(file)))?;
        has_git = has_git
            && git(root, day, &["add", "--all"])
            && git(root, day, &["commit", "--quiet", "--message", subject]);
    }
    if !has_git {
        warn("dreamwalk: git did not run, so the demo has no history, and shows no moved or deleted code");
    }
    unpack(root, "5-stores")?;
    unpack(root, "6-foreign")
}

/// Dot-files are stored as `dot-name`, which packaging leaves alone.
fn unpack(root: &Path, layer: &str) -> Result<()> {
    let mut entries: Vec<_> = DEMO.get_dir(layer).context("a layer of the demo is missing")?.entries().iter().collect();
    let hashed = pattern(r"\{\{hash (\S+)\}\}");
    while let Some(entry) = entries.pop() {
        entries.extend(entry.children());
        let DirEntry::File(file) = entry else { continue };
        let path = root.join(file.path().strip_prefix(layer)?.to_string_lossy().replace("dot-", "."));
        // The made-up token is put together here, so that no scanner takes the source for a leak.
        let text = file
            .contents_utf8()
            .unwrap_or_default()
            .replace("{{token}}", &["gh", "p_", "Demo0nly", "4NotReal7Token2Value9ForOrchard1"].concat());
        let text = hashed.replace_all(&text, |found: &Captures| {
            Hash::of(fs::read(root.join(&found[1])).unwrap_or_default()).to_string()
        });
        fs::create_dir_all(path.parent().unwrap_or(root))?;
        fs::write(path, text.as_bytes())?;
    }
    Ok(())
}

/// With none of the user's settings, so that the history is the same everywhere.
fn git(root: &Path, day: &str, args: &[&str]) -> bool {
    let mut command = Command::new("git");
    command.env_clear().envs(std::env::vars_os().filter(|(name, _)| !name.to_string_lossy().starts_with("GIT_")));
    command.env("GIT_CONFIG_GLOBAL", "/dev/null").env("GIT_CONFIG_NOSYSTEM", "1");
    for role in ["AUTHOR", "COMMITTER"] {
        let keys = [
            ("NAME", "dreamwalk demo".to_owned()),
            ("EMAIL", "demo@example.invalid".into()),
            ("DATE", format!("{day}T12:00:00Z")),
        ];
        command.envs(keys.map(|(key, value)| (format!("GIT_{role}_{key}"), value)));
    }
    command
        .args(args)
        .current_dir(root)
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .status()
        .is_ok_and(|status| status.success())
}
