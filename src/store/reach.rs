//! Where a store's files are on disk.
//!
//! No symlink is followed, since a repository may be a stranger's. The exception is in an agent's own folder, such as
//! `~/.claude`, where a dotfile manager links notes in from elsewhere in the user's home.

use std::io;
use std::path::{Path, PathBuf};

use super::read::{ensure_no_symlink, read_text};
use crate::note::{NotePath, is_markdown};

#[derive(Clone, Copy)]
pub struct Reach<'a> {
    pub root: &'a Path,
    /// Set if links may lead into it.
    pub users_home: Option<&'a Path>,
}

impl<'a> Reach<'a> {
    pub fn only(root: &'a Path) -> Self {
        Self { root, users_home: None }
    }

    /// The file that holds the note at `path`, or would.
    pub fn file(self, path: &NotePath) -> io::Result<PathBuf> {
        let file = path.on_disk(self.root);
        match ensure_no_symlink(self.root, &file) {
            Ok(()) => Ok(file),
            Err(cause) => self.linked_in(path).ok_or(cause),
        }
    }

    pub fn read(self, path: &NotePath) -> io::Result<String> {
        read_text(&path.on_disk(self.root)).or_else(|cause| read_text(&self.linked_in(path).ok_or(cause)?))
    }

    /// The file outside the store that `path` is a link to, if that may be followed.
    pub fn linked_in(self, path: &NotePath) -> Option<PathBuf> {
        let home = self.users_home?;
        let target = path.on_disk(self.root).canonicalize().ok()?;
        let is_elsewhere_at_home = target.starts_with(home) && !target.starts_with(self.root);
        (is_elsewhere_at_home && is_markdown(target.to_str()?)).then_some(target)
    }
}

/// Whether `file` has another name, which a write to this one leaves with the old text.
#[cfg(unix)]
pub fn is_hard_linked(file: &Path) -> bool {
    use std::os::unix::fs::MetadataExt;
    file.metadata().is_ok_and(|found| found.nlink() > 1)
}

#[cfg(not(unix))]
pub fn is_hard_linked(_: &Path) -> bool {
    false
}
