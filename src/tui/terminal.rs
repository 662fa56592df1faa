//! Taking over the terminal.
//!
//! The terminal is given back whatever happens: on quitting, on an error, on a panic, and while an editor runs.

use std::io::{Stdout, stdout};

use anyhow::Result;
use crossterm::cursor::Show;
use crossterm::event::{DisableBracketedPaste, DisableMouseCapture, EnableBracketedPaste, EnableMouseCapture};
use crossterm::execute;
use crossterm::style::Print;
use crossterm::terminal::{self, Clear, ClearType, EnterAlternateScreen, LeaveAlternateScreen};
use ratatui::backend::CrosstermBackend;
use ratatui::{Frame, Terminal};

/// Asks for clicks and the wheel only. Reports of every movement would wake an idle walk.
const REPORT_CLICKS_AND_WHEEL: &str = "\x1b[?1000h\x1b[?1006h";
/// The status that any other error ends the program with.
const EXIT_STATUS_ON_PANIC: i32 = 2;

#[derive(Clone, Copy)]
pub enum Mouse {
    /// Clicks and the wheel come to the walk.
    Captured,
    /// The terminal keeps them, so that text can be selected.
    Released,
}

pub struct Screen {
    terminal: Terminal<CrosstermBackend<Stdout>>,
    mouse: Mouse,
}

impl Screen {
    pub fn enter(mouse: Mouse) -> Result<Self> {
        restore_and_exit_on_panic();
        let mut screen = Self { terminal: Terminal::new(CrosstermBackend::new(stdout()))?, mouse };
        screen.take_over()?;
        Ok(screen)
    }

    fn take_over(&mut self) -> Result<()> {
        terminal::enable_raw_mode()?;
        // Without bracketed paste, pasted text would be taken as commands.
        execute!(stdout(), EnterAlternateScreen, Clear(ClearType::All), EnableBracketedPaste)?;
        self.set_mouse(self.mouse)
    }

    pub fn set_mouse(&mut self, mouse: Mouse) -> Result<()> {
        self.mouse = mouse;
        match mouse {
            Mouse::Captured if cfg!(windows) => execute!(stdout(), EnableMouseCapture)?,
            Mouse::Captured => self.send(REPORT_CLICKS_AND_WHEEL)?,
            Mouse::Released => execute!(stdout(), DisableMouseCapture)?,
        }
        Ok(())
    }

    /// Writes an escape sequence to the terminal.
    pub fn send(&mut self, sequence: &str) -> Result<()> {
        execute!(stdout(), Print(sequence))?;
        Ok(())
    }

    pub fn draw(&mut self, draw: impl FnOnce(&mut Frame)) -> Result<()> {
        execute!(stdout(), terminal::BeginSynchronizedUpdate)?;
        self.terminal.draw(draw)?;
        execute!(stdout(), terminal::EndSynchronizedUpdate)?;
        Ok(())
    }

    /// Lends the terminal to another program. The next frame is drawn in full.
    pub fn while_suspended(&mut self, work: impl FnOnce()) -> Result<()> {
        restore();
        work();
        self.terminal = Terminal::new(CrosstermBackend::new(stdout()))?;
        self.take_over()
    }

    /// Sets the terminal up again, in case another program has written to it.
    pub fn start_afresh(&mut self) -> Result<()> {
        self.while_suspended(|| ())
    }
}

impl Drop for Screen {
    fn drop(&mut self) {
        restore();
    }
}

/// Errors are ignored, since the terminal may be gone already.
fn restore() {
    let _ = execute!(
        stdout(),
        terminal::EndSynchronizedUpdate,
        DisableMouseCapture,
        DisableBracketedPaste,
        LeaveAlternateScreen,
        Show
    );
    let _ = terminal::disable_raw_mode();
}

fn restore_and_exit_on_panic() {
    let report = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        restore();
        report(panic);
        // A walk whose worker has died would wait for it for ever.
        std::process::exit(EXIT_STATUS_ON_PANIC);
    }));
}

#[cfg(all(test, unix))]
mod tests {
    use std::io::Read;

    use portable_pty::{CommandBuilder, PtySize, native_pty_system};

    use super::*;

    const IS_THE_CHILD: &str = "DREAMWALK_TEST_PANICS";

    /// The binary cannot be made to panic, so this test runs itself again in a terminal.
    #[test]
    fn a_panic_on_any_thread_gives_the_terminal_back() {
        if std::env::var_os(IS_THE_CHILD).is_some() {
            let _screen = Screen::enter(Mouse::Captured).unwrap();
            std::thread::spawn(|| panic!("a worker died")).join().unwrap_err();
            return;
        }
        let pty = native_pty_system().openpty(PtySize::default()).unwrap();
        let settings_before = pty.master.get_termios();
        let mut command = CommandBuilder::new(std::env::current_exe().unwrap());
        command.args(["a_panic_on_any_thread", "--nocapture"]);
        command.env(IS_THE_CHILD, "1");
        let status = pty.slave.spawn_command(command).unwrap().wait().unwrap();
        assert_eq!(pty.master.get_termios(), settings_before);
        drop(pty.slave);
        let mut output = String::new();
        pty.master.try_clone_reader().unwrap().read_to_string(&mut output).unwrap();

        assert_eq!(status.exit_code(), 2);
        let (before_report, _) = output.split_once("a worker died").unwrap();
        let (_, since_entering) = before_report.split_once("\x1b[?1049h").unwrap();
        for restoring in ["\x1b[?1049l", "\x1b[?25h", "\x1b[?1000l", "\x1b[?2004l"] {
            assert!(since_entering.contains(restoring), "{restoring:?} is not in {output:?}");
        }
    }
}
