//! The notes that were archived: out of the agent's sight, and kept for good.
//!
//! Nothing that we do removes or overwrites a file here, not even `gc` or an undo.

use std::path::PathBuf;

use anyhow::{Result, bail};

use super::files::Notebook;
use crate::note::Note;
use crate::store::read_text;

const FOLDER: &str = "archive";

impl Notebook {
    /// Keeps the text of `note` under its own path, or a numbered one if another text has that. Returns where.
    pub fn archive(&self, note: &Note) -> Result<PathBuf> {
        for path in note.path.numbered().take_while(|path| !path.is_outside()) {
            let name = format!("{FOLDER}/{path}");
            let file = self.file(&name)?;
            if !file.exists() {
                self.write_bytes(&name, note.text.as_bytes())?;
            } else if read_text(&file).ok().as_ref() != Some(&note.text) {
                continue;
            }
            return Ok(file);
        }
        bail!("cannot archive {}, which lies outside its store", note.path)
    }
}
