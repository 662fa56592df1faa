//! Claude Code's Auto Dream, which locks a memory store while it works.

use std::time::Duration;

use anyhow::Result;

use super::Protocol;
use crate::dream::refuse;
use crate::store::{Store, read_text};

const AUTO_DREAM_LOCK_LIFE: Duration = Duration::from_secs(3600);

pub struct ClaudeCode;

impl Protocol for ClaudeCode {
    fn ensure_idle(&self, store: &Store) -> Result<()> {
        let lock = store.root.join(".consolidate-lock");
        let is_fresh = lock
            .metadata()
            .and_then(|found| found.modified())
            .is_ok_and(|at| at.elapsed().unwrap_or_default() < AUTO_DREAM_LOCK_LIFE);
        if let Some(pid) =
            read_text(&lock).ok().and_then(|pid| pid.trim().parse().ok()).filter(|pid| is_fresh && is_running(*pid))
        {
            refuse!(
                "Claude Code's Auto Dream (process {pid}) holds {}; try again when it has finished",
                lock.display()
            );
        }
        Ok(())
    }
}

#[cfg(unix)]
fn is_running(pid: i32) -> bool {
    use rustix::process::{Pid, test_kill_process};
    Pid::from_raw(pid.max(0)).is_some_and(|pid| test_kill_process(pid) != Err(rustix::io::Errno::SRCH))
}

/// With no way to ask, a fresh lock counts as held.
#[cfg(not(unix))]
fn is_running(_: i32) -> bool {
    true
}
