//! Lets a test fail any one step of a write, or every step from there on as a crash does.
//!
//! Steps are counted for each thread, so tests that run side by side do not disturb each other.

use std::cell::RefCell;
use std::io;
use std::ops::Range;

struct Injection {
    /// Counted from 0.
    failing_steps: Range<usize>,
    kind: io::ErrorKind,
    steps_taken: usize,
}

thread_local! {
    static INJECTION: RefCell<Option<Injection>> = const { RefCell::new(None) };
}

/// Runs `work` with the given steps failing, and says how many steps it tried.
pub fn inject<T>(failing_steps: Range<usize>, kind: io::ErrorKind, work: impl FnOnce() -> T) -> (T, usize) {
    INJECTION.set(Some(Injection { failing_steps, kind, steps_taken: 0 }));
    let result = work();
    let injection = INJECTION.take().expect("`work` injects no faults of its own");
    (result, injection.steps_taken)
}

/// Counts one step, and fails if it is among those that should.
pub fn take_step() -> io::Result<()> {
    INJECTION.with_borrow_mut(|injection| match injection {
        Some(injection) => injection.take_step(),
        None => Ok(()),
    })
}

impl Injection {
    fn take_step(&mut self) -> io::Result<()> {
        let step = self.steps_taken;
        self.steps_taken += 1;
        if self.failing_steps.contains(&step) { Err(self.kind.into()) } else { Ok(()) }
    }
}
