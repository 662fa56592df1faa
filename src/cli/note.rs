//! `note` and `move`: a change of the user's own. It is left waiting as a proposal, and no note is written.

use std::sync::Arc;

use anyhow::Result;
use itertools::Itertools;
use serde_json::json;

use super::args::NoteCommand;
use super::exit::Exit;
use super::output::Output;
use crate::dream::refuse;
use crate::note::NotePath;
use crate::pipeline;
use crate::provider::Progress;
use crate::review::own::{self, Deed};
use crate::review::{Inbox, LoadedStore, editor, locate, moving};
use crate::workspace::OpenStore;

pub fn run(inbox: &Inbox, command: &NoteCommand, out: Output) -> Result<Exit> {
    let written = match command {
        NoteCommand::Archive { paths } | NoteCommand::Delete { paths } | NoteCommand::Merge { paths } => {
            paths.as_slice()
        }
        NoteCommand::Edit { path }
        | NoteCommand::Rename { path, .. }
        | NoteCommand::Pin { path, .. }
        | NoteCommand::Fix { path, .. } => std::slice::from_ref(path),
    };
    let (loaded, paths) = in_one_store(inbox, written)?;
    let (open, path) = (&loaded.open, paths[0].clone());
    let deed = match command {
        NoteCommand::Edit { .. } => editing(open, path)?,
        NoteCommand::Archive { .. } => Deed::Archive(paths),
        NoteCommand::Delete { .. } => Deed::Delete(paths),
        NoteCommand::Merge { .. } => Deed::Merge(paths),
        NoteCommand::Rename { to, .. } => Deed::Rename { path, to: to.clone() },
        NoteCommand::Pin { line, .. } => pinning(open, &path, *line)?,
        NoteCommand::Fix { line, rule, .. } => fixing(open, &path, *line, rule.as_deref())?,
    };
    propose(inbox, open, deed, out)
}

pub fn move_to(inbox: &Inbox, written: &str, to: &str, out: Output) -> Result<Exit> {
    let (loaded, paths) = in_one_store(inbox, &[written.to_owned()])?;
    let place = moving::place_called(inbox, loaded, to)?;
    propose(inbox, &loaded.open, Deed::Move(paths[0].clone(), Box::new(place)), out)
}

fn propose(inbox: &Inbox, open: &OpenStore, deed: Deed, out: Output) -> Result<Exit> {
    let program = if inbox.is_everywhere { "dreamwalk --everywhere" } else { "dreamwalk" };
    let id = own::propose(open, deed)?;
    out.print(
        || json!({"taken": [id], "refused": []}),
        || {
            vec![format!(
                "No note was changed. `{program} show {id}` has the diff, and `{program} accept {id}` applies it."
            )]
        },
    );
    Ok(Exit::Done)
}

/// `written` is not empty.
fn in_one_store<'a>(inbox: &'a Inbox, written: &[String]) -> Result<(&'a Arc<LoadedStore>, Vec<NotePath>)> {
    let mut found = Vec::new();
    for written in written {
        let has_note =
            |loaded: &LoadedStore, path: &NotePath| loaded.open.live().is_ok_and(|live| live.get(path).is_some());
        let Some(note) = locate(inbox, written, has_note)? else {
            refuse!("no store has the note {written}; `dreamwalk notes` lists them");
        };
        found.push(note);
    }
    let loaded = found[0].0;
    if !found.iter().all(|(other, _)| Arc::ptr_eq(other, loaded)) {
        refuse!("those notes are in different stores");
    }
    Ok((loaded, found.into_iter().map(|(_, path)| path).collect()))
}

fn editing(open: &OpenStore, path: NotePath) -> Result<Deed> {
    let note = own::editable(open, &path)?;
    let text = editor::edit(note, 1)?;
    if text == note.text {
        refuse!("the text is unchanged");
    }
    Ok(Deed::Edit { path, shown: note.text.clone(), text })
}

fn pinning(open: &OpenStore, path: &NotePath, line: Option<usize>) -> Result<Deed> {
    let is_index = open.kind.load(open.live()?).is_some_and(|(index, _)| index.path == *path);
    match (is_index, line, own::index_line_of(open, path)) {
        (true, Some(line), _) | (false, None, Some(line)) => Ok(Deed::Pin { line }),
        (true, None, _) => refuse!("say which line of {path} with --line"),
        (false, Some(_), _) => refuse!("--line goes with the index, and {path} is not that"),
        (false, None, None) => refuse!("no line of an index that loads points to {path}"),
    }
}

fn fixing(open: &OpenStore, path: &NotePath, line: Option<usize>, rule: Option<&str>) -> Result<Deed> {
    let mut findings = pipeline::findings(open, &Progress::default())?;
    findings.retain(|finding| {
        finding.path == *path
            && line.is_none_or(|line| finding.line == Some(line))
            && rule.is_none_or(|rule| finding.rule == rule)
    });
    let finding = match findings.as_slice() {
        [only] => only,
        [] if line.is_none() && rule.is_none() => refuse!("no rule finds fault with {path}"),
        [] => refuse!("{path} has no such finding; `dreamwalk check` lists them"),
        several => refuse!("say which finding with --line or --rule:\n{}", several.iter().join("\n")),
    };
    match pipeline::fix_for(open, finding)? {
        Some(fix) => Ok(Deed::Fix(Box::new(fix))),
        None => refuse!("the rule {} has no fix for this; use `dreamwalk note edit`", finding.rule),
    }
}
