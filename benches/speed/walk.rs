//! Times the walk in a pseudo-terminal, with 1,000 proposals and a 10,000-line ledger.

use std::fs;
use std::thread::sleep;
use std::time::Duration;

use anyhow::{Context, Result, ensure};

use crate::project::{BINARY, Project, flush_disks, median};
use crate::stores::Shape;
use crate::terminal::Terminal;

/// Each figure is the median over this many walks.
const RUNS: usize = 9;
const PROPOSALS: usize = 1000;
const LEDGER_LINES: usize = 10_000;
/// The note whose restoration is the first proposal.
const LONG_NOTE: &str = "long.md";
/// The wait for what the walk does in the background on starting, before any key is timed.
const SETTLING: Duration = Duration::from_millis(500);
/// Twenty pages down.
const PAGING_KEYS: [&str; 20] = [" "; 20];
/// In a diff of this many lines, each of the keys has somewhere to go.
const FEWEST_LINES_TO_PAGE: usize = 2000;
/// End, a page up, the diff alone on the screen, a line up, and Home.
const OTHER_KEYS: [&str; 5] = ["\x1b[F", "b", "z", "K", "\x1b[H"];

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
    let runs = (0..RUNS).map(|_| walk_once(&project, diff_lines)).collect::<Result<Vec<_>>>()?;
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
    ensure!(project.listed(&["list"], "proposals")?.len() == PROPOSALS, "the walk has too few proposals");
    flush_disks()?;
    Ok(project)
}

fn old_header(name: &str) -> String {
    format!("---\nname: {name}\ndescription: About {name}\ntype: project\ndate: 2020-01-01\n---\n")
}

/// Accepts the second proposal, and copies its line of the ledger under many ids.
fn fill_ledger(project: &Project) -> Result<()> {
    const ID_KEY: &str = "\"proposal_id\":\"";
    let proposals = project.listed(&["list"], "proposals")?;
    let second =
        proposals.get(1).and_then(|proposal| proposal["id"].as_str()).context("there is no second proposal")?;
    project.run(&[BINARY, "accept", second])?;
    let ledger = project.notebooks().join("memory/ledger.md");
    let line = fs::read_to_string(&ledger)?;
    ensure!(line.contains(ID_KEY), "the ledger's line has no id: {line}");
    let lines: String = (0..LEDGER_LINES).map(|number| line.replace(ID_KEY, &format!("{ID_KEY}{number}"))).collect();
    fs::write(&ledger, lines)?;
    Ok(())
}

fn walk_once(project: &Project, diff_lines: usize) -> Result<Run> {
    let mut terminal = Terminal::open(project)?;
    let first_frame = terminal.wait_for(&PROPOSALS.to_string())?;
    let first_diff = terminal.wait_for(LONG_NOTE)?;
    sleep(SETTLING);
    // The frames that were drawn meanwhile must not pass for the answer to a key.
    terminal.press("?", "Keys")?;
    terminal.press("q", "q quit")?;
    let mut keys = Vec::new();
    for key in PAGING_KEYS.into_iter().chain(OTHER_KEYS) {
        let before = terminal.contents();
        keys.push(terminal.press(key, "")?);
        ensure!(diff_lines < FEWEST_LINES_TO_PAGE || terminal.contents() != before, "{key:?} changed nothing");
    }
    let idle_ticks = terminal.process().and_then(ticks_in_a_second);
    Ok(Run { first_frame, first_diff, keys, idle_ticks })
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
