//! The notebook's folder, and the small files that we keep in it.
//!
//! A notebook may come with a cloned repository, so no path into it is used if it passes a symlink. What we write is
//! private to its owner, and JSON carries the version of its format.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::disk;
use super::listing::names_in;
use crate::dream::{FORMAT, ensure_known};
use crate::store::{ensure_no_symlink, json_from};

#[derive(Clone, Debug)]
pub struct Notebook {
    pub folder: PathBuf,
    /// The store's parent, or its root. Below it no symlink is followed.
    trusted: PathBuf,
}

#[derive(Serialize, Deserialize)]
struct Versioned<T> {
    version: u32,
    content: T,
}

/// The one part of a stored file that can be read whatever its format.
#[derive(Deserialize)]
pub(super) struct VersionOnly {
    pub version: u32,
}

impl Notebook {
    /// The notebook at the path `relative` from the parent of `store`. Its folder need not exist yet.
    pub fn beside(store: &Path, relative: impl AsRef<Path>) -> Self {
        let trusted = store.parent().unwrap_or(store).to_owned();
        Self { folder: trusted.join(relative), trusted }
    }

    /// The notebook at the path `relative` from `root`, for a store that does not own the folder above it.
    pub fn within(root: &Path, relative: impl AsRef<Path>) -> Self {
        Self { folder: root.join(relative), trusted: root.to_owned() }
    }

    /// The path of `name` in the notebook. Fails if the way there passes a symlink.
    pub fn file(&self, name: &str) -> Result<PathBuf> {
        let file = self.folder.join(name);
        ensure_no_symlink(&self.trusted, &file).context("cannot use the notebook")?;
        Ok(file)
    }

    /// One of our own small files, or `None` if it has not been written.
    pub fn read<T: DeserializeOwned>(&self, name: &str) -> Result<Option<T>> {
        let file = self.file(name)?;
        if !file.exists() {
            return Ok(None);
        }
        let content = read_versioned(&file).with_context(|| format!("cannot read {}", file.display()))?;
        Ok(Some(content))
    }

    pub fn write(&self, name: &str, content: &impl Serialize) -> Result<()> {
        let json = serde_json::to_vec_pretty(&Versioned { version: FORMAT, content })?;
        self.write_bytes(name, &json)
    }

    pub fn write_bytes(&self, name: &str, bytes: &[u8]) -> Result<()> {
        let file = self.file(name)?;
        disk::make_folder(file.parent().unwrap_or(&self.folder), disk::PRIVATE_FOLDER)?;
        disk::write(&file, bytes, disk::PRIVATE)
    }

    pub fn remove(&self, name: &str) -> Result<()> {
        disk::remove(&self.file(name)?)
    }

    /// The names of the files in one of the notebook's folders, sorted. Empty if the folder cannot be used.
    pub fn names_in(&self, folder: &str) -> Vec<String> {
        match self.file(folder) {
            Ok(folder) => names_in(&folder),
            Err(_) => Vec::new(),
        }
    }
}

/// The version is read by itself first, so that a later format is reported as that, and not as broken JSON.
fn read_versioned<T: DeserializeOwned>(file: &Path) -> Result<T> {
    ensure_known(json_from::<VersionOnly>(file)?.version)?;
    Ok(json_from::<Versioned<T>>(file)?.content)
}
