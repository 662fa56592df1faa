//! Handing a proposed text to the reviewer's editor.

use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result};

use crate::dream::refuse;
use crate::note::Note;
use crate::store::{name_of, read_text};

/// The editors that are known to read `+N` as a line.
const TAKE_A_LINE: [&str; 7] = ["vi", "vim", "nvim", "nano", "emacs", "micro", "kak"];

/// The text as the reviewer left it. Only a copy is edited, and leaving with an error discards it.
pub fn edit(note: &Note, line: usize) -> Result<String> {
    let written = ["VISUAL", "EDITOR"]
        .iter()
        .find_map(|name| std::env::var(name).ok().filter(|editor| !editor.trim().is_empty()))
        .unwrap_or("vi".into());
    let words = shlex::split(&written).unwrap_or_default();
    let (program, args) =
        words.split_first().with_context(|| format!("cannot read the editor command `{written}`; check its quotes"))?;
    let folder = tempfile::tempdir()?;
    let file = folder.path().join(note.path.file_name());
    std::fs::write(&file, &note.text)?;
    let status = Command::new(program)
        .args(args)
        .args(TAKE_A_LINE.contains(&name_of(Path::new(program)).as_str()).then(|| format!("+{line}")))
        .arg(&file)
        .status()
        .with_context(|| format!("cannot run the editor `{written}`; set VISUAL or EDITOR"))?;
    if !status.success() {
        refuse!("the editor ended with {status}, so the edit was discarded");
    }
    read_text(&file)
        .map_err(|cause| anyhow::anyhow!("cannot use your edit, which is kept in {}: {cause}", folder.keep().display()))
}
