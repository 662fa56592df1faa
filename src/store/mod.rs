//! A folder of notes: where it is, and what it held when it was read.

mod clock;
mod disk;
mod names;
mod read;
mod snapshot;

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

pub use clock::Clock;
pub use names::Names;
pub use read::{ensure_no_symlink, json_from, read_bytes, read_text};
pub use snapshot::Snapshot;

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
    /// What screens call it.
    pub name: String,
    pub home: Home,
}

/// The project that a store's citations are checked against.
#[derive(Clone, Debug, PartialEq)]
pub enum Home {
    Project(PathBuf),
    /// It belonged to a project that can no longer be found.
    Stranded,
    /// It belongs to no one project.
    Nowhere,
}

impl Store {
    /// Its name, and whether its project is gone.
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
    /// Rules, schemas, archives and derived tables: their links are kept true, and no analyst reads them.
    Aside,
    /// Written by a tool. Only its own kind may change it.
    Generated,
}

impl Role {
    pub fn is_analysed(self) -> bool {
        matches!(self, Self::Note | Self::Log | Self::Index)
    }
}

/// A file that could not be used. The rest of the work goes on without it.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Problem {
    pub path: String,
    pub message: String,
}

impl Problem {
    pub fn new(path: impl ToString, message: impl std::fmt::Display) -> Self {
        Self { path: path.to_string(), message: format!("{message:#}") }
    }
}

/// How much of a store's index an agent is given when a session starts.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Load {
    pub lines: usize,
    pub most_lines: usize,
    /// UTF-16 code units.
    pub units: usize,
    pub most_units: usize,
    /// The first line of the file that does not load.
    pub cut_at: Option<usize>,
}

impl Load {
    /// The share of the tighter limit that is used.
    pub fn fullness(&self) -> f64 {
        (self.lines as f64 / self.most_lines as f64).max(self.units as f64 / self.most_units as f64)
    }
}

impl std::fmt::Display for Load {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        if self.units * self.most_lines > self.lines * self.most_units && self.fullness() >= 0.5 {
            write!(f, "{} of {} characters", self.units, self.most_units)
        } else {
            write!(f, "{} of {} lines", self.lines, self.most_lines)
        }
    }
}
