//! Times the release binary beside the floor and its peers.
//!
//! `cargo bench --bench speed [-- SIZE…]`. `memory-lint` and `perk` are timed if they are on the PATH,
//! and peak memory is taken from GNU time if it is installed.

mod stores;
mod walk;

use std::ffi::OsString;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Context, Result};
use itertools::Itertools;
use serde_json::Value;
use stores::{FAULT_EVERY, Shape};

const BINARY: &str = env!("CARGO_BIN_EXE_dreamwalk");
const LINT_CONFIG: &str = "version: 1
corpus_root: .claude/memory
profiles:
  notes: {include: [n*.md], checks: {links: true, frontmatter: {required_keys: [name, description]}}}
indexes: [{path: MEMORY.md, include: [n*.md]}]
";
const ROUNDS: usize = 5;
const GNU_TIME: &str = "/usr/bin/time";

struct Project {
    scratch: tempfile::TempDir,
    root: PathBuf,
}

impl Project {
    fn new(shape: Shape, notes: usize) -> Result<Self> {
        let scratch = tempfile::tempdir()?;
        let root = scratch.path().join("project");
        stores::write(&root, shape, notes)?;
        std::fs::write(root.join("lint.yaml"), LINT_CONFIG)?;
        Command::new("sync").status()?;
        Ok(Self { scratch, root })
    }

    fn env(&self) -> Vec<(&'static str, OsString)> {
        let scratch = ["HOME", "CLAUDE_CONFIG_DIR", "XDG_CONFIG_HOME"]
            .map(|name| (name, self.scratch.path().join("home").into()));
        scratch.into_iter().chain(std::env::var_os("PATH").map(|path| ("PATH", path))).collect()
    }

    fn command(&self, words: &[&str]) -> Command {
        let mut command = Command::new(words[0]);
        command.args(&words[1..]).env_clear().envs(self.env()).current_dir(&self.root).stdin(Stdio::null());
        command
    }

    /// In seconds, or `None` if the program is not there.
    fn time(&self, words: &[&str]) -> Option<f64> {
        let started = Instant::now();
        self.command(words).output().ok().map(|_| started.elapsed().as_secs_f64())
    }
}

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

fn dream(name: &str, shape: Shape, notes: usize) -> Result<()> {
    let (project, folder) = (Project::new(shape, notes)?, shape.folder());
    let forget = || drop(std::fs::remove_dir_all(project.root.join(folder).with_file_name(".dreamwalk")));
    let floor = ["sh", "-c", &format!("find {folder} -name '*.md' -print0 | xargs -0 sha256sum")];
    let peer = match shape {
        Shape::Learned => Some(["perk", "learn", "docs-check"]),
        Shape::Memory if notes <= 10_000 => Some(["memory-lint", "--config", "lint.yaml"]),
        _ => None,
    };
    // In turns, so that a busy spell of the machine falls on all three.
    let round = |_| {
        forget();
        (project.time(&floor), project.time(&[BINARY, "dream"]), peer.and_then(|peer| project.time(&peer)))
    };
    let times: (Vec<_>, Vec<_>, Vec<_>) = (0..ROUNDS).map(round).multiunzip();
    let [floor, ours, theirs] = <[_; 3]>::from(times).map(|times| times.into_iter().collect::<Option<_>>().map(median));
    let (floor, ours) = floor.zip(ours).context("the floor or dreamwalk did not run")?;
    forget();
    let peak = project.command(&[GNU_TIME, "-f", "%M", BINARY, "dream"]).output().ok();
    let peak = peak.and_then(|output| String::from_utf8(output.stderr).ok()?.lines().last()?.parse::<u64>().ok());

    let checked: Value = serde_json::from_slice(&project.command(&[BINARY, "check", "--json"]).output()?.stdout)?;
    let number = |path: &Value| path.as_str()?.trim_matches(|c: char| !c.is_ascii_digit()).parse::<usize>().ok();
    let pairs = checked["findings"]
        .as_array()
        .into_iter()
        .flatten()
        .filter(|finding| finding["rule"] == "duplicate" && finding["severity"] == "warning");
    let (planted, false_ones): (Vec<_>, Vec<_>) = pairs.partition(|finding| {
        number(&finding["path"])
            .zip(number(&finding["subject"]))
            .is_some_and(|(a, b)| a.abs_diff(b) == 1 && a.min(b) % FAULT_EVERY == 0)
    });
    let cells = [
        format!("{name} | {notes} | {floor:.3} s | {ours:.3} s | {:.1}", ours / floor),
        peak.map_or("-".into(), |kilobytes| format!("{} MB", kilobytes / 1024)),
        peer.zip(theirs)
            .map_or("-".into(), |([peer, ..], theirs)| format!("{peer} {theirs:.2} s ({:.1}×)", theirs / ours)),
        if shape == Shape::NearIdentical {
            "-".into()
        } else {
            format!("{} of {}, {} false", planted.len(), notes / FAULT_EVERY, false_ones.len())
        },
    ];
    println!("| {} |", cells.join(" | "));
    Ok(())
}

fn main() -> Result<()> {
    let asked = std::env::args().filter_map(|arg| arg.parse().ok()).collect_vec();
    let sizes = if asked.is_empty() { vec![100, 1_000, 10_000, 100_000] } else { asked };
    println!(
        "| Store | Notes | Floor | First dream | × floor | Peak | Peer | Planted duplicates found |\n|---|---|---|---|---|---|---|---|"
    );
    sizes.iter().try_for_each(|notes| dream("memory", Shape::Memory, *notes))?;
    dream("learned", Shape::Learned, 10_000)?;
    dream("near-identical", Shape::NearIdentical, 5_000)?;

    let small = Project::new(Shape::Memory, 200)?;
    small.command(&[BINARY, "dream"]).output()?;
    for args in [&["status"][..], &["hook", "session-start"]] {
        println!(
            "{} on 200 notes: {:.1} ms",
            args.join(" "),
            1000.0 * median((0..21).filter_map(|_| small.time(&[&[BINARY], args].concat())).collect())
        );
    }
    [10, 10_000].into_iter().try_for_each(walk::measure)
}
