//! Every write that dreamwalk makes to a store or a notebook, each one durable before the next.

use std::fs::{self, File, OpenOptions};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::note::short_id;

pub const PRIVATE: Option<u32> = Some(0o600);

/// Where the new bytes of `file` wait. The name is fixed so that recovery can find it.
pub fn staged(file: &Path) -> PathBuf {
    let name = file.file_name().unwrap_or_default().to_string_lossy();
    file.with_file_name(format!(".dreamwalk-{}.tmp", short_id([name])))
}

/// Whether `name` is what a write that was cut short left behind.
pub fn is_staged(name: &str) -> bool {
    name.ends_with(".tmp")
}

/// Replaces `file` in one step.
pub fn write(file: &Path, bytes: &[u8], mode: Option<u32>) -> Result<()> {
    write_if(file, bytes, mode, || Ok(()))
}

/// As [`write`], asking `unchanged` at the last moment before the file is replaced.
pub fn write_if(file: &Path, bytes: &[u8], mode: Option<u32>, unchanged: impl Fn() -> Result<()>) -> Result<()> {
    let staged = staged(file);
    let written = (|| {
        remove_if_there(&staged)?;
        create(&staged, bytes, mode)?.sync()?;
        unchanged()?;
        rename(&staged, file)
    })();
    if written.is_err() {
        let _ = step(|| fs::remove_file(&staged));
    }
    written.with_context(|| format!("cannot write {}", file.display()))
}

/// A new file whose bytes may not have reached the disk yet.
pub struct Unsynced(File);

impl Unsynced {
    pub fn sync(self) -> Result<()> {
        Ok(step(|| self.0.sync_all())?)
    }
}

pub fn create(file: &Path, bytes: &[u8], mode: Option<u32>) -> Result<Unsynced> {
    let mut handle = step(|| File::create_new(file))?;
    set_mode(file, mode)?;
    write_in_halves(&mut handle, bytes)?;
    Ok(Unsynced(handle))
}

pub fn rename(from: &Path, to: &Path) -> Result<()> {
    step(|| fs::rename(from, to))?;
    Ok(sync_parent(to)?)
}

/// Adds whole lines. A last line that was cut short is ended first, so that it cannot swallow them.
pub fn append_lines(file: &Path, lines: &str) -> Result<()> {
    let append = || -> io::Result<()> {
        let is_new = !file.exists();
        let mut handle = step(|| OpenOptions::new().read(true).append(true).create(true).open(file))?;
        set_mode(file, PRIVATE.filter(|_| is_new))?;
        let mut last = [b'\n'];
        if handle.seek(SeekFrom::End(-1)).is_ok() {
            handle.read_exact(&mut last)?;
        }
        let gap = if last == [b'\n'] { "" } else { "\n" };
        write_in_halves(&mut handle, format!("{gap}{lines}").as_bytes())?;
        step(|| handle.sync_all())?;
        sync_parent(file)
    };
    append().with_context(|| format!("cannot add to {}", file.display()))
}

pub fn remove(file: &Path) -> Result<()> {
    let removed = remove_if_there(file).and_then(|was_there| if was_there { sync_parent(file) } else { Ok(()) });
    removed.with_context(|| format!("cannot remove {}", file.display()))
}

/// The folder is first renamed out of sight, so that nobody finds half of it.
pub fn remove_folder(folder: &Path) -> Result<()> {
    let hidden = staged(folder);
    let removed = clear_folder(&hidden).and_then(|()| rename(folder, &hidden)).and_then(|()| clear_folder(&hidden));
    removed.with_context(|| format!("cannot remove {}", folder.display()))
}

/// Removes a staging folder, if it is there.
pub fn clear_folder(folder: &Path) -> Result<()> {
    match step(|| fs::remove_dir_all(folder)) {
        Err(cause) if cause.kind() != io::ErrorKind::NotFound => Err(cause.into()),
        _ => Ok(()),
    }
}

/// Makes `folder` and what is missing above it.
pub fn make_folder(folder: &Path, mode: Option<u32>) -> Result<()> {
    let missing: Vec<_> = folder.ancestors().take_while(|above| !above.exists()).collect();
    for new in missing.into_iter().rev() {
        let made = step(|| fs::create_dir_all(new)).and_then(|()| set_mode(new, mode)).and_then(|()| sync_parent(new));
        made.with_context(|| format!("cannot make the folder {}", new.display()))?;
    }
    Ok(())
}

/// Removes up to `most` empty folders above `file`.
pub fn remove_empty_parents(file: &Path, most: usize) {
    let _ = file.ancestors().skip(1).take(most).try_for_each(|folder| step(|| fs::remove_dir(folder)));
}

fn remove_if_there(file: &Path) -> io::Result<bool> {
    if file.symlink_metadata().is_err() {
        return Ok(false);
    }
    step(|| fs::remove_file(file)).map(|()| true)
}

/// Under test a write can fail halfway, as it does on a full disk.
fn write_in_halves(handle: &mut File, bytes: &[u8]) -> io::Result<()> {
    let halves = bytes.split_at(if cfg!(test) { bytes.len() * 2 / 3 } else { 0 });
    [halves.0, halves.1].into_iter().try_for_each(|half| step(|| handle.write_all(half)))
}

fn sync_parent(file: &Path) -> io::Result<()> {
    match file.parent() {
        Some(folder) if cfg!(unix) => step(|| File::open(folder)?.sync_all()),
        _ => Ok(()),
    }
}

#[cfg(unix)]
pub fn mode_of(file: &Path) -> Option<u32> {
    use std::os::unix::fs::PermissionsExt;
    Some(file.symlink_metadata().ok()?.permissions().mode() & 0o777)
}

#[cfg(unix)]
fn set_mode(file: &Path, mode: Option<u32>) -> io::Result<()> {
    use std::os::unix::fs::PermissionsExt;
    mode.map_or(Ok(()), |mode| fs::set_permissions(file, fs::Permissions::from_mode(mode & 0o777)))
}

#[cfg(not(unix))]
pub fn mode_of(_: &Path) -> Option<u32> {
    None
}

#[cfg(not(unix))]
fn set_mode(_: &Path, _: Option<u32>) -> io::Result<()> {
    Ok(())
}

fn step<T>(operation: impl FnOnce() -> io::Result<T>) -> io::Result<T> {
    #[cfg(test)]
    fault::next()?;
    operation()
}

/// Lets a test fail any one step, or every step from there on as a crash does.
#[cfg(test)]
pub mod fault {
    use std::cell::Cell;
    use std::io;
    use std::ops::Range;

    thread_local! {
        static TAKEN: Cell<usize> = const { Cell::new(0) };
        static FAILING: Cell<(usize, usize, io::ErrorKind)> = const { Cell::new((0, 0, io::ErrorKind::Other)) };
    }

    /// Runs `work` with the given steps failing, and says how many steps it tried.
    pub fn inject<T>(steps: Range<usize>, kind: io::ErrorKind, work: impl FnOnce() -> T) -> (T, usize) {
        TAKEN.set(0);
        FAILING.set((steps.start, steps.end, kind));
        let result = work();
        FAILING.set((0, 0, kind));
        (result, TAKEN.get())
    }

    pub(super) fn next() -> io::Result<()> {
        let (from, to, kind) = FAILING.get();
        if (from..to).contains(&TAKEN.replace(TAKEN.get() + 1)) { Err(kind.into()) } else { Ok(()) }
    }
}
