//! Times the walk in a pseudo-terminal, with 1,000 proposals and a 10,000-line ledger.

use std::fs;
use std::io::{Read, Write};
use std::thread::sleep;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use portable_pty::{CommandBuilder, PtySize, native_pty_system};
use serde_json::Value;

use crate::project::{BINARY, Project, flush_disks, median};
use crate::stores::Shape;

/// Each figure is the median over this many walks.
const RUNS: usize = 9;
const PROPOSALS: usize = 1000;
const LEDGER_LINES: usize = 10_000;
/// The note whose restoration is the first proposal.
const LONG_NOTE: &str = "long.md";
/// Ends a synchronised update, which is how the walk sends each frame.
const END_OF_FRAME: &[u8] = b"\x1b[?2026l";
/// The wait for what the walk does in the background on starting, before any key is timed.
const SETTLING: Duration = Duration::from_millis(500);
/// Twenty pages down.
const PAGING_KEYS: [&str; 20] = [" "; 20];
/// End, a page up, the other diff view, a line up, and Home.
const OTHER_KEYS: [&str; 5] = ["\x1b[F", "b", "v", "K", "\x1b[H"];

/// What one walk took. Times are in milliseconds.
struct Run {
    first_frame: f64,
    first_diff: f64,
    keys: Vec<f64>,
    /// `None` where there is no `/proc`.
    idle_ticks: Option<u64>,
}

/// `diff_lines` is the length of the first proposal's diff.
pub fn measure(diff_lines: usize) -> Result<()> {
    let project = busy_project(diff_lines)?;
    let runs = (0..RUNS).map(|_| walk_once(&project)).collect::<Result<Vec<_>>>()?;
    let first_frame = median(runs.iter().map(|run| run.first_frame).collect());
    let first_diff = median(runs.iter().map(|run| run.first_diff).collect());
    let keys: Vec<_> = runs.iter().flat_map(|run| run.keys.iter().copied()).collect();
    let slowest_key = keys.iter().copied().fold(0.0, f64::max);
    let idle_ticks = match runs.iter().filter_map(|run| run.idle_ticks).max() {
        Some(ticks) => ticks.to_string(),
        None => "not measured".to_owned(),
    };
    println!("The walk, with a first diff of {diff_lines} lines");
    println!("first frame: {first_frame:.0} ms, and {first_diff:.0} ms with the diff");
    println!("a key: {:.1} ms, at worst {slowest_key:.1} ms", median(keys));
    println!("CPU ticks in an idle second: {idle_ticks}");
    Ok(())
}

fn busy_project(diff_lines: usize) -> Result<Project> {
    let project = Project::new(Shape::Memory, 0)?;
    // Each of these has old open work, which in a strict dream is a proposal of its own.
    for number in 0..PROPOSALS {
        let note = format!("{}## TODO\n\n- Job {number}\n", old_header(&format!("n{number}")));
        fs::write(project.store.join(format!("n{number}.md")), note)?;
    }
    let mut long = old_header("long");
    for number in 0..diff_lines {
        long += &format!("- Line {number} has `code_{number}` and **bold** words, like the lines of a real note.\n");
    }
    fs::write(project.store.join(LONG_NOTE), long)?;
    project.run(&[BINARY, "dream", "--strict"])?;
    fs::remove_file(project.store.join(LONG_NOTE))?;
    project.run(&[BINARY, "dream", "--strict"])?;
    fill_ledger(&project)?;
    project.run(&[BINARY, "dream", "--strict", "--limit", &PROPOSALS.to_string()])?;
    let listed: Value = serde_json::from_slice(&project.run(&[BINARY, "list", "--json"])?.stdout)?;
    ensure!(listed["proposals"].as_array().map(Vec::len) == Some(PROPOSALS), "the walk has too few proposals");
    flush_disks()?;
    Ok(project)
}

fn old_header(name: &str) -> String {
    format!("---\nname: {name}\ndescription: About {name}\ntype: project\ndate: 2020-01-01\n---\n")
}

/// Accepts the second proposal, and copies its line of the ledger under many ids.
fn fill_ledger(project: &Project) -> Result<()> {
    const ID_KEY: &str = "\"proposal_id\":\"";
    let listed: Value = serde_json::from_slice(&project.run(&[BINARY, "list", "--json"])?.stdout)?;
    let second = listed["proposals"][1]["id"].as_str().context("there is no second proposal")?;
    project.run(&[BINARY, "accept", second])?;
    let ledger = project.notebooks().join("memory/ledger.md");
    let line = fs::read_to_string(&ledger)?;
    ensure!(line.contains(ID_KEY), "the ledger's line has no id: {line}");
    let lines: String = (0..LEDGER_LINES).map(|number| line.replace(ID_KEY, &format!("{ID_KEY}{number}"))).collect();
    fs::write(&ledger, lines)?;
    Ok(())
}

fn walk_once(project: &Project) -> Result<Run> {
    let pty = native_pty_system().openpty(PtySize { rows: 50, cols: 200, ..PtySize::default() })?;
    let mut output = pty.master.try_clone_reader()?;
    let mut input = pty.master.take_writer()?;
    let mut command = CommandBuilder::new(BINARY);
    command.env_clear();
    for (name, value) in project.env() {
        command.env(name, value);
    }
    command.cwd(&project.root);

    let started = Instant::now();
    let mut child = pty.slave.spawn_command(command)?;
    // With our copy closed, a walk that dies ends the output, and is not waited on for ever.
    drop(pty.slave);
    wait_for_frame_with(&PROPOSALS.to_string(), &mut output)?;
    let first_frame = milliseconds_since(started);
    wait_for_frame_with(LONG_NOTE, &mut output)?;
    let first_diff = milliseconds_since(started);

    sleep(SETTLING);
    let mut keys = Vec::new();
    for key in PAGING_KEYS.into_iter().chain(OTHER_KEYS) {
        input.write_all(key.as_bytes())?;
        let pressed = Instant::now();
        wait_for_frame_with("", &mut output)?;
        keys.push(milliseconds_since(pressed));
    }
    let idle_ticks = child.process_id().and_then(ticks_in_a_second);
    child.kill()?;
    child.wait()?;
    Ok(Run { first_frame, first_diff, keys, idle_ticks })
}

fn wait_for_frame_with(text: &str, output: &mut impl Read) -> Result<()> {
    let mut seen = Vec::new();
    let mut buffer = [0; 1 << 16];
    while !(seen.ends_with(END_OF_FRAME) && String::from_utf8_lossy(&seen).contains(text)) {
        let length = output.read(&mut buffer)?;
        ensure!(length > 0, "the walk ended");
        seen.extend(&buffer[..length]);
    }
    Ok(())
}

fn milliseconds_since(start: Instant) -> f64 {
    start.elapsed().as_secs_f64() * 1000.0
}

fn ticks_in_a_second(process: u32) -> Option<u64> {
    let before = cpu_ticks(process)?;
    sleep(Duration::from_secs(1));
    Some(cpu_ticks(process)? - before)
}

/// The process's time in user and kernel mode, which are the 14th and 15th fields of its `stat`.
fn cpu_ticks(process: u32) -> Option<u64> {
    let stat = fs::read_to_string(format!("/proc/{process}/stat")).ok()?;
    stat.split(' ').skip(13).take(2).map(|ticks| ticks.parse::<u64>().ok()).sum()
}
