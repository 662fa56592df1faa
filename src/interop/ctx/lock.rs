//! The `.lock` and `.failed` files that `ctx dream` shares with us.

use std::fs::{self, File};
use std::path::Path;

use anyhow::{Context, Result};

use crate::dream::{Refused, refuse};
use crate::note::date::ago;
use crate::notebook::dreams::stamp;
use crate::notebook::{disk, open_lock};
use crate::store::read_text;
use crate::workspace::OpenStore;

/// ctx's own lock is an empty file.
const MARKER: &str = "dreamwalk\n";
const FAILED: &str = ".failed";

pub fn around(open: &OpenStore, pass: &mut dyn FnMut() -> Result<()>) -> Result<()> {
    let file = open.notebook.file(".lock")?;
    let _held = open.notebook.lock().and_then(|_while_taking| take(&file))?;
    let result = pass();
    let marked = match &result {
        Ok(()) => open.notebook.remove(FAILED),
        Err(cause) if cause.is::<Refused>() => Ok(()),
        Err(_) => open.notebook.write_bytes(FAILED, format!("{}\n", stamp(open.clock.now())).as_bytes()),
    };
    let released = open.notebook.lock().and_then(|_while_releasing| disk::remove(&file));
    result.and(marked).and(released)
}

/// A lock of ours that no process holds was left by a killed pass, and is taken over.
fn take(file: &Path) -> Result<File> {
    if !file.exists() {
        // Linking fails if ctx has just made its own, and never leaves a lock without our marker.
        let staged = file.with_extension("new");
        disk::write(&staged, MARKER.as_bytes(), disk::PRIVATE)?;
        let linked = fs::hard_link(&staged, file)
            .or_else(|cause| if file.exists() { Ok(()) } else { fs::rename(&staged, file).map_err(|_| cause) });
        disk::remove(&staged)?;
        linked.with_context(|| format!("cannot make {}", file.display()))?;
    }
    if !read_text(file).is_ok_and(|text| text.starts_with(MARKER.trim_end())) {
        let since = file.metadata()?.modified()?.try_into()?;
        refuse!(
            "ctx locked {} ({}); if no `ctx dream` is running, remove that file",
            file.display(),
            ago(since, jiff::Timestamp::now())
        );
    }
    let handle = open_lock(file)?;
    if handle.try_lock().is_err() {
        refuse!("another dreamwalk pass holds {}; try again when it has finished", file.display());
    }
    Ok(handle)
}
