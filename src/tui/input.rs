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

/// Makes a signal or a closed terminal end the walk through its loop, which gives the terminal back.
#[cfg(unix)]
pub fn listen_to_the_system(events: Sender<Event>) -> Result<()> {
    use signal_hook::consts::{SIGCONT, SIGHUP, SIGINT, SIGQUIT, SIGTERM};
    let mut signals = signal_hook::iterator::Signals::new([SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGCONT])?;
    let on_hang_up = events.clone();
    thread::spawn(move || {
        if wait_for_hang_up().is_ok() {
            let _ = on_hang_up.send(Event::Stop);
        }
    });
    thread::spawn(move || {
        for signal in signals.forever() {
            if events.send(if signal == SIGCONT { Event::Continued } else { Event::Stop }).is_err() {
                return;
            }
        }
    });
    Ok(())
}

/// A terminal can close with no signal, and crossterm then reads the end of its input for ever.
#[cfg(unix)]
fn wait_for_hang_up() -> rustix::io::Result<()> {
    use rustix::event::{PollFd, PollFlags, poll};
    let stdin = std::io::stdin();
    let mut watched = [PollFd::new(&stdin, PollFlags::HUP)];
    rustix::io::retry_on_intr(|| poll(&mut watched, None))?;
    // Some systems cannot poll a terminal, and say so at once.
    if watched[0].revents().contains(PollFlags::HUP) { Ok(()) } else { Err(rustix::io::Errno::NOTSUP) }
}

/// Stops this job as the terminal would on Ctrl-z, and returns when the shell continues it.
#[cfg(unix)]
pub fn suspend() {
    // A child that is stopped half started keeps its parent from stopping, and the shell would wait for ever.
    let stop = || rustix::process::kill_current_process_group(rustix::process::Signal::TSTP);
    let _ = crate::project::between_calls_to_git(stop);
}

#[cfg(not(unix))]
pub fn listen_to_the_system(_: Sender<Event>) -> Result<()> {
    Ok(())
}

#[cfg(not(unix))]
pub fn suspend() {}
