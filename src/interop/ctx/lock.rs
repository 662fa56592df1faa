//! The `.lock` and `.failed` files that `ctx dream` shares with us.
//!
//! For ctx, a pass is running whenever `.lock` exists, and its own lock is an empty file. Ours holds a marker, and is
//! also locked through the operating system. So we can take over a lock that a killed pass of ours left behind, and
//! never take over one of ctx's.

use std::fs::{self, File};
use std::io;
use std::path::Path;

use anyhow::{Context, Result};
use jiff::Timestamp;

use crate::dream::{Refused, refuse};
use crate::note::date::ago;
use crate::notebook::dreams::stamp;
use crate::notebook::{disk, open_lock};
use crate::store::read_text;
use crate::workspace::OpenStore;

const LOCK: &str = ".lock";
/// The text of a lock of ours.
const MARKER: &str = "dreamwalk\n";
/// Exists while the latest pass is one that failed, and holds the time of that.
const FAILED: &str = ".failed";

/// Runs `pass` under the lock. The lock is released whatever happens, and the first error is the one returned.
pub fn around(open: &OpenStore, pass: &mut dyn FnMut() -> Result<()>) -> Result<()> {
    let file = open.notebook.file(LOCK)?;
    let held = take(open, &file)?;
    let result = pass();
    let recorded = record_result(open, &result);
    let released = release(open, &file, held);
    result.and(recorded).and(released)
}

/// The operating system's lock lasts as long as the handle that this returns.
fn take(open: &OpenStore, file: &Path) -> Result<File> {
    // The notebook's own lock keeps another dreamwalk from taking or releasing this one at the same moment.
    let _notebook_lock = open.notebook.lock()?;
    if !file.exists() {
        create_with_marker(file)?;
    }
    if !is_ours(file) {
        let locked_at = file.metadata()?.modified()?.try_into()?;
        let age = ago(locked_at, Timestamp::now());
        refuse!("ctx locked {} ({age}); if no `ctx dream` is running, remove that file", file.display());
    }
    let handle = open_lock(file)?;
    if handle.try_lock().is_err() {
        refuse!("another dreamwalk pass holds {}; try again when it has finished", file.display());
    }
    Ok(handle)
}

fn release(open: &OpenStore, file: &Path, held: File) -> Result<()> {
    let removed = open.notebook.lock().and_then(|_notebook_lock| disk::remove(file));
    // Closing is not enough, since a child process that is just starting has a copy of the handle.
    held.unlock()?;
    removed
}

fn is_ours(file: &Path) -> bool {
    read_text(file).is_ok_and(|text| text.starts_with(MARKER.trim_end()))
}

/// The marker is written under another name first, so that a crash cannot leave an empty lock that looks like ctx's.
fn create_with_marker(file: &Path) -> Result<()> {
    let staged = file.with_extension("new");
    disk::write(&staged, MARKER.as_bytes(), disk::PRIVATE)?;
    let placed = place_unless_taken(&staged, file);
    disk::remove(&staged)?;
    placed.with_context(|| format!("cannot make {}", file.display()))
}

/// Unlike renaming, linking does not replace a lock that ctx has just made.
fn place_unless_taken(staged: &Path, file: &Path) -> io::Result<()> {
    let Err(link_error) = fs::hard_link(staged, file) else { return Ok(()) };
    if file.exists() {
        return Ok(());
    }
    // Some file systems have no hard links.
    fs::rename(staged, file).map_err(|_| link_error)
}

/// Keeps `.failed` up to date. A refusal is no failure, and leaves the file as it is.
fn record_result(open: &OpenStore, result: &Result<()>) -> Result<()> {
    match result {
        Ok(()) => open.notebook.remove(FAILED),
        Err(cause) if cause.is::<Refused>() => Ok(()),
        Err(_) => open.notebook.write_bytes(FAILED, format!("{}\n", stamp(open.clock.now())).as_bytes()),
    }
}
