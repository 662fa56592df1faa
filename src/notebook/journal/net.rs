//! What a transaction does to each file, once all of its entries are added up.
//!
//! Several entries may change one file, such as the index. The file is still written only once: from its text before
//! the first of them, to its text after the last.

use crate::note::{Hash, NotePath};
use crate::notebook::ledger::{Entry, FileChange};

/// What one change does at one path. A hash of `None` is no file.
pub struct PathChange<'a> {
    pub path: &'a NotePath,
    pub before: Option<Hash>,
    after: Option<Hash>,
    mode: Option<u32>,
    /// How many folders above the path were made for the file.
    made_folders: usize,
}

/// `change`, which is part of `entry`, path by path. A move is a removal at one path and a creation at another.
pub fn path_changes<'a>(entry: &Entry, change: &'a FileChange) -> Vec<PathChange<'a>> {
    let mode = change.mode;
    let made_folders = change.folders.unwrap_or(0);
    let Some(from) = &change.from else {
        return vec![PathChange { path: &change.path, before: change.before, after: change.after, mode, made_folders }];
    };
    let mut ends = vec![
        PathChange { path: from, before: change.before, after: None, mode, made_folders: 0 },
        PathChange { path: &change.path, before: None, after: change.after, mode, made_folders: 0 },
    ];
    for end in &mut ends {
        if were_folders_made_at(end, entry) {
            end.made_folders = made_folders;
        }
    }
    ends
}

/// A move has one count of folders for its two ends. This says whether the count is about `end`.
fn were_folders_made_at(end: &PathChange, entry: &Entry) -> bool {
    let file_arrives_here = end.after.is_some();
    match entry.undoes {
        // A move makes folders where the file arrives.
        None => file_arrives_here,
        // An undo carries the count of the move that it takes back, and the file leaves those folders.
        Some(_) => !file_arrives_here,
    }
}

/// The sum of a transaction's changes to one file. A hash of `None` is no file.
pub struct NetChange {
    pub before: Option<Hash>,
    pub after: Option<Hash>,
    /// The mode to give the file if it has to be created.
    pub mode: Option<u32>,
    /// How many folders above the file go with it, if removing it leaves them empty.
    pub made_folders: usize,
}

impl NetChange {
    /// No change yet, to the file as `first` finds it.
    pub fn before(first: &PathChange) -> Self {
        Self { before: first.before, after: first.before, mode: first.mode, made_folders: 0 }
    }

    pub fn add(&mut self, change: &PathChange) {
        self.after = change.after;
        // Whatever count a ledger claims, no folder may go but those that the path itself names.
        self.made_folders = change.made_folders.min(folders_named_by(change.path));
    }

    pub fn effect(&self) -> Effect {
        match (self.before, self.after) {
            (_, None) => Effect::Remove,
            (None, Some(_)) => Effect::Create,
            (Some(_), Some(_)) => Effect::Rewrite,
        }
    }
}

/// Sorted as files are written: new text lands before old text goes, so that at no moment is it nowhere.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub enum Effect {
    Create,
    Rewrite,
    Remove,
}

fn folders_named_by(path: &NotePath) -> usize {
    path.folder().split('/').filter(|part| !matches!(*part, "" | "..")).count()
}
