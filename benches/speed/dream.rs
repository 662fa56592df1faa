//! The table of first dreams: for each generated store, the time, the peak memory and the duplicates found.

use std::path::Path;
use std::time::Instant;

use anyhow::{Result, ensure};
use serde::Deserialize;

use crate::project::{BINARY, Project, median};
use crate::stores::{FAULT_EVERY, Shape};

/// Each time in the table is the median of this many runs.
const ROUNDS: usize = 5;
/// `memory-lint` is left out above this many notes, to keep the benchmark short.
const MOST_NOTES_TO_LINT: usize = 10_000;
const LINT_CONFIG: &str = "version: 1
corpus_root: .claude/memory
profiles:
  notes: {include: ['*.md'], checks: {links: true, frontmatter: {required_keys: [name, description]}}}
indexes: [{path: MEMORY.md, include: ['*.md']}]
";
const NOT_MEASURED: &str = "-";

/// In seconds.
struct Times {
    floor: f64,
    dream: f64,
    second_dream: f64,
    peer: Option<PeerTime>,
}

struct PeerTime {
    program: &'static str,
    seconds: f64,
}

#[derive(Deserialize)]
struct Duplicate {
    severity: String,
    path: String,
    subject: String,
}

pub fn print_head() {
    println!(
        "| Store | Notes | Floor | First dream | × floor | Second dream | Peak | Peer | Planted duplicates found |"
    );
    println!("|---|---|---|---|---|---|---|---|---|");
}

pub fn print_row(shape: Shape, notes: usize) -> Result<()> {
    let project = Project::new(shape, notes)?;
    let found = match shape {
        Shape::NearIdentical | Shape::Imported => NOT_MEASURED.to_owned(),
        Shape::Memory | Shape::Learned => duplicates_found(&project, notes)?,
    };
    println!("| {} | {notes} | {} | {found} |", shape.name(), figures(&project, shape, notes)?);
    Ok(())
}

pub fn print_row_for_folder(folder: &Path) -> Result<()> {
    let project = Project::around(folder)?;
    let notes = project.listed(&["notes"], "notes")?.len();
    ensure!(notes > 0, "dreamwalk finds no note in {}", folder.display());
    println!("| {} | {notes} | {} | {NOT_MEASURED} |", folder.display(), figures(&project, Shape::Memory, notes)?);
    Ok(())
}

fn figures(project: &Project, shape: Shape, notes: usize) -> Result<String> {
    std::fs::write(project.root.join("lint.yaml"), LINT_CONFIG)?;
    let Times { floor, dream, second_dream, peer } = times(project, shape, notes)?;
    let peak = peak_memory(project)?;
    let peer = match peer {
        Some(PeerTime { program, seconds }) => format!("{program} {seconds:.2} s ({:.1}×)", seconds / dream),
        None => NOT_MEASURED.to_owned(),
    };
    Ok(format!("{floor:.3} s | {dream:.3} s | {:.1} | {second_dream:.3} s | {peak} | {peer}", dream / floor))
}

/// The command of another tool that checks a store of this shape.
fn peer_for(shape: Shape, notes: usize) -> Option<[&'static str; 3]> {
    match shape {
        Shape::Learned => Some(["perk", "learn", "docs-check"]),
        Shape::Memory | Shape::Imported if notes <= MOST_NOTES_TO_LINT => {
            Some(["memory-lint", "--config", "lint.yaml"])
        }
        _ => None,
    }
}

/// They run in turns, so that a busy spell of the machine falls on all of them.
fn times(project: &Project, shape: Shape, notes: usize) -> Result<Times> {
    let hash_every_note = format!("find {} -name '*.md' -print0 | xargs -0 sha256sum", shape.folder());
    let peer = peer_for(shape, notes);
    let mut floor_times = Vec::new();
    let mut dream_times = Vec::new();
    let mut second_times = Vec::new();
    let mut peer_times = Vec::new();
    for _ in 0..ROUNDS {
        project.forget_dreams()?;
        floor_times.push(project.time(&["sh", "-c", &hash_every_note])?);
        dream_times.push(project.time(&[BINARY, "dream"])?);
        second_times.push(project.time(&[BINARY, "dream"])?);
        if let Some(peer) = &peer {
            peer_times.extend(time_if_installed(project, peer)?);
        }
    }
    let peer = match peer {
        Some([program, ..]) if !peer_times.is_empty() => Some(PeerTime { program, seconds: median(peer_times) }),
        _ => None,
    };
    Ok(Times { floor: median(floor_times), dream: median(dream_times), second_dream: median(second_times), peer })
}

/// The stores have faults for a peer to find, so its exit status cannot tell whether it did its work. Its report can.
fn time_if_installed(project: &Project, peer: &[&str]) -> Result<Option<f64>> {
    let started = Instant::now();
    let Ok(output) = project.command(peer).output() else { return Ok(None) };
    let seconds = started.elapsed().as_secs_f64();
    let names_a_note = String::from_utf8_lossy(&output.stdout).contains(".md");
    ensure!(names_a_note, "{peer:?} reported on no note: {}", String::from_utf8_lossy(&output.stderr));
    Ok(Some(seconds))
}

pub fn peak_memory(project: &Project) -> Result<String> {
    project.forget_dreams()?;
    Ok(project.cost(&[BINARY, "dream"]).map_or(NOT_MEASURED.to_owned(), |cost| format!("{} MB", cost.megabytes)))
}

/// Such as "9 of 10, 0 false".
fn duplicates_found(project: &Project, notes: usize) -> Result<String> {
    let findings = project.listed(&["check", "--rule", "duplicate"], "findings")?;
    let findings: Vec<Duplicate> = serde_json::from_value(findings.into())?;
    let sure = findings.iter().filter(|finding| finding.severity == "warning");
    let (planted, others): (Vec<_>, Vec<_>) = sure.partition(|finding| finding.is_planted());
    Ok(format!("{} of {}, {} false", planted.len(), notes / FAULT_EVERY, others.len()))
}

impl Duplicate {
    /// The planted pairs are notes 0 and 1 of each hundred.
    fn is_planted(&self) -> bool {
        match (note_number(&self.path), note_number(&self.subject)) {
            (Some(one), Some(other)) => one.abs_diff(other) == 1 && one.min(other) % FAULT_EVERY == 0,
            _ => false,
        }
    }
}

/// 12 for `n12.md`.
fn note_number(path: &str) -> Option<usize> {
    path.trim_matches(|letter: char| !letter.is_ascii_digit()).parse().ok()
}
