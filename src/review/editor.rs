//! Handing a proposed text to the reviewer's editor.
//!
//! The editor gets a copy in a temporary folder, never a file of the store.

use std::path::Path;
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result, bail};

use crate::dream::refuse;
use crate::note::{Note, NotePath};
use crate::store::{name_of, read_text};

/// The editors that are known to read `+N` as a line number. Another might take it for a file to open.
const EDITORS_THAT_TAKE_A_LINE: [&str; 7] = ["vi", "vim", "nvim", "nano", "emacs", "micro", "kak"];

/// Returns the text as the reviewer left it. Leaving the editor with an error discards the edit.
pub fn edit(note: &Note, line: usize) -> Result<String> {
    let editor = configured_editor();
    let mut command = command_for(&editor, line)?;
    let folder = tempfile::tempdir()?;
    let file = folder.path().join(note.path.file_name());
    fs::write(&file, &note.text)?;
    command.arg(&file);
    let status = command.status().with_context(|| format!("cannot run the editor `{editor}`; set VISUAL or EDITOR"))?;
    if !status.success() {
        refuse!("the editor ended with {status}, so the edit was discarded");
    }
    match read_text(&file) {
        Ok(text) => Ok(text),
        Err(cause) => {
            let kept = folder.keep();
            bail!("cannot use your edit, which is kept in {}: {cause}", kept.display())
        }
    }
}

/// For an edit that could not be used: puts its `text` in a file that stays, and adds to `cause` where that is.
pub fn rescue(path: &NotePath, text: &str, cause: anyhow::Error) -> anyhow::Error {
    let kept = tempfile::tempdir().map(|folder| folder.keep().join(path.file_name()));
    match kept.and_then(|file| fs::write(&file, text).map(|()| file)) {
        Ok(file) => cause.context(format!("cannot use your edit, which is kept in {}", file.display())),
        Err(_) => cause,
    }
}

/// The editor's command line, which may have arguments.
fn configured_editor() -> String {
    for variable in ["VISUAL", "EDITOR"] {
        if let Ok(editor) = env::var(variable)
            && !editor.trim().is_empty()
        {
            return editor;
        }
    }
    "vi".into()
}

/// The command that opens the editor at `line`. The file is still to be added.
fn command_for(editor: &str, line: usize) -> Result<Command> {
    let words = shlex::split(editor).unwrap_or_default();
    let Some((program, args)) = words.split_first() else {
        bail!("cannot read the editor command `{editor}`; check its quotes");
    };
    let mut command = Command::new(program);
    command.args(args);
    if EDITORS_THAT_TAKE_A_LINE.contains(&name_of(Path::new(program)).as_str()) {
        command.arg(format!("+{line}"));
    }
    Ok(command)
}
