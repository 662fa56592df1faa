//! Every write that dreamwalk makes to a store or a notebook, each one durable before the next.
//!
//! A file is never overwritten in place. Its new bytes are staged under another name, synced, and renamed over it, so
//! after a crash it is either wholly old or wholly new. Each change to the disk goes through [`step`], where a test
//! can make it fail.

#[cfg(test)]
pub mod fault;

use std::fs::{self, File, OpenOptions};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::panic::resume_unwind;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use itertools::Itertools;
use walkdir::WalkDir;

use crate::note::short_id;

/// The mode of a file that only its owner may read. Wherever a mode is asked for, `None` leaves it to the system.
pub const PRIVATE: Option<u32> = Some(0o600);

/// The mode of a folder that only its owner may enter.
pub const PRIVATE_FOLDER: Option<u32> = Some(0o700);

/// Read, write and execute for owner, group and others. Bits such as set-user-id are never carried over.
#[cfg(unix)]
const PERMISSION_BITS: u32 = 0o777;

/// Each sync waits for the disk, so up to this many threads wait side by side. A test injects its faults into one.
const MOST_SYNCING_THREADS: usize = if cfg!(test) { 1 } else { 32 };
/// For more files it is quicker to sync their whole file system, though that waits for other programs' writes too.
#[cfg(target_os = "linux")]
const MOST_SYNCED_ONE_BY_ONE: usize = 256;
/// Fewer syncs are not worth another thread.
const FEWEST_SYNCS_PER_THREAD: usize = 8;

/// Where the new bytes of `file` wait. The name is fixed so that recovery can find it.
pub fn staged(file: &Path) -> PathBuf {
    let name = file.file_name().unwrap_or_default().to_string_lossy();
    file.with_file_name(format!(".dreamwalk-{}.tmp", short_id([name])))
}

/// Whether `name` is what a write that was cut short left behind.
pub fn is_staged(name: &str) -> bool {
    name.ends_with(".tmp") && name.rsplit('/').next().is_some_and(|name| name.starts_with(".dreamwalk-"))
}

/// Removes what writes that were cut short have left under `folder`. What cannot be removed does no harm.
pub fn clear_staged(folder: &Path) {
    let all = WalkDir::new(folder).follow_root_links(false).contents_first(true).into_iter().flatten();
    for entry in all.filter(|entry| entry.file_name().to_str().is_some_and(is_staged)) {
        let _ = if entry.file_type().is_dir() { clear_folder(entry.path()) } else { remove(entry.path()) };
    }
}

/// Replaces `file` in one step.
pub fn write(file: &Path, bytes: &[u8], mode: Option<u32>) -> Result<()> {
    write_if(file, bytes, mode, || Ok(()))
}

/// As [`write`], unless `ensure_unchanged` fails. That is asked at the last moment before the file is replaced.
pub fn write_if(file: &Path, bytes: &[u8], mode: Option<u32>, ensure_unchanged: impl Fn() -> Result<()>) -> Result<()> {
    let staged = staged(file);
    let written = stage(&staged, bytes, mode)
        .map(|()| keep_owner(file, &staged))
        .and_then(|()| ensure_unchanged())
        .and_then(|()| rename(&staged, file));
    if written.is_err() {
        // The first error is the one to report. If the staged file stays, the next write removes it.
        let _ = step(|| fs::remove_file(&staged));
    }
    written.with_context(|| format!("cannot write {}", file.display()))
}

fn stage(staged: &Path, bytes: &[u8], mode: Option<u32>) -> Result<()> {
    if is_there(staged) {
        step(|| fs::remove_file(staged))?;
    }
    let handle = create(staged, bytes, mode)?;
    Ok(step(|| handle.sync_all())?)
}

/// Writes private files that must not exist yet, each given by its path within `folder`.
///
/// All are written before any is synced, since a file system can then make them durable in one go.
pub fn create_all(folder: &Path, files: &[(String, String)]) -> Result<()> {
    let paths = files.iter().map(|(name, _)| folder.join(name)).collect_vec();
    for parent in paths.iter().filter_map(|path| path.parent()).dedup() {
        make_folder(parent, None)?;
    }
    for (path, (_, text)) in paths.iter().zip(files) {
        create(path, text.as_bytes(), PRIVATE)?;
    }
    Ok(sync_together(&paths)?)
}

fn sync_together(files: &[PathBuf]) -> io::Result<()> {
    #[cfg(target_os = "linux")]
    if files.len() > MOST_SYNCED_ONE_BY_ONE {
        return step(|| Ok(rustix::fs::syncfs(File::open(&files[0])?)?));
    }
    let sync_one = |file: &PathBuf| step(|| OpenOptions::new().write(true).open(file)?.sync_all());
    let sync = |share: &[PathBuf]| share.iter().try_for_each(sync_one);
    let mut shares = files.chunks(files.len().div_ceil(MOST_SYNCING_THREADS).max(FEWEST_SYNCS_PER_THREAD));
    let own_share = shares.next().unwrap_or_default();
    std::thread::scope(|scope| {
        let threads = shares.map(|share| scope.spawn(move || sync(share))).collect_vec();
        sync(own_share)?;
        threads.into_iter().try_for_each(|thread| thread.join().unwrap_or_else(|panic| resume_unwind(panic)))
    })
}

/// Writes a file that must not exist yet. Its mode is set before it holds any bytes.
fn create(file: &Path, bytes: &[u8], mode: Option<u32>) -> Result<File> {
    let mut handle = step(|| File::create_new(file))?;
    set_mode(file, mode)?;
    write_in_halves(&mut handle, bytes)?;
    Ok(handle)
}

pub fn rename(from: &Path, to: &Path) -> Result<()> {
    step(|| fs::rename(from, to))?;
    Ok(sync_parent(to)?)
}

/// Adds whole lines. A last line that was cut short is ended first, so that it cannot swallow them.
pub fn append_lines(file: &Path, lines: &str) -> Result<()> {
    append_and_sync(file, lines).with_context(|| format!("cannot add to {}", file.display()))
}

fn append_and_sync(file: &Path, lines: &str) -> io::Result<()> {
    let is_new = !file.exists();
    let mut handle = step(|| OpenOptions::new().read(true).append(true).create(true).open(file))?;
    if is_new {
        set_mode(file, PRIVATE)?;
    }
    let gap = if ends_mid_line(&mut handle)? { "\n" } else { "" };
    write_in_halves(&mut handle, format!("{gap}{lines}").as_bytes())?;
    step(|| handle.sync_all())?;
    sync_parent(file)
}

fn ends_mid_line(handle: &mut File) -> io::Result<bool> {
    let is_empty = handle.seek(SeekFrom::End(-1)).is_err();
    if is_empty {
        return Ok(false);
    }
    let mut last_byte = [0];
    handle.read_exact(&mut last_byte)?;
    Ok(last_byte != [b'\n'])
}

pub fn shorten(file: &Path, length: usize) -> Result<()> {
    let shortened = step(|| {
        let handle = OpenOptions::new().write(true).open(file)?;
        handle.set_len(length as u64)?;
        handle.sync_all()
    });
    shortened.with_context(|| format!("cannot shorten {}", file.display()))
}

/// Removes `file`, if it is there.
pub fn remove(file: &Path) -> Result<()> {
    if !is_there(file) {
        return Ok(());
    }
    let removed = step(|| fs::remove_file(file)).and_then(|()| sync_parent(file));
    removed.with_context(|| format!("cannot remove {}", file.display()))
}

/// Removes `folder` and all in it. It is first renamed out of sight, so that nobody finds half of it.
pub fn remove_folder(folder: &Path) -> Result<()> {
    hide_and_clear(folder).with_context(|| format!("cannot remove {}", folder.display()))
}

fn hide_and_clear(folder: &Path) -> Result<()> {
    let hidden = staged(folder);
    clear_folder(&hidden)?;
    rename(folder, &hidden)?;
    clear_folder(&hidden)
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
        make_one_folder(new, mode).with_context(|| format!("cannot make the folder {}", new.display()))?;
    }
    Ok(())
}

fn make_one_folder(folder: &Path, mode: Option<u32>) -> io::Result<()> {
    // Unlike `create_dir`, this does not fail if another process has just made the folder.
    step(|| fs::create_dir_all(folder))?;
    set_mode(folder, mode)?;
    sync_parent(folder)
}

/// Removes up to `most` folders above `file`, and stops at the first that is not empty.
pub fn remove_empty_parents(file: &Path, most: usize) {
    for folder in file.ancestors().skip(1).take(most) {
        if step(|| fs::remove_dir(folder)).is_err() {
            break;
        }
    }
}

/// Unlike `Path::exists`, this follows no symlink, so one that leads nowhere is there too.
pub fn is_there(file: &Path) -> bool {
    file.symlink_metadata().is_ok()
}

/// Under test the bytes are written in two steps, so that a write can fail partway, as it does on a full disk.
fn write_in_halves(handle: &mut File, bytes: &[u8]) -> io::Result<()> {
    let first_length = if cfg!(test) { bytes.len() * 2 / 3 } else { 0 };
    let (first, second) = bytes.split_at(first_length);
    step(|| handle.write_all(first))?;
    step(|| handle.write_all(second))
}

/// A name that was added or removed is durable only once its folder is synced. Only Unix can do that.
fn sync_parent(file: &Path) -> io::Result<()> {
    match file.parent() {
        Some(folder) if cfg!(unix) => step(|| File::open(folder)?.sync_all()),
        _ => Ok(()),
    }
}

#[cfg(unix)]
pub fn mode_of(file: &Path) -> Option<u32> {
    use std::os::unix::fs::PermissionsExt;
    Some(file.symlink_metadata().ok()?.permissions().mode() & PERMISSION_BITS)
}

#[cfg(unix)]
fn set_mode(file: &Path, mode: Option<u32>) -> io::Result<()> {
    use std::os::unix::fs::PermissionsExt;
    match mode {
        Some(mode) => fs::set_permissions(file, fs::Permissions::from_mode(mode & PERMISSION_BITS)),
        None => Ok(()),
    }
}

/// Gives `staged` the owner and group of the `file` that it replaces. Only root may give a file away, so a failure is no
/// error.
#[cfg(unix)]
fn keep_owner(file: &Path, staged: &Path) {
    use std::os::unix::fs::{MetadataExt, chown};
    if let Ok(old) = file.symlink_metadata() {
        let _ = chown(staged, Some(old.uid()), Some(old.gid())).or_else(|_| chown(staged, None, Some(old.gid())));
    }
}

#[cfg(not(unix))]
fn keep_owner(_: &Path, _: &Path) {}

#[cfg(not(unix))]
pub fn mode_of(_: &Path) -> Option<u32> {
    None
}

#[cfg(not(unix))]
fn set_mode(_: &Path, _: Option<u32>) -> io::Result<()> {
    Ok(())
}

/// Makes one change to the disk, unless a test wants this step to fail.
fn step<T>(operation: impl FnOnce() -> io::Result<T>) -> io::Result<T> {
    #[cfg(test)]
    fault::take_step()?;
    operation()
}
