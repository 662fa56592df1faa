//! What one commit did to the names in the code.
//!
//! A record holds only hashes of names. It says where to look, and what it says is then checked against git.

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::project::code::NameHash;

/// One file in one commit. Each list is sorted.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct FileRecord {
    /// Its path before the commit, unless it is new.
    pub before: Option<Box<str>>,
    /// Its path after the commit, unless it was deleted.
    pub after: Option<Box<str>>,
    /// The distinctive names of the removed lines that no added line has.
    pub dropped: Box<[NameHash]>,
    /// The names that it stopped declaring, and those that it began to.
    pub undefined: Box<[NameHash]>,
    pub defined: Box<[NameHash]>,
}

impl FileRecord {
    /// The one that it had before the commit, if it had any.
    pub fn path(&self) -> &str {
        self.before.as_deref().or(self.after.as_deref()).unwrap_or_default()
    }

    pub fn size(&self) -> usize {
        self.dropped.len() + self.undefined.len() + self.defined.len()
    }
}

/// By the id of the commit.
pub type Records = FxHashMap<String, Box<[FileRecord]>>;
