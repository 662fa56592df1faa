//! Taking over the terminal, and giving it back whatever happens.

use std::io::{Stdout, stdout};
use std::sync::mpsc::{self, Sender};

use anyhow::Result;
use crossterm::cursor::Show;
use crossterm::event::{DisableBracketedPaste, DisableMouseCapture, EnableBracketedPaste};
use crossterm::execute;
use crossterm::style::Print;
use crossterm::terminal::{self, Clear, ClearType, EnterAlternateScreen, LeaveAlternateScreen};
use ratatui::backend::CrosstermBackend;
use ratatui::{Frame, Terminal};

use super::Event;

/// Clicks and the wheel only. Reporting every movement would wake an idle walk.
const REPORT_MOUSE: &str = "\x1b[?1000h\x1b[?1006h";

pub struct Screen {
    terminal: Terminal<CrosstermBackend<Stdout>>,
    has_mouse: bool,
}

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

impl Screen {
    pub fn enter(has_mouse: bool) -> Result<Self> {
        let report = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |panic| {
            restore();
            report(panic);
            // A walk whose worker has died would wait for it for ever.
            std::process::exit(2);
        }));
        let mut screen = Self { terminal: Terminal::new(CrosstermBackend::new(stdout()))?, has_mouse };
        screen.take_over()?;
        Ok(screen)
    }

    fn take_over(&mut self) -> Result<()> {
        terminal::enable_raw_mode()?;
        // Without bracketed paste, pasted text would be taken as commands.
        execute!(stdout(), EnterAlternateScreen, Clear(ClearType::All), EnableBracketedPaste)?;
        self.capture_mouse(self.has_mouse)
    }

    pub fn capture_mouse(&mut self, has_mouse: bool) -> Result<()> {
        self.has_mouse = has_mouse;
        match has_mouse {
            true if cfg!(windows) => execute!(stdout(), crossterm::event::EnableMouseCapture)?,
            true => self.send(REPORT_MOUSE)?,
            false => execute!(stdout(), DisableMouseCapture)?,
        }
        Ok(())
    }

    pub fn send(&mut self, sequence: &str) -> Result<()> {
        Ok(execute!(stdout(), Print(sequence))?)
    }

    pub fn draw(&mut self, draw: impl FnOnce(&mut Frame)) -> Result<()> {
        execute!(stdout(), terminal::BeginSynchronizedUpdate)?;
        self.terminal.draw(draw)?;
        Ok(execute!(stdout(), terminal::EndSynchronizedUpdate)?)
    }

    /// Lends the terminal to another program. The next frame is drawn in full.
    pub fn suspended<T>(&mut self, work: impl FnOnce() -> T) -> Result<T> {
        restore();
        let result = work();
        self.terminal = Terminal::new(CrosstermBackend::new(stdout()))?;
        self.take_over().map(|()| result)
    }
}

impl Drop for Screen {
    fn drop(&mut self) {
        restore();
    }
}

/// Reads one event for each `()` that it is sent, so that it takes no key meant for an editor.
pub fn read_input(events: Sender<Event>) -> Sender<()> {
    let (next, asked) = mpsc::channel();
    std::thread::spawn(move || {
        while events.send(crossterm::event::read().map_or(Event::Stop, Event::Input)).is_ok() && asked.recv().is_ok() {}
    });
    next
}

#[cfg(unix)]
pub fn stop_on_signals(events: Sender<Event>) -> Result<()> {
    use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM};
    let mut signals = signal_hook::iterator::Signals::new([SIGHUP, SIGINT, SIGQUIT, SIGTERM])?;
    std::thread::spawn(move || signals.forever().try_for_each(|_| events.send(Event::Stop).ok()));
    Ok(())
}

#[cfg(not(unix))]
pub fn stop_on_signals(_: Sender<Event>) -> Result<()> {
    Ok(())
}
