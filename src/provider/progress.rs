//! How long work says where it is, and learns that it should stop.
//!
//! Every clone of a [`Progress`] shares one flag. Once it is cancelled, every step and every pause refuses.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use anyhow::Result;

use crate::dream::refuse;

/// How often waiting work looks at the flag. It is short, so that cancelling feels immediate.
pub const CANCEL_CHECK_INTERVAL: Duration = Duration::from_millis(20);

#[derive(Clone)]
pub struct Progress {
    cancelled: Arc<AtomicBool>,
    report: Arc<dyn Fn(&str) + Send + Sync>,
    skips_short_steps: bool,
}

impl Default for Progress {
    /// Reports to nobody.
    fn default() -> Self {
        Self::new(|_| {})
    }
}

impl Progress {
    pub fn new(report: impl Fn(&str) + Send + Sync + 'static) -> Self {
        Self { cancelled: Arc::default(), report: Arc::new(report), skips_short_steps: false }
    }

    /// Reports only the steps that are known to take long.
    pub fn of_long_steps(report: impl Fn(&str) + Send + Sync + 'static) -> Self {
        Self { skips_short_steps: true, ..Self::new(report) }
    }

    pub fn cancel(&self) {
        self.cancelled.store(true, Ordering::Relaxed);
    }

    /// Reports what the work is about to do, and refuses if it has been cancelled.
    pub fn step(&self, what: &str) -> Result<()> {
        if self.skips_short_steps { self.ensure_not_cancelled() } else { self.long_step(what) }
    }

    pub fn long_step(&self, what: &str) -> Result<()> {
        (self.report)(what);
        self.ensure_not_cancelled()
    }

    /// Waits, and refuses as soon as the work is cancelled.
    pub fn pause(&self, length: Duration) -> Result<()> {
        let started = Instant::now();
        loop {
            self.ensure_not_cancelled()?;
            let left = length.saturating_sub(started.elapsed());
            if left.is_zero() {
                return Ok(());
            }
            std::thread::sleep(left.min(CANCEL_CHECK_INTERVAL));
        }
    }

    pub fn ensure_not_cancelled(&self) -> Result<()> {
        if self.cancelled.load(Ordering::Relaxed) {
            refuse!("the dream was cancelled");
        }
        Ok(())
    }
}
