//! Copies of the texts that decisions replaced or wrote, for undo and for recovery.
//!
//! A copy is named for the hash of its text, and is checked against that name whenever it is read. So a damaged copy
//! counts as missing, and is never written into a store.

use anyhow::Result;

use super::files::Notebook;
use crate::note::Hash;
use crate::store::read_bytes;

const FOLDER: &str = "copies";

impl Notebook {
    /// Writes a copy of `text`, unless a whole one is already there.
    pub fn keep_copy(&self, text: &str) -> Result<()> {
        let hash = Hash::of(text);
        if self.copy(hash).is_some() {
            return Ok(());
        }
        self.write_bytes(&copy_name(hash), text.as_bytes())
    }

    /// The text with this hash, if a copy is there and whole.
    pub fn copy(&self, hash: Hash) -> Option<String> {
        let file = self.file(&copy_name(hash)).ok()?;
        let bytes = read_bytes(&file).ok()?;
        String::from_utf8(bytes).ok().filter(|text| Hash::of(text) == hash)
    }

    /// Every file among the copies: its name within the notebook, and the hash that it is named for.
    pub fn copies(&self) -> Vec<(String, Option<Hash>)> {
        self.names_in(FOLDER).iter().map(|name| (format!("{FOLDER}/{name}"), Hash::parse(name))).collect()
    }
}

/// The name within the notebook of the copy with this hash.
pub fn copy_name(hash: Hash) -> String {
    format!("{FOLDER}/{}", hash.hex())
}
