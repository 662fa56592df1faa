//! The walk. One loop waits for an event, updates the state, and draws it.

mod amend;
mod app;
mod dialog;
mod document;
mod draw;
mod filter;
mod keys;
mod listing;
mod shown;
mod terminal;
mod theme;
mod update;
mod workers;
mod wrap;

use std::path::PathBuf;
use std::sync::mpsc::{self, RecvTimeoutError};

use anyhow::Result;

use crate::config::Config;
use crate::pipeline::Digest;
use crate::review::{Inbox, editor};
use app::App;
use terminal::Screen;
use update::Effect;

enum Event {
    Input(crossterm::event::Event),
    /// A dream says what it is doing.
    Step(String),
    /// Each store's name, with what its pass came to.
    Dreamt(Vec<(String, Result<Digest>)>),
    Health(PathBuf, workers::Health),
    Disk,
    /// A signal came, or the terminal went away.
    Stop,
}

/// Gives what to print once the terminal is the user's again.
pub fn run(inbox: Inbox, config: &Config) -> Result<String> {
    let (sender, events) = mpsc::channel();
    let mut app = App::new(inbox, config, sender.clone());
    terminal::stop_on_signals(sender.clone())?;
    let mut screen = Screen::enter(app.has_mouse)?;
    let mut query = theme::Query::start(config.theme, &mut screen)?;
    let next_input = terminal::read_input(sender);
    while !app.is_done {
        screen.draw(|frame| draw::all(frame, &mut app))?;
        let event = loop {
            // The list is on screen before any store is read.
            match events.recv_timeout(app.patience()) {
                Ok(event) => break Some(event),
                Err(RecvTimeoutError::Timeout) if !app.work_while_idle() => {}
                Err(_) => break None,
            }
        };
        match event {
            None => {}
            Some(Event::Input(input)) => {
                match if query.takes(&input, &mut app.theme) { None } else { app.input(input) } {
                    Some(Effect::Edit(note, line)) => {
                        app.edited(&note, screen.suspended(|| editor::edit(&note, line))?)
                    }
                    Some(Effect::Mouse) => screen.capture_mouse(app.has_mouse)?,
                    Some(Effect::Redraw) => screen.suspended(|| ())?,
                    None => {}
                }
                let _ = next_input.send(());
            }
            Some(Event::Step(step)) => app.dream_stepped(step),
            Some(Event::Dreamt(digests)) => app.dreamt(&digests),
            Some(Event::Health(store, health)) => app.health_known(store, health),
            Some(Event::Disk) => app.disk_changed(),
            Some(Event::Stop) => break,
        }
    }
    drop(screen);
    Ok(app.close())
}
