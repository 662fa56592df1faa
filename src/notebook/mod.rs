//! Where a store's dreams, ledger, journal and undo copies live.

pub mod baseline;
pub mod disk;
pub mod dreams;
pub mod journal;
pub mod ledger;

use std::fs::{self, File, OpenOptions, TryLockError};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::dream::{FORMAT, ensure_known, refuse};
use crate::note::Hash;
use crate::store::{ensure_no_symlink, json_from, read_bytes};

const COPIES: &str = "copies";
const LONGEST_WAIT: Duration = Duration::from_secs(20);

#[derive(Clone, Debug)]
pub struct Notebook {
    pub folder: PathBuf,
    /// The store's parent. Below it no symlink is followed.
    trusted: PathBuf,
}

/// Held while writing. The system releases it however the process ends.
#[must_use]
pub struct Lock {
    _file: File,
}

#[derive(Serialize, Deserialize)]
struct Versioned<T> {
    version: u32,
    content: T,
}

#[derive(Deserialize)]
struct Version {
    version: u32,
}

impl Notebook {
    pub fn beside(store: &Path, relative: impl AsRef<Path>) -> Self {
        let trusted = store.parent().unwrap_or(store).to_owned();
        Self { folder: trusted.join(relative), trusted }
    }

    pub fn file(&self, name: &str) -> Result<PathBuf> {
        let file = self.folder.join(name);
        ensure_no_symlink(&self.trusted, &file).context("cannot use the notebook")?;
        Ok(file)
    }

    pub fn lock(&self) -> Result<Lock> {
        let (file, ignore) = (self.file("dreamwalk.lock")?, self.file(".gitignore")?);
        disk::make_folder(&self.folder, Some(0o700))?;
        let handle = open_lock(&file)?;
        let started = Instant::now();
        while let Err(error) = handle.try_lock() {
            match error {
                TryLockError::WouldBlock if started.elapsed() < LONGEST_WAIT => {
                    std::thread::sleep(Duration::from_millis(10))
                }
                TryLockError::WouldBlock => {
                    refuse!("another dreamwalk is writing in {}; try again when it has finished", self.folder.display())
                }
                TryLockError::Error(cause) => {
                    return Err(cause).with_context(|| format!("cannot lock {}", file.display()));
                }
            }
        }
        if !ignore.exists() {
            disk::write(&ignore, b"*\n", None)?;
        }
        Ok(Lock { _file: handle })
    }

    /// One of our own small files, or `None` if it has not been written.
    pub fn read<T: DeserializeOwned>(&self, name: &str) -> Result<Option<T>> {
        let file = self.file(name)?;
        if !file.exists() {
            return Ok(None);
        }
        let read = || {
            ensure_known(json_from::<Version>(&file)?.version)?;
            json_from::<Versioned<T>>(&file)
        };
        Ok(Some(read().with_context(|| format!("cannot read {}", file.display()))?.content))
    }

    pub fn write(&self, name: &str, content: &impl Serialize) -> Result<()> {
        self.write_bytes(name, &serde_json::to_vec_pretty(&Versioned { version: FORMAT, content })?)
    }

    pub fn write_bytes(&self, name: &str, bytes: &[u8]) -> Result<()> {
        let file = self.file(name)?;
        disk::make_folder(file.parent().unwrap_or(&self.folder), Some(0o700))?;
        disk::write(&file, bytes, disk::PRIVATE)
    }

    pub fn remove(&self, name: &str) -> Result<()> {
        disk::remove(&self.file(name)?)
    }

    /// The names of the files in one of the notebook's folders, sorted.
    pub fn names_in(&self, folder: &str) -> Vec<String> {
        self.file(folder).map(|folder| names_in(&folder)).unwrap_or_default()
    }

    pub fn keep_copy(&self, text: &str) -> Result<()> {
        let hash = Hash::of(text);
        if self.copy(hash).is_some() { Ok(()) } else { self.write_bytes(&copy_name(hash), text.as_bytes()) }
    }

    /// The text with this hash, if a copy is there and whole.
    pub fn copy(&self, hash: Hash) -> Option<String> {
        let bytes = read_bytes(&self.file(&copy_name(hash)).ok()?).ok()?;
        String::from_utf8(bytes).ok().filter(|text| Hash::of(text) == hash)
    }

    /// Every file among the copies, with the hash that it is named for.
    pub fn copies(&self) -> Vec<(String, Option<Hash>)> {
        self.names_in(COPIES).iter().map(|name| (format!("{COPIES}/{name}"), Hash::parse(name))).collect()
    }
}

fn copy_name(hash: Hash) -> String {
    format!("{COPIES}/{}", hash.hex())
}

pub fn open_lock(file: &Path) -> Result<File> {
    ensure!(
        file.symlink_metadata().is_err() || file.is_file(),
        "cannot lock {}: it is not a regular file",
        file.display()
    );
    let opened = OpenOptions::new().read(true).write(true).create(true).truncate(false).open(file);
    opened.with_context(|| format!("cannot open {}", file.display()))
}

/// The names in `folder`, sorted. None, if it cannot be read.
pub fn names_in(folder: &Path) -> Vec<String> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let mut names: Vec<_> = entries.filter_map(|entry| entry.file_name().into_string().ok()).collect();
    names.sort();
    names
}

/// The real folders in `folder` that are not hidden, sorted.
pub fn folders_in(folder: &Path) -> Vec<PathBuf> {
    let visible = names_in(folder).into_iter().filter(|name| !name.starts_with('.')).map(|name| folder.join(name));
    visible.filter(|path| path.symlink_metadata().is_ok_and(|found| found.is_dir())).collect()
}
