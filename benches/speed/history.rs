//! What reading a history costs, beside `git log -p -U0`: on a generated one, or on a checkout that is named.

use std::fmt::Write as _;
use std::fs::File;
use std::path::Path;
use std::process::Stdio;
use std::time::Instant;

use anyhow::{Result, ensure};

use crate::dream::peak_memory;
use crate::project::{BINARY, Project, median};
use crate::stores::Shape;

const ROUNDS: usize = 5;
const FILES: usize = 2_000;
const FUNCTIONS_PER_FILE: usize = 20;

/// Each commit replaces a function in one file. A note names the first that went.
pub fn measure_generated(commits: usize) -> Result<()> {
    let project = Project::new(Shape::Memory, 10)?;
    let branch = String::from_utf8(project.run(&["git", "symbolic-ref", "HEAD"])?.stdout)?;
    let script = project.root.with_file_name("commits");
    std::fs::write(&script, import_script(branch.trim(), commits)?)?;
    ensure!(project.command(&["git", "fast-import", "--quiet"]).stdin(File::open(script)?).status()?.success());
    project.run(&["git", "reset", "--quiet", "--hard"])?;
    std::fs::write(project.store.join("old.md"), "Figs ripen late. Call `step_0_0` first.\n")?;
    let printed = String::from_utf8(project.run(&[BINARY, "dream", "--rule", "dead-name"])?.stdout)?;
    ensure!(printed.contains("step_0_0"), "the oldest removal was not found");
    measure(&format!("{commits} generated commits"), &project)
}

fn import_script(branch: &str, commits: usize) -> Result<String> {
    let mut script = String::new();
    for commit in 0..commits {
        let (file, first) = (commit % FILES, commit / FILES);
        let function = |n| format!("def step_{file}_{n}(bed):\n    return bed.soak_{n}(level_{file})\n\n");
        let text: String = (first..first + FUNCTIONS_PER_FILE).map(function).collect();
        let from = if commit == 0 { format!("from {branch}^0\n") } else { String::new() };
        writeln!(script, "commit {branch}\ncommitter b <b@example.invalid> {} +0000\ndata 0", 1_700_000_000 + commit)?;
        writeln!(script, "{from}M 644 inline code/p{}/f{file}.py\ndata {}\n{text}", file % 40, text.len())?;
    }
    Ok(script)
}

/// The checkout is cloned first, so nothing is written into it. `store` is a folder that it tracks.
pub fn measure_checkout(checkout: &Path, store: &str) -> Result<()> {
    measure(&checkout.display().to_string(), &Project::cloned(checkout, store)?)
}

fn measure(name: &str, project: &Project) -> Result<()> {
    let (mut logs, mut firsts, mut seconds) = (Vec::new(), Vec::new(), Vec::new());
    for _ in 0..ROUNDS {
        let started = Instant::now();
        ensure!(project.command(&["git", "log", "-p", "-U0"]).stdout(Stdio::null()).status()?.success());
        logs.push(started.elapsed().as_secs_f64());
        project.forget_dreams()?;
        firsts.push(project.time(&[BINARY, "dream"])?);
        seconds.push(project.time(&[BINARY, "dream"])?);
    }
    let [log, first, second] = [logs, firsts, seconds].map(median);
    println!(
        "{name}: git log {log:.2} s, first dream {first:.2} s ({:.2}×), second {second:.2} s ({:.2}×), peak {}",
        first / log,
        second / log,
        peak_memory(project)?
    );
    Ok(())
}
