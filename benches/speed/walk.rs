//! The walk in a pseudo-terminal, with 1,000 proposals and a 10,000-line ledger.

use std::fs;
use std::io::{Read, Write};
use std::process::Command;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use portable_pty::{CommandBuilder, PtySize, native_pty_system};

use super::stores::Shape;
use super::{BINARY, Project, median};

const RUNS: usize = 9;
const END_OF_FRAME: &[u8] = b"\x1b[?2026l";

/// `long_lines` is the length of the first proposal's diff.
fn busy_project(long_lines: usize) -> Result<Project> {
    let project = Project::new(Shape::Memory, 0)?;
    let store = project.root.join(Shape::Memory.folder());
    let header =
        |name: &str| format!("---\nname: {name}\ndescription: About {name}\ntype: project\ndate: 2020-01-01\n---\n");
    for n in 0..1000 {
        fs::write(store.join(format!("n{n}.md")), format!("{}## TODO\n\n- Job {n}\n", header(&format!("n{n}"))))?;
    }
    let long: String = (0..long_lines)
        .map(|n| format!("- Line {n} has `code_{n}` and **bold** words, like the lines of a real note.\n"))
        .collect();
    fs::write(store.join("long.md"), header("long") + &long)?;
    project.command(&[BINARY, "dream"]).output()?;
    // Its return is the first proposal.
    fs::remove_file(store.join("long.md"))?;
    project.command(&[BINARY, "dream"]).output()?;
    let listed: serde_json::Value =
        serde_json::from_slice(&project.command(&[BINARY, "list", "--json"]).output()?.stdout)?;
    project.command(&[BINARY, "accept", listed["proposals"][1]["id"].as_str().unwrap_or_default()]).output()?;
    let ledger = store.with_file_name(".dreamwalk/memory/ledger.md");
    let line = fs::read_to_string(&ledger)?;
    fs::write(
        &ledger,
        (0..10_000).map(|n| line.replace("\"proposal_id\":\"", &format!("\"proposal_id\":\"{n}"))).collect::<String>(),
    )?;
    project.command(&[BINARY, "dream", "--limit", "1000"]).output()?;
    Ok(project)
}

pub fn measure(long_lines: usize) -> Result<()> {
    let project = busy_project(long_lines)?;
    Command::new("sync").status()?;
    let (mut firsts, mut diffs, mut keys, mut ticks) = (Vec::new(), Vec::new(), Vec::new(), None);
    for _ in 0..RUNS {
        let pty = native_pty_system().openpty(PtySize { rows: 50, cols: 200, ..PtySize::default() })?;
        let (mut output, mut input) = (pty.master.try_clone_reader()?, pty.master.take_writer()?);
        let mut command = CommandBuilder::new(BINARY);
        command.env_clear();
        project.env().into_iter().for_each(|(name, value)| command.env(name, value));
        command.cwd(&project.root);
        let mut frame_with = |text: &str| -> Result<f64> {
            let (started, mut seen, mut buffer) = (Instant::now(), Vec::new(), [0; 1 << 16]);
            while !seen.ends_with(END_OF_FRAME) || !String::from_utf8_lossy(&seen).contains(text) {
                let length = output.read(&mut buffer)?;
                ensure!(length > 0, "the walk ended");
                seen.extend(&buffer[..length]);
            }
            Ok(started.elapsed().as_secs_f64() * 1000.0)
        };
        let started = Instant::now();
        let mut child = pty.slave.spawn_command(command)?;
        frame_with("1000")?;
        firsts.push(started.elapsed().as_secs_f64() * 1000.0);
        frame_with("long.md")?;
        diffs.push(started.elapsed().as_secs_f64() * 1000.0);
        std::thread::sleep(Duration::from_millis(500));
        for key in [" "; 20].into_iter().chain(["\x1b[F", "b", "v", "K", "\x1b[H"]) {
            input.write_all(key.as_bytes())?;
            keys.push(frame_with("")?);
        }
        let used = || {
            let stat = fs::read_to_string(format!("/proc/{}/stat", child.process_id()?)).ok()?;
            stat.split(' ').skip(13).take(2).map(|ticks| ticks.parse::<u64>().ok()).sum::<Option<u64>>()
        };
        let before = used();
        std::thread::sleep(Duration::from_secs(1));
        ticks = ticks.max(used().zip(before).map(|(after, before)| after - before));
        child.kill().and_then(|()| child.wait())?;
    }
    let slowest = keys.iter().copied().fold(0.0, f64::max);
    println!("The walk, with a first diff of {long_lines} lines");
    println!("first frame: {:.0} ms, and {:.0} ms with the diff", median(firsts), median(diffs));
    println!("a key: {:.1} ms, at worst {slowest:.1} ms", median(keys));
    println!("CPU ticks in an idle second: {}", ticks.map_or("not measured".into(), |ticks| ticks.to_string()));
    Ok(())
}
