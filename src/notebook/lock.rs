//! The lock that lets one dreamwalk at a time write to a store and its notebook.
//!
//! It is the system's lock on an open file, so a crash cannot leave it held. The file itself stays. It is empty unless
//! its last holder was killed, and so may have left temporary files.

use std::fs::{File, OpenOptions, TryLockError};
use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};

use super::disk;
use super::files::Notebook;
use crate::dream::refuse;

/// Another writer should be done well within this time. After it, the user is better served by being told.
const LONGEST_WAIT: Duration = Duration::from_secs(20);

/// The pause between tries, which is too short for a user to notice.
const RETRY_PAUSE: Duration = Duration::from_millis(10);

/// Held while writing. The system releases it however the process ends.
#[must_use]
pub struct Lock {
    file: File,
}

impl Drop for Lock {
    fn drop(&mut self) {
        let _ = self.file.set_len(0);
    }
}

impl Notebook {
    /// Waits for the lock. On first use this also makes the notebook's folder, and has git ignore it.
    pub fn lock(&self) -> Result<Lock> {
        let lock_file = self.file("dreamwalk.lock")?;
        let gitignore = self.file(".gitignore")?;
        disk::make_folder(&self.folder, disk::PRIVATE_FOLDER)?;
        let lock = wait_for(&lock_file, &self.folder)?;
        if lock.file.metadata()?.len() > 0 {
            disk::clear_staged(&self.folder);
        }
        lock.file.set_len(1)?;
        if !gitignore.exists() {
            disk::write(&gitignore, b"*\n", None)?;
        }
        Ok(lock)
    }
}

fn wait_for(lock_file: &Path, folder: &Path) -> Result<Lock> {
    let handle = open_lock(lock_file)?;
    let started = Instant::now();
    loop {
        match handle.try_lock() {
            Ok(()) => return Ok(Lock { file: handle }),
            Err(TryLockError::WouldBlock) if started.elapsed() < LONGEST_WAIT => std::thread::sleep(RETRY_PAUSE),
            Err(TryLockError::WouldBlock) => {
                refuse!("another dreamwalk is writing in {}; try again when it has finished", folder.display())
            }
            Err(TryLockError::Error(cause)) => {
                return Err(cause).with_context(|| format!("cannot lock {}", lock_file.display()));
            }
        }
    }
}

/// Opens or creates a file to lock, without locking it or changing what it holds.
pub fn open_lock(file: &Path) -> Result<File> {
    ensure!(!disk::is_there(file) || file.is_file(), "cannot lock {}: it is not a regular file", file.display());
    let opened = OpenOptions::new().read(true).write(true).create(true).truncate(false).open(file);
    opened.with_context(|| format!("cannot open {}", file.display()))
}
