//! Turning the terminal's input and the system's signals into events.
//!
//! Input is read one event at a time, and only when the loop asks, so no key that is meant for an editor is taken.

use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;

use anyhow::Result;

use super::event::Event;

pub struct InputReader {
    requests: Sender<()>,
}

impl InputReader {
    /// Reads the first event without being asked.
    pub fn start(events: Sender<Event>) -> Self {
        let (requests, received) = mpsc::channel();
        thread::spawn(move || read_on_request(&received, &events));
        Self { requests }
    }

    pub fn read_next(&self) {
        let _ = self.requests.send(());
    }
}

fn read_on_request(requests: &Receiver<()>, events: &Sender<Event>) {
    loop {
        let event = match crossterm::event::read() {
            Ok(input) => Event::Input(input),
            Err(_) => Event::Stop,
        };
        if events.send(event).is_err() || requests.recv().is_err() {
            return;
        }
    }
}

/// Makes a signal end the walk through its loop, which gives the terminal back.
#[cfg(unix)]
pub fn stop_on_signals(events: Sender<Event>) -> Result<()> {
    use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM};
    let mut signals = signal_hook::iterator::Signals::new([SIGHUP, SIGINT, SIGQUIT, SIGTERM])?;
    thread::spawn(move || {
        for _ in signals.forever() {
            if events.send(Event::Stop).is_err() {
                return;
            }
        }
    });
    Ok(())
}

#[cfg(not(unix))]
pub fn stop_on_signals(_: Sender<Event>) -> Result<()> {
    Ok(())
}
