//! The walk: the full-screen review of what is waiting.
//!
//! One loop waits for an [`Event`], lets `update` change the [`App`], and lets `draw` show it. Only this loop holds the
//! terminal and the state. Other threads do their work and send an event.

mod app;
mod background;
mod command;
mod dialog;
mod document;
mod draw;
mod event;
mod filter;
mod health;
mod input;
mod keys;
mod listing;
mod rows;
mod shown;
mod study;
mod terminal;
mod theme;
mod update;
mod watcher;
mod workers;
mod wrap;

use std::sync::mpsc::{self, Receiver, RecvTimeoutError};

use anyhow::Result;

use crate::config::Config;
use crate::review::{Inbox, editor};
use app::App;
use background::BackgroundQuery;
use event::Event;
use input::InputReader;
use terminal::Screen;
use update::Effect;

/// Runs the walk until the reviewer quits. Returns what to print once the terminal is the user's again.
pub fn run(inbox: Inbox, config: &Config) -> Result<String> {
    let (sender, events) = mpsc::channel();
    let mut app = App::new(inbox, config, sender.clone());
    input::listen_to_the_system(sender.clone())?;
    let mut screen = Screen::enter(app.mouse)?;
    let mut background = BackgroundQuery::start(config.theme, &mut screen)?;
    let reader = InputReader::start(sender);
    while !app.is_done {
        screen.draw(|frame| draw::all(frame, &mut app))?;
        app.ask_what_is_needed();
        let Some(event) = next_event(&events, &mut app) else { continue };
        match event {
            Event::Input(input) => {
                if !background.consumes(&input, &mut app.theme)
                    && let Some(effect) = app.on_input(input)
                {
                    carry_out(effect, &mut app, &mut screen)?;
                }
                reader.read_next();
            }
            Event::DreamStep(step) => app.on_dream_step(step),
            Event::DreamDone(outcomes) => app.on_dream_done(&outcomes),
            Event::Answered(loaded, answer) => app.on_answer(&loaded, answer),
            Event::AllAnswered(question) => app.on_all_answered(question),
            Event::DiskChanged => app.on_disk_changed(),
            Event::Continued => screen.start_afresh()?,
            Event::Stop => break,
        }
    }
    // Closing waits for a running dream, so the terminal is given back first.
    drop(screen);
    Ok(app.close())
}

/// Waits for an event, and does idle work meanwhile. `None` means that the screen needs drawing without one.
fn next_event(events: &Receiver<Event>, app: &mut App) -> Option<Event> {
    loop {
        match events.recv_timeout(app.time_until_idle_work()) {
            Ok(event) => return Some(event),
            Err(RecvTimeoutError::Disconnected) => return None,
            Err(RecvTimeoutError::Timeout) => {
                let needs_drawing = app.do_idle_work();
                if needs_drawing {
                    return None;
                }
            }
        }
    }
}

fn carry_out(effect: Effect, app: &mut App, screen: &mut Screen) -> Result<()> {
    match effect {
        // The edit is taken in first, since the terminal may have gone meanwhile.
        Effect::OpenEditor { note, line, editing } => {
            screen.while_suspended(|| app.on_editor_closed(editing, &note, editor::edit(&note, line)))
        }
        Effect::SetMouse(mouse) => screen.set_mouse(mouse),
        Effect::Suspend => screen.while_suspended(input::suspend),
        Effect::Redraw => screen.start_afresh(),
    }
}
