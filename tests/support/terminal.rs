//! The walk in a pseudo-terminal. Tests wait for text in a whole frame, never for time.

use std::io::{Read, Write};
use std::num::NonZeroU16;
use std::sync::LazyLock;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Duration;

use portable_pty::{Child, CommandBuilder, MasterPty, PtySize, native_pty_system};
use regex::Regex;

use super::binary::BINARY;
use super::files::SETTINGS;
use super::world::World;

pub const ENTER: &str = "\r";
pub const ESC: &str = "\x1b";
/// Ends a synchronised update, which is how the walk sends each frame.
const END_OF_FRAME: &[u8] = b"\x1b[?2026l";
/// A walk that is silent for this long is taken to be stuck, even on a busy machine.
const PATIENCE: Duration = Duration::from_secs(30);
/// Starts the selected row of the list.
const SELECTED: &str = "│▶";

pub struct Walk {
    pub child: Box<dyn Child + Send + Sync>,
    pub parser: vt100::Parser,
    /// Every byte that the walk has written.
    pub raw: Vec<u8>,
    output: Receiver<Vec<u8>>,
    input: Box<dyn Write + Send>,
    _master: Box<dyn MasterPty + Send>,
}

impl Walk {
    /// Starts the walk with no dream on opening, so that it shows only what the test has dreamt.
    pub fn open(world: &World, columns: u16, rows: u16, args: &[&str]) -> Self {
        let settings = std::fs::read_to_string(world.project.join(SETTINGS)).unwrap_or_default();
        if !settings.contains("dream_on_open") {
            world.write(SETTINGS, format!("dream_on_open = false\n{settings}"));
        }
        Self::open_as_set(world, columns, rows, args)
    }

    /// Starts the walk, and waits for its first frame.
    pub fn open_as_set(world: &World, columns: u16, rows: u16, args: &[&str]) -> Self {
        let mut command = command_in(world, BINARY);
        command.args(args);
        Self::run(command, columns, rows)
    }

    /// Runs a command that starts the walk, and waits for its first frame.
    pub fn run(command: CommandBuilder, columns: u16, rows: u16) -> Self {
        let pty = native_pty_system().openpty(PtySize { rows, cols: columns, ..PtySize::default() }).unwrap();
        let mut walk = Self {
            child: pty.slave.spawn_command(command).unwrap(),
            parser: vt100::Parser::new(NonZeroU16::new(rows).unwrap(), NonZeroU16::new(columns).unwrap(), 0),
            raw: Vec::new(),
            output: read_in_background(pty.master.try_clone_reader().unwrap()),
            input: pty.master.take_writer().unwrap(),
            _master: pty.master,
        };
        walk.see("q quit");
        walk
    }

    /// Presses keys, and waits for nothing.
    pub fn send(&mut self, keys: &str) -> &mut Self {
        self.input.write_all(keys.as_bytes()).unwrap();
        self
    }

    /// Presses keys, then waits for a whole frame that shows `text`.
    #[track_caller]
    pub fn press(&mut self, keys: &str, text: &str) -> &mut Self {
        self.send(keys).see(text)
    }

    /// Waits for a whole frame that shows `text`, unless the present one does.
    #[track_caller]
    pub fn see(&mut self, text: &str) -> &mut Self {
        while !(self.raw.ends_with(END_OF_FRAME) && self.screen().contains(text)) {
            assert!(self.read().is_ok(), "{text:?} never came:\n{}", self.screen());
        }
        self
    }

    /// Waits for `text` on the terminal's ordinary screen.
    #[track_caller]
    pub fn see_in_shell(&mut self, text: &str) -> &mut Self {
        while self.parser.screen().alternate_screen() || !self.screen().contains(text) {
            assert!(self.read().is_ok(), "{text:?} never came:\n{}", self.screen());
        }
        self
    }

    /// Goes down the list, from the selected row, to the first whose left column holds each of the words.
    #[track_caller]
    pub fn go_down_to(&mut self, words: &str) -> &mut Self {
        static POSITION: LazyLock<Regex> = LazyLock::new(|| Regex::new(r" (\d+) of (\d+) ╮").unwrap());
        loop {
            let screen = self.screen();
            let line = screen.lines().find_map(|line| line.strip_prefix(SELECTED)).expect("no row is selected");
            let row = line.split('│').next().unwrap();
            if words.split(' ').all(|word| row.contains(word)) {
                return self;
            }
            let (_, [number, total]) = POSITION.captures(&screen).unwrap().extract();
            assert_ne!(number, total, "no row holds {words:?}");
            let next = number.parse::<usize>().unwrap() + 1;
            self.press("j", &format!(" {next} of {total} ╮"));
        }
    }

    pub fn screen(&self) -> String {
        let screen = self.parser.screen();
        let (_, columns) = screen.size();
        screen.rows(0, columns.into()).map(|row| format!("{}\n", row.trim_end())).collect()
    }

    /// Waits for the walk to end with no panic and the terminal restored, and gives what it left on the screen.
    #[track_caller]
    pub fn ended(&mut self) -> String {
        loop {
            match self.read() {
                Ok(()) => {}
                Err(RecvTimeoutError::Disconnected) => break,
                Err(RecvTimeoutError::Timeout) => panic!("the walk did not end:\n{}", self.screen()),
            }
        }
        self.child.wait().unwrap();
        assert!(!String::from_utf8_lossy(&self.raw).contains("panicked"), "{}", self.screen());
        let screen = self.parser.screen();
        assert!(!screen.alternate_screen() && !screen.hide_cursor(), "the terminal was not restored");
        self.screen()
    }

    fn read(&mut self) -> Result<(), RecvTimeoutError> {
        let bytes = self.output.recv_timeout(PATIENCE)?;
        self.parser.process(&bytes);
        self.raw.extend(bytes);
        Ok(())
    }
}

impl Drop for Walk {
    fn drop(&mut self) {
        // It may have ended already.
        let _ = self.child.kill();
    }
}

pub fn command_in(world: &World, program: &str) -> CommandBuilder {
    let mut command = CommandBuilder::new(program);
    command.env_clear();
    for (name, value) in &world.env {
        command.env(name, value);
    }
    command.cwd(&world.project);
    command
}

/// A channel can be waited on with a time limit, which a terminal cannot.
fn read_in_background(mut terminal: Box<dyn Read + Send>) -> Receiver<Vec<u8>> {
    let (sender, receiver) = mpsc::channel();
    std::thread::spawn(move || {
        let mut buffer = [0; 1 << 16];
        while let Ok(length @ 1..) = terminal.read(&mut buffer) {
            if sender.send(buffer[..length].to_vec()).is_err() {
                break;
            }
        }
    });
    receiver
}
