//! What was learned of each commit or file, kept in the notebook so that a later pass reads only what is new.
//!
//! An id stands for its commit's content, and a stamp for its file's, so what is kept never misleads. A cache that is
//! damaged, or that is of another edition or project, reads as empty. That costs time, and changes no answer.

use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::Result;
use rustc_hash::FxHashMap;
use serde::Serialize;
use serde::de::DeserializeOwned;
use sha2::{Digest, Sha256};

use super::code::hash_of;
use crate::notebook::Notebook;

/// Changes whenever the same commit or file would be recorded differently.
const EDITION: &str = "2";

/// The files of the cache: the names and the paths that each commit changed, and the names in each file of code.
pub const NAMES: &str = "names";
pub const PATHS: &str = "paths";
pub const CODE: &str = "code";

/// One file in a notebook, about the project at `root`.
#[derive(Clone, Copy)]
pub struct Cache<'a> {
    pub notebook: Option<&'a Notebook>,
    pub root: &'a Path,
    pub name: &'static str,
}

/// Whether something was learned that no notebook has yet. Several stores may share it, and one of them keeps it.
#[derive(Debug, Default)]
pub struct News(AtomicBool);

impl News {
    pub fn new(is_any: bool) -> Self {
        Self(AtomicBool::new(is_any))
    }

    pub fn add(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    pub fn take(&self) -> bool {
        self.0.swap(false, Ordering::Relaxed)
    }
}

impl Cache<'_> {
    /// By the id of the commit, or the path of the file.
    pub fn read<T: DeserializeOwned>(self) -> FxHashMap<String, T> {
        self.read_if_whole().unwrap_or_default()
    }

    fn read_if_whole<T: DeserializeOwned>(self) -> Option<T> {
        let file = self.notebook?.file(&self.path()).ok().filter(|file| file.is_file())?;
        let bytes = std::fs::read(file).ok()?;
        let (content, sum) = bytes.split_at(bytes.len().checked_sub(Sha256::output_size())?);
        if self.checksum(content) == sum { postcard::from_bytes(content).ok() } else { None }
    }

    /// Call this with the lock held.
    pub fn write<T: Serialize + ?Sized>(self, entries: &[(&String, &T)]) -> Result<()> {
        let Some(notebook) = self.notebook else { return Ok(()) };
        let mut bytes = postcard::to_stdvec(entries)?;
        bytes.extend(self.checksum(&bytes));
        notebook.write_bytes(&self.path(), &bytes)
    }

    fn path(self) -> String {
        format!("history/{}", self.name)
    }

    fn checksum(self, content: &[u8]) -> Vec<u8> {
        // Another platform may hash names differently.
        let hasher = Sha256::new().chain_update(EDITION).chain_update(hash_of(EDITION).to_le_bytes());
        hasher.chain_update(self.root.as_os_str().as_encoded_bytes()).chain_update(content).finalize().to_vec()
    }
}
