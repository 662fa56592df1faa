//! Which store a folder is, and what each file is to it. Nothing here reads the disk.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

/// The kinds of store, by the names that are typed, shown and stored.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, strum::Display, strum::EnumIter, clap::ValueEnum,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum KindName {
    Memory,
    Wiki,
    Ideas,
    Learned,
}

#[derive(Clone, Debug)]
pub struct Store {
    pub kind: KindName,
    /// Absolute, with symlinks resolved.
    pub root: PathBuf,
    /// What screens call the store.
    pub name: String,
    pub home: Home,
}

/// The project that a store's citations are checked against.
#[derive(Clone, Debug, PartialEq)]
pub enum Home {
    Project(PathBuf),
    /// The store belonged to a project that can no longer be found.
    Stranded,
    /// The store belongs to no one project.
    Nowhere,
}

impl Store {
    /// The store's name, with a warning if its project is gone.
    pub fn title(&self) -> String {
        if self.home == Home::Stranded {
            format!("{} (stranded: its project is gone)", self.name)
        } else {
            self.name.clone()
        }
    }

    pub fn folder_name(&self) -> String {
        name_of(&self.root)
    }

    pub fn project(&self) -> Option<&PathBuf> {
        match &self.home {
            Home::Project(root) => Some(root),
            Home::Stranded | Home::Nowhere => None,
        }
    }
}

/// The last part of a path.
pub fn name_of(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

/// What a file is to its store.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    Note,
    /// A dated record of what happened. It is history, so it does not go stale.
    Log,
    /// Pointers that someone keeps by hand.
    Index,
    /// Rules, schemas, archives and derived tables: their links are kept true, and their text is not analysed.
    Aside,
    /// Written by a tool. Only its own kind may change it.
    Generated,
}

impl Role {
    /// Whether we look for faults in the text of such a file.
    pub fn is_analysed(self) -> bool {
        matches!(self, Self::Note | Self::Log | Self::Index)
    }
}
