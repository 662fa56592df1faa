//! The walk in a pseudo-terminal. Tests wait for text, never for time.

use std::io::{Read, Write};
use std::num::NonZeroU16;
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use portable_pty::{Child, CommandBuilder, MasterPty, PtySize, native_pty_system};

use super::{BINARY, World};

pub const ENTER: &str = "\r";
pub const ESC: &str = "\x1b";
const END_OF_FRAME: &[u8] = b"\x1b[?2026l";
const PATIENCE: Duration = Duration::from_secs(30);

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
    pub fn open(world: &World, columns: u16, rows: u16, args: &[&str]) -> Self {
        let pty = native_pty_system().openpty(PtySize { rows, cols: columns, ..PtySize::default() }).unwrap();
        let mut command = CommandBuilder::new(BINARY);
        command.env_clear();
        world.env.iter().for_each(|(name, value)| command.env(name, value));
        command.cwd(&world.project);
        command.args(args);
        let child = pty.slave.spawn_command(command).unwrap();
        let (mut reader, (sender, output)) = (pty.master.try_clone_reader().unwrap(), mpsc::channel());
        std::thread::spawn(move || {
            let mut buffer = [0; 1 << 16];
            while reader
                .read(&mut buffer)
                .is_ok_and(|length| length > 0 && sender.send(buffer[..length].to_vec()).is_ok())
            {}
        });
        let parser = vt100::Parser::new(NonZeroU16::new(rows).unwrap(), NonZeroU16::new(columns).unwrap(), 0);
        let mut walk = Self {
            child,
            parser,
            raw: Vec::new(),
            output,
            input: pty.master.take_writer().unwrap(),
            _master: pty.master,
        };
        walk.see("q quit");
        walk
    }

    pub fn send(&mut self, keys: &str) -> &mut Self {
        self.input.write_all(keys.as_bytes()).unwrap();
        self
    }

    /// Presses keys, then waits for a whole frame that shows `text`.
    #[track_caller]
    pub fn press(&mut self, keys: &str, text: &str) -> &mut Self {
        self.send(keys).see(text)
    }

    #[track_caller]
    pub fn see(&mut self, text: &str) -> &mut Self {
        self.until(text, |screen| screen.contains(text))
    }

    #[track_caller]
    pub fn until(&mut self, what: &str, is_there: impl Fn(&str) -> bool) -> &mut Self {
        while !(self.raw.ends_with(END_OF_FRAME) && is_there(&self.screen())) {
            assert!(self.read(), "{what:?} never came:\n{}", self.screen());
        }
        self
    }

    fn read(&mut self) -> bool {
        let bytes = self.output.recv_timeout(PATIENCE);
        bytes.iter().for_each(|bytes| {
            self.parser.process(bytes);
            self.raw.extend(bytes);
        });
        bytes.is_ok()
    }

    pub fn screen(&self) -> String {
        let screen = self.parser.screen();
        screen.rows(0, screen.size().1.into()).map(|row| format!("{}\n", row.trim_end())).collect()
    }

    /// Waits for the walk to end, and gives what it left on the screen.
    pub fn ended(&mut self) -> String {
        while self.read() {}
        self.child.wait().unwrap();
        assert!(
            !self.parser.screen().alternate_screen() && !self.parser.screen().hide_cursor(),
            "the terminal was not restored"
        );
        self.screen()
    }
}

impl Drop for Walk {
    fn drop(&mut self) {
        let _ = self.child.kill();
    }
}
