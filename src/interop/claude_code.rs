//! Claude Code's Auto Dream, which locks a memory store while it works.
//!
//! Its lock file holds a process id, and may outlive the process. We only read it, and refuse to write in the store
//! while the file is recent and that process is running.

use std::path::Path;
use std::time::Duration;

use anyhow::Result;

use super::Protocol;
use crate::dream::refuse;
use crate::store::{Store, read_text};

const LOCK_FILE: &str = ".consolidate-lock";
/// An older lock is stale even if its process id is in use, since the id may have passed to another program.
const LOCK_LIFETIME: Duration = Duration::from_secs(3600);

pub struct ClaudeCode;

impl Protocol for ClaudeCode {
    fn ensure_idle(&self, store: &Store) -> Result<()> {
        let lock = store.root.join(LOCK_FILE);
        if is_recent(&lock)
            && let Some(pid) = process_named_in(&lock)
            && is_running(pid)
        {
            let lock = lock.display();
            refuse!("Claude Code's Auto Dream (process {pid}) holds {lock}; try again when it has finished");
        }
        Ok(())
    }
}

fn is_recent(lock: &Path) -> bool {
    let Ok(modified) = lock.metadata().and_then(|metadata| metadata.modified()) else { return false };
    // A time in the future counts as now.
    let age = modified.elapsed().unwrap_or_default();
    age < LOCK_LIFETIME
}

fn process_named_in(lock: &Path) -> Option<i32> {
    read_text(lock).ok()?.trim().parse().ok()
}

#[cfg(unix)]
fn is_running(pid: i32) -> bool {
    use rustix::io::Errno;
    use rustix::process::{Pid, test_kill_process};

    let Some(pid) = Pid::from_raw(pid.max(0)) else { return false };
    // Any error but "no such process" means that the process is there, and belongs to someone else.
    test_kill_process(pid) != Err(Errno::SRCH)
}

/// With no way to ask, a recent lock counts as held.
#[cfg(not(unix))]
fn is_running(_: i32) -> bool {
    true
}
