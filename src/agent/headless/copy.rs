//! The scratch copy that a model may read: the project's tracked files and one store's notes, with secrets masked.
//!
//! It holds regular text files only, so nothing in it leads back to the machine. It is removed when it is dropped.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use itertools::Itertools;
use rayon::prelude::*;
use tempfile::TempDir;

use crate::analysis::secret;
use crate::note::NotePath;
use crate::provider::Progress;
use crate::workspace::OpenStore;

/// Where the notes go if the store lies outside the project.
const NOTES: &str = "_notes";
/// In bytes. A larger file is data or generated, and no model would read it.
const LARGEST_FILE: usize = 1 << 20;
/// The files from which Claude Code takes permissions, hooks and servers, at any depth.
const SETTINGS: [&str; 3] = [".claude/settings.json", ".claude/settings.local.json", ".mcp.json"];

pub struct ScratchCopy {
    folder: TempDir,
    /// The store's folder, from the copy's root.
    pub notes: String,
}

impl ScratchCopy {
    pub fn of(open: &OpenStore, progress: &Progress) -> Result<Self> {
        let project = &open.project;
        let is_whole_project = project.root.as_ref() == Some(&open.store.root);
        let notes = match project.relative(&open.store.root) {
            Some(place) => place.to_string(),
            None if is_whole_project => ".".to_owned(),
            None => NOTES.to_owned(),
        };
        let copy = Self { folder: tempfile::Builder::new().prefix("dreamwalk-").tempdir()?, notes };
        let files = project.tracked_files().filter(|file| !is_settings(file) && !project.passes_a_symlink(file));
        files.collect_vec().into_par_iter().try_for_each(|file| {
            progress.ensure_not_cancelled()?;
            match project.read(file).zip(NotePath::new(file)) {
                Some((text, path)) if text.len() <= LARGEST_FILE => copy.write(&path, &text),
                _ => Ok(()),
            }
        })?;
        for note in open.live()?.notes() {
            if let Some(path) = NotePath::new(&format!("{}/{}", copy.notes, note.path)) {
                copy.write(&path, &note.text)?;
            }
        }
        Ok(copy)
    }

    pub fn root(&self) -> &Path {
        self.folder.path()
    }

    fn write(&self, path: &NotePath, text: &str) -> Result<()> {
        if path.is_outside() {
            return Ok(());
        }
        let file = path.on_disk(self.root());
        fs::create_dir_all(file.parent().unwrap_or(self.root()))
            .and_then(|()| fs::write(&file, secret::mask(text).as_bytes()))
            .with_context(|| format!("cannot copy {path} for the model to read"))
    }

    /// A path as the model wrote it, as `propose` would take it.
    pub fn outside_form<'a>(&self, written: &'a str) -> &'a str {
        let root = self.root().to_string_lossy();
        let within_copy = written.strip_prefix(root.as_ref()).map_or(written, |rest| rest.trim_start_matches('/'));
        let within_notes = within_copy.strip_prefix(NOTES).and_then(|rest| rest.strip_prefix('/'));
        within_notes.filter(|_| self.notes == NOTES).unwrap_or(within_copy)
    }
}

fn is_settings(file: &str) -> bool {
    SETTINGS.iter().any(|name| Path::new(&file.to_lowercase()).ends_with(name))
}
