//! Carrying out typed edits on a snapshot.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::{History, forward};
use crate::analysis::secret;
use crate::diff::rebase;
use crate::dream::{Base, Edit, Forwarding, IndexEdit, Refused, refuse};
use crate::note::header::{with_fences_mended, with_field};
use crate::note::link::rerouted;
use crate::note::{Note, NotePath, text};
use crate::store::Snapshot;
use crate::workspace::OpenStore;

pub struct Work<'a> {
    open: &'a OpenStore,
    history: &'a History,
    pub after: Snapshot,
    pub corrected: Snapshot,
    pub edited: BTreeSet<NotePath>,
    pub moves: Vec<(NotePath, NotePath)>,
    pub forwardings: Vec<Forwarding>,
    pub unverified: Vec<NotePath>,
    /// What the member in hand has replaced, to put back if it fails.
    replaced: Vec<(NotePath, Option<Arc<Note>>)>,
}

impl<'a> Work<'a> {
    pub fn new(open: &'a OpenStore, live: &Snapshot, history: &'a History) -> Self {
        Self {
            open,
            history,
            after: live.clone(),
            corrected: live.clone(),
            edited: BTreeSet::new(),
            moves: Vec::new(),
            forwardings: Vec::new(),
            unverified: Vec::new(),
            replaced: Vec::new(),
        }
    }

    /// All of one member's edits, or none.
    pub fn apply_all(&mut self, edits: &[Edit]) -> Result<(), Refused> {
        let lengths = (self.moves.len(), self.forwardings.len(), self.unverified.len());
        let applied = edits.iter().try_for_each(|edit| self.apply(edit));
        let replaced = std::mem::take(&mut self.replaced);
        if applied.is_err() {
            replaced.into_iter().rev().for_each(|(path, note)| self.after.set(&path, note));
            self.moves.truncate(lengths.0);
            self.forwardings.truncate(lengths.1);
            self.unverified.truncate(lengths.2);
            return applied;
        }
        self.edited.extend(replaced.into_iter().map(|(path, _)| path));
        for edit in
            edits.iter().filter(|edit| matches!(edit, Edit::Replace { corrects: true, .. } | Edit::Redact { .. }))
        {
            let note = edit.path().and_then(|path| self.corrected.get(path)).cloned();
            if let Some((note, Ok(text))) = note.map(|note| (note.clone(), self.spliced(&note, edit))) {
                self.corrected.put(&note.path, text);
            }
        }
        Ok(())
    }

    fn apply(&mut self, edit: &Edit) -> Result<(), Refused> {
        match edit {
            Edit::Impossible { reason } => refuse!("{reason}"),
            Edit::Index { change: IndexEdit::List(path) } => drop(self.note(path)?),
            Edit::Index { change: IndexEdit::Unlist { target, .. } } if self.after.exists(target) => {
                refuse!("{target} is there again")
            }
            Edit::Index { .. } => {}
            Edit::Create { path, .. } if self.after.find(path).is_some() => refuse!("{path} already exists"),
            Edit::Create { path, text } => self.set(path, Some(text.clone())),
            Edit::Expect { path, base } => drop(self.unchanged(path, *base)?),
            Edit::Delete { path, base, successor } => {
                let note = self.unchanged(path, *base)?;
                let successor = successor.as_ref().map(|successor| self.whereabouts(successor)).transpose()?;
                self.forwardings.push(Forwarding::of(&note, successor));
                self.set(path, None);
            }
            Edit::Move { path, to } => {
                let (note, to) = (self.note(path)?, self.after.free_path(to));
                let judged = self.corrected.get(path).unwrap_or(&note);
                self.forwardings.push(Forwarding::of(judged, Some(to.clone())));
                self.moves.push((path.clone(), to.clone()));
                self.set(path, None);
                self.set(&to, Some(rerouted(&note, &(0..note.text.len()), &to)));
            }
            Edit::Rewrite { path, base, text } => {
                let text = self.rewritten(path, *base, text)?;
                self.set(path, Some(text));
            }
            Edit::Replace { path, .. }
            | Edit::Append { path, .. }
            | Edit::SetField { path, .. }
            | Edit::MendFences { path }
            | Edit::Redact { path, .. } => {
                let text = self.spliced(self.note(path)?.as_ref(), edit)?;
                self.set(path, Some(text));
            }
        }
        Ok(())
    }

    /// A note's text after an edit that changes a part of it.
    fn spliced(&self, note: &Note, edit: &Edit) -> Result<String, Refused> {
        let path = &note.path;
        Ok(match edit {
            Edit::Replace { old, new, which, of, .. } => {
                let forwarded = || {
                    let passage = Note::new(path.clone(), old.as_str());
                    Edit::anchors(
                        &note.text,
                        &forward::in_note(&passage, &self.after.names(), &self.history.forwardings, false)?,
                        which,
                        *of,
                    )
                };
                let Some(anchors) = Edit::anchors(&note.text, old, which, *of).or_else(forwarded) else {
                    refuse!("the text that it is about has changed in {path}: “{}”", text::clip(old, 60));
                };
                let new = text::with_line_ends_of(&note.text, new);
                // A last line that had no line end may have gained one since.
                let fitted = |span: &text::Span| {
                    if note.text[span.end..].starts_with(['\r', '\n']) && !old.ends_with('\n') {
                        new.trim_end_matches(['\r', '\n'])
                    } else {
                        &new
                    }
                };
                text::splice(
                    &note.text,
                    anchors.into_iter().map(|span| (span.clone(), fitted(&span).to_owned())).collect(),
                )
            }
            Edit::Append { text, .. } => text::append_paragraph(&note.text, text),
            Edit::SetField { key, was, .. } if note.field(key) != was.as_deref() => {
                refuse!("the {key} of {path} has changed")
            }
            Edit::SetField { key, value, nested, .. } => with_field(&note.text, key, value, *nested),
            Edit::MendFences { .. } => with_fences_mended(&note.text),
            Edit::Redact { fingerprints, .. } => {
                secret::redact(&note.text, |found| fingerprints.contains(&found.fingerprint(&note.text))).into_owned()
            }
            _ => note.text.clone(),
        })
    }

    /// A whole new text: as it is if the base holds, else merged with what has changed since.
    fn rewritten(&mut self, path: &NotePath, base: Base, text: &str) -> Result<String, Refused> {
        let outdated = match self.unchanged(path, base) {
            Ok(_) => return Ok(text.to_owned()),
            Err(outdated) => outdated,
        };
        let (note, Base::Known(hash)) = (self.note(path)?, base) else { return Err(outdated) };
        let base = self.open.text_with(path, hash).ok_or(outdated)?;
        rebase(&base, text, &note.text)
            .map_err(|overlap| Refused(format!("line {} of {path} has changed since the dream", overlap.line)))
    }

    fn note(&self, path: &NotePath) -> Result<Arc<Note>, Refused> {
        match self.after.get(path) {
            Some(note) => Ok(note.clone()),
            None if self.after.exists(path) => refuse!("{path} cannot be read, so it is never edited"),
            None => refuse!("{path} is no longer there"),
        }
    }

    fn unchanged(&mut self, path: &NotePath, base: Base) -> Result<Arc<Note>, Refused> {
        let note = self.note(path)?;
        match base {
            Base::Known(hash) if self.history.is_same_but_for_links(hash, note.hash()) => {}
            Base::Known(_) | Base::Overtaken => refuse!("{path} has changed since the dream"),
            Base::Unknown => self.unverified.push(path.clone()),
        }
        Ok(note)
    }

    /// Where a successor is now, since an earlier decision may have moved or merged it.
    fn whereabouts(&self, path: &NotePath) -> Result<NotePath, Refused> {
        let is_there = |path: &NotePath| self.after.get(path).is_some();
        forward::destination(path, &self.history.forwardings, is_there)
            .filter(is_there)
            .ok_or_else(|| Refused(format!("{path} is no longer there")))
    }

    fn set(&mut self, path: &NotePath, text: Option<String>) {
        self.replaced.push((path.clone(), self.after.get(path).cloned()));
        self.after.set(path, text.map(|text| Arc::new(Note::new(path.clone(), text))));
    }
}
