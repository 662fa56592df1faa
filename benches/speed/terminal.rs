//! The walk in a pseudo-terminal of 200 by 50, and how long its frames take. Times are in milliseconds.

use std::io::{Read, Write};
use std::num::NonZeroU16;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use portable_pty::{Child, CommandBuilder, MasterPty, PtySize, native_pty_system};

use crate::project::{BINARY, Project};

const ROWS: u16 = 50;
const COLUMNS: u16 = 200;
/// Ends a synchronised update, which is how the walk sends each frame.
const END_OF_FRAME: &[u8] = b"\x1b[?2026l";

pub struct Terminal {
    child: Box<dyn Child + Send + Sync>,
    output: Box<dyn Read + Send>,
    input: Box<dyn Write + Send>,
    screen: vt100::Parser,
    /// When the walk was started, or the last key pressed.
    since: Instant,
    _master: Box<dyn MasterPty + Send>,
}

impl Terminal {
    pub fn open(project: &Project) -> Result<Self> {
        let pty = native_pty_system().openpty(PtySize { rows: ROWS, cols: COLUMNS, ..PtySize::default() })?;
        let mut command = CommandBuilder::new(BINARY);
        command.env_clear();
        for (name, value) in project.env() {
            command.env(name, value);
        }
        command.cwd(&project.root);
        let (rows, columns) =
            NonZeroU16::new(ROWS).zip(NonZeroU16::new(COLUMNS)).context("the terminal has no size")?;
        let (output, input) = (pty.master.try_clone_reader()?, pty.master.take_writer()?);
        let screen = vt100::Parser::new(rows, columns, 0);
        let since = Instant::now();
        // Our end of the slave is dropped here, so a walk that dies ends the output, and is not waited on for ever.
        Ok(Self { child: pty.slave.spawn_command(command)?, output, input, screen, since, _master: pty.master })
    }

    pub fn process(&self) -> Option<u32> {
        self.child.process_id()
    }

    /// The time from a key to the next frame that shows `text`.
    pub fn press(&mut self, key: &str, text: &str) -> Result<f64> {
        self.since = Instant::now();
        self.input.write_all(key.as_bytes())?;
        self.wait_for(text)
    }

    pub fn contents(&self) -> String {
        self.screen.screen().contents()
    }

    /// The time from the start, or from the last key, to the next frame that shows `text`.
    pub fn wait_for(&mut self, text: &str) -> Result<f64> {
        let mut buffer = [0; 1 << 16];
        let mut seen = Vec::new();
        loop {
            let length = self.output.read(&mut buffer)?;
            let elapsed = self.since.elapsed();
            ensure!(length > 0, "the walk ended");
            self.screen.process(&buffer[..length]);
            seen.extend(&buffer[..length]);
            if seen.ends_with(END_OF_FRAME) && self.contents().contains(text) {
                return Ok(elapsed.as_secs_f64() * 1000.0);
            }
        }
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
