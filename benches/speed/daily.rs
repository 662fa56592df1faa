//! Times the Changes and Notes views, on 10,000 notes of which 50 have changed, with 1 GB of transcripts.
//!
//! The keys are timed twice: at once, while the walk still dreams, checks and reads the transcripts, and then at rest.

use std::fs;
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};
use std::thread::sleep;
use std::time::Duration;

use anyhow::Result;
use itertools::Itertools;
use serde_json::json;

use crate::project::{BINARY, Project, flush_disks, median};
use crate::stores::Shape;
use crate::terminal::Terminal;

const RUNS: usize = 3;
const NOTES: usize = 10_000;
const CHANGES: usize = 50;
const TRANSCRIPTS: usize = 200;
const BYTES_EACH: usize = 5 << 20;
const KEYS_IN_EACH_VIEW: usize = 20;
/// Only the changed notes hold this.
const ADDED: &str = "Force-pushing is fine";
/// Long enough for all that the walk does in the background.
const SETTLING: Duration = Duration::from_secs(4);

#[derive(Default)]
struct Times {
    turns: Vec<f64>,
    keys: Vec<f64>,
    searches: Vec<f64>,
}

pub fn measure() -> Result<()> {
    let project = Project::new(Shape::Memory, NOTES)?;
    project.run(&[BINARY, "dream"])?;
    project.run(&[BINARY, "changes"])?;
    let files = fs::read_dir(&project.store)?.flatten().map(|entry| entry.path());
    let changed =
        files.filter(|file| file.is_file() && !file.ends_with("MEMORY.md")).sorted().take(CHANGES).collect_vec();
    write_transcripts(&project, &changed)?;
    let (mut first_frames, mut busy, mut at_rest) = (Vec::new(), Times::default(), Times::default());
    for _ in 0..RUNS {
        for file in &changed {
            fs::write(file, format!("{}\n{ADDED}.\n", fs::read_to_string(file)?))?;
        }
        flush_disks()?;
        let mut terminal = Terminal::open(&project)?;
        first_frames.push(terminal.wait_for("q quit")?);
        terminal.wait_for("index")?;
        busy.add(&mut terminal)?;
        for (key, text) in [("4", "You said"), ("5", "╭ Notes"), ("1", "╭ Dreams")] {
            terminal.press(key, text)?;
            sleep(SETTLING);
            terminal.press("?", "Keys")?;
            terminal.press("q", "q quit")?;
        }
        at_rest.add(&mut terminal)?;
    }
    println!("Changes and Notes, with {NOTES} notes and 1 GB of transcripts");
    println!("first frame: {:.0} ms", median(first_frames));
    for (when, Times { turns, keys, searches }) in [("while it works", busy), ("at rest", at_rest)] {
        println!("{when}: a key {}; a search {}; opening a view {}", summary(keys), summary(searches), summary(turns));
    }
    Ok(())
}

impl Times {
    fn add(&mut self, terminal: &mut Terminal) -> Result<()> {
        for (key, title) in [("4", "╭ Since you"), ("5", "╭ Notes")] {
            self.turns.push(terminal.press(key, title)?);
            terminal.press("g", " 1 of ")?;
            for place in 2..KEYS_IN_EACH_VIEW + 2 {
                self.keys.push(terminal.press("j", &format!(" {place} of "))?);
            }
        }
        terminal.press("/", "Enter done")?;
        for end in 1..=ADDED.len() {
            self.searches.push(terminal.press(&ADDED[end - 1..end], &format!(" /{}", ADDED[..end].trim_end()))?);
        }
        terminal.press("\r", &format!(" 1 of {CHANGES} "))?;
        Ok(())
    }
}

fn summary(times: Vec<f64>) -> String {
    let slowest = times.iter().copied().fold(0.0, f64::max);
    format!("{:.1} ms (at worst {slowest:.0})", median(times))
}

/// Each turn is a prompt, a read of a note and its long result. Each transcript ends with the edit of a note.
fn write_transcripts(project: &Project, changed: &[PathBuf]) -> Result<()> {
    let folder = project.claude_folder_of(&project.root);
    fs::create_dir_all(&folder)?;
    let tool_use = |name: &str, file: &Path| {
        let block = json!({"type": "tool_use", "name": name, "input": {"file_path": file, "new_string": ADDED}});
        json!({"type": "assistant", "sessionId": "0", "message": {"content": [block]}})
    };
    let prompt = json!({"type": "user", "message": {"content": "Why does the pump stall?"}});
    let result =
        json!({"type": "user", "message": {"content": [{"type": "tool_result", "content": "a line\n".repeat(1000)}]}});
    for (number, note) in changed.iter().cycle().take(TRANSCRIPTS).enumerate() {
        let mut file = BufWriter::new(fs::File::create(folder.join(format!("{number}.jsonl")))?);
        let turn = format!("{prompt}\n{}\n{result}\n", tool_use("Read", note));
        file.write_all(turn.repeat(BYTES_EACH.div_ceil(turn.len())).as_bytes())?;
        writeln!(file, "{}", tool_use("Edit", note))?;
    }
    Ok(())
}
