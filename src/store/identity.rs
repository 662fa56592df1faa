//! Which store a folder is, and what each file is to it. Nothing here reads the disk.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use globset::GlobSet;
use serde::{Deserialize, Serialize};

use super::reach::Reach;
use crate::note::NotePath;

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
    Instructions,
}

#[derive(Clone, Debug)]
pub struct Store {
    pub kind: KindName,
    /// Absolute, with symlinks resolved.
    pub root: PathBuf,
    /// What screens call the store.
    pub name: String,
    pub home: Home,
    pub extent: Extent,
    /// Set if it is another agent's, and has that agent's conventions.
    pub keeper: Option<Keeper>,
    /// Whether `accept --all` and `reject --all` take it in. They pass by the sorts of store that a script may not
    /// expect, unless the user has named them.
    pub is_decided_in_bulk: bool,
    /// Other projects whose sessions use this store too.
    pub shared_with: Vec<PathBuf>,
    /// Set if it lies in an agent's own folder, so that its notes may be links into this home.
    pub users_home: Option<PathBuf>,
    pub neighbours: Vec<Neighbour>,
    pub ignored: Arc<Ignored>,
}

/// Which of the files under its root belong to a store.
#[derive(Clone, Debug, PartialEq)]
pub enum Extent {
    Folder,
    /// A project's instruction files.
    Project,
    /// The same, without looking through every folder for a file that git does not track yet.
    ProjectAtAGlance,
    /// The instruction files in an agent's own folder.
    User,
    /// The files that the user has named.
    Files(Vec<NotePath>),
}

/// Another agent, or a convention, that has its own use for a folder of markdown.
#[derive(Clone, Copy, Debug, PartialEq, strum::Display)]
pub enum Keeper {
    OpenClaw,
    Hermes,
    Codex,
    Serena,
    MemoryBank,
}

impl Keeper {
    /// Why we write nothing in its store, if that is so.
    pub fn bars_writing(self) -> Option<&'static str> {
        match self {
            Self::Hermes => Some("Hermes locks these files, and refuses them once their form has changed"),
            Self::Codex => Some("Codex writes these files anew from its own records"),
            Self::OpenClaw | Self::Serena | Self::MemoryBank => None,
        }
    }

    /// Whether the files at the top of its store are read by their names, so that none may go.
    pub fn reads_by_name(self) -> bool {
        matches!(self, Self::OpenClaw | Self::MemoryBank)
    }
}

/// Another store of the same project.
#[derive(Clone, Debug)]
pub struct Neighbour {
    pub root: PathBuf,
    pub name: String,
    /// Whether the store that has this neighbour reports what it repeats or contradicts there.
    pub is_compared: bool,
}

/// What a project has asked not to hear about.
#[derive(Debug, Default)]
pub struct Ignored {
    pub rules: Vec<String>,
    /// They match a note's path from the project's root, or within its store if that lies elsewhere.
    pub paths: GlobSet,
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
    pub fn new(kind: KindName, root: PathBuf, name: &str, home: Home) -> Self {
        Self {
            kind,
            root,
            name: name.to_owned(),
            home,
            extent: Extent::Folder,
            keeper: None,
            is_decided_in_bulk: true,
            shared_with: Vec::new(),
            users_home: None,
            neighbours: Vec::new(),
            ignored: Arc::default(),
        }
    }

    /// The kind to assume when judging what a sentence means. Another agent's store is laid out as learned docs are,
    /// but is read as memory, since it holds as many records of past work.
    pub fn reads_as(&self) -> KindName {
        if self.keeper.is_some() { KindName::Memory } else { self.kind }
    }

    pub fn reach(&self) -> Reach<'_> {
        Reach { root: &self.root, users_home: self.users_home.as_deref() }
    }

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

/// Whether `root` is where Claude Code keeps the memory of one subagent.
pub fn is_subagent_memory(root: &Path) -> bool {
    root.parent().is_some_and(|above| name_of(above).starts_with("agent-memory"))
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
