//! Carrying out a proposal's typed edits on a snapshot.
//!
//! A member of a proposal is applied whole or not at all: if one of its edits is outdated, the earlier ones are taken
//! back. Edits to an index are only checked here, since the store's kind carries them out.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::compare::Move;
use super::history::History;
use super::{forward, splice};
use crate::diff::rebase;
use crate::dream::{Base, Edit, Forwarding, IndexEdit, Refused, refuse};
use crate::note::link::rerouted;
use crate::note::{Note, NotePath};
use crate::store::Snapshot;
use crate::workspace::OpenStore;

/// A plan in the making. The fields that a finished plan has too mean the same here.
pub struct Work<'a> {
    open: &'a OpenStore,
    history: &'a History,
    pub after: Snapshot,
    pub corrected: Snapshot,
    /// The paths that an edit has written or deleted.
    pub edited: BTreeSet<NotePath>,
    pub moves: Vec<Move>,
    pub forwardings: Vec<Forwarding>,
    pub unverified: Vec<NotePath>,
    /// What the current member has overwritten so far, to put back if a later edit of that member fails.
    overwritten: Vec<Overwritten>,
}

struct Overwritten {
    path: NotePath,
    /// `None` if there was no note at the path.
    note: Option<Arc<Note>>,
}

/// How long the lists of a [`Work`] were before a member was applied.
struct Checkpoint {
    moves: usize,
    forwardings: usize,
    unverified: usize,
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
            overwritten: Vec::new(),
        }
    }

    /// Applies all of one member's edits, or none.
    pub fn apply_all(&mut self, edits: &[&Edit]) -> Result<(), Refused> {
        let checkpoint = self.checkpoint();
        for edit in edits {
            if let Err(refused) = self.apply(edit) {
                self.roll_back(checkpoint);
                return Err(refused);
            }
        }
        self.edited.extend(self.overwritten.drain(..).map(|overwritten| overwritten.path));
        for edit in edits.iter().filter(|edit| is_correction(edit)) {
            self.apply_to_corrected(edit);
        }
        Ok(())
    }

    fn checkpoint(&self) -> Checkpoint {
        Checkpoint { moves: self.moves.len(), forwardings: self.forwardings.len(), unverified: self.unverified.len() }
    }

    fn roll_back(&mut self, checkpoint: Checkpoint) {
        while let Some(Overwritten { path, note }) = self.overwritten.pop() {
            self.after.set(&path, note);
        }
        self.moves.truncate(checkpoint.moves);
        self.forwardings.truncate(checkpoint.forwardings);
        self.unverified.truncate(checkpoint.unverified);
    }

    /// A correction that applies only on top of the member's other edits is passed over.
    fn apply_to_corrected(&mut self, edit: &Edit) {
        let Some(path) = edit.path() else { return };
        let Some(note) = self.corrected.get(path) else { return };
        if let Ok(text) = self.spliced(note, edit) {
            self.corrected.put(path, text);
        }
    }

    fn apply(&mut self, edit: &Edit) -> Result<(), Refused> {
        match edit {
            Edit::Impossible { reason } => refuse!("{reason}"),
            Edit::Index { change } => self.check_index_edit(change),
            Edit::Expect { path, base } => self.check_unchanged(path, *base),
            Edit::Create { path, text } => self.create(path, text),
            Edit::Delete { path, base, successor } => self.delete(path, *base, successor.as_ref()),
            Edit::Move { path, to } => self.relocate(path, to),
            Edit::Rewrite { path, base, text } => {
                let text = self.rewritten(path, *base, text)?;
                self.write(path, text);
                Ok(())
            }
            Edit::Replace { path, .. }
            | Edit::Append { path, .. }
            | Edit::SetField { path, .. }
            | Edit::MendFences { path }
            | Edit::Redact { path, .. } => {
                let note = self.note(path)?;
                let text = self.spliced(&note, edit)?;
                self.write(path, text);
                Ok(())
            }
        }
    }

    fn check_index_edit(&self, edit: &IndexEdit) -> Result<(), Refused> {
        match edit {
            IndexEdit::List(path) | IndexEdit::ListAs { path, .. } => {
                self.note(path)?;
            }
            IndexEdit::Unlist { target, .. } if self.after.exists(target) => refuse!("{target} is there again"),
            _ => {}
        }
        Ok(())
    }

    /// Refuses unless the note is as the dream saw it. If the dream did not say, the reviewer is to confirm.
    fn check_unchanged(&mut self, path: &NotePath, base: Base) -> Result<(), Refused> {
        let note = self.note(path)?;
        match base {
            Base::Known(hash) if self.history.is_same_but_for_links(hash, note.hash()) => {}
            Base::Known(_) | Base::Overtaken => refuse!("{path} has changed since the dream"),
            Base::Unknown => self.unverified.push(path.clone()),
        }
        Ok(())
    }

    fn create(&mut self, path: &NotePath, text: &str) -> Result<(), Refused> {
        if self.after.find(path).is_some() {
            refuse!("{path} already exists");
        }
        self.write(path, text.to_owned());
        Ok(())
    }

    fn delete(&mut self, path: &NotePath, base: Base, successor: Option<&NotePath>) -> Result<(), Refused> {
        self.check_unchanged(path, base)?;
        let note = self.note(path)?;
        let successor = match successor {
            Some(successor) => Some(self.current_path_of(successor)?),
            None => None,
        };
        self.forwardings.push(Forwarding::of(&note, successor));
        self.remove(path);
        Ok(())
    }

    fn relocate(&mut self, from: &NotePath, wanted: &NotePath) -> Result<(), Refused> {
        let note = self.note(from)?;
        let to = self.after.free_path(wanted);
        // Other notes link to it by the names that it had before this plan edited it.
        let unedited = self.corrected.get(from).unwrap_or(&note);
        self.forwardings.push(Forwarding::of(unedited, Some(to.clone())));
        self.remove(from);
        self.write(&to, rerouted(&note, &(0..note.text.len()), &to));
        self.moves.push(Move { from: from.clone(), to });
        Ok(())
    }

    /// A note's whole new text: `text` if the note is as the dream saw it, or else `text` merged with what has changed.
    fn rewritten(&mut self, path: &NotePath, base: Base, text: &str) -> Result<String, Refused> {
        let Err(outdated) = self.check_unchanged(path, base) else { return Ok(text.to_owned()) };
        let note = self.note(path)?;
        let Base::Known(hash) = base else { return Err(outdated) };
        let Some(base_text) = self.open.text_with(path, hash) else { return Err(outdated) };
        match rebase(&base_text, text, &note.text) {
            Ok(merged) => Ok(merged),
            Err(overlap) => refuse!("line {} of {path} has changed since the dream", overlap.line),
        }
    }

    fn spliced(&self, note: &Note, edit: &Edit) -> Result<String, Refused> {
        splice::text_after(note, edit, &self.after, &self.history.forwardings)
    }

    fn note(&self, path: &NotePath) -> Result<Arc<Note>, Refused> {
        match self.after.get(path) {
            Some(note) => Ok(note.clone()),
            None if self.after.exists(path) => refuse!("{path} cannot be read, so it is never edited"),
            None => refuse!("{path} is no longer there"),
        }
    }

    /// Where a note is now, since an earlier decision may have moved or merged it.
    fn current_path_of(&self, path: &NotePath) -> Result<NotePath, Refused> {
        match forward::destination(path, &self.history.forwardings, &self.after.names()) {
            Some(note) => Ok(note.path.clone()),
            None => refuse!("{path} is no longer there"),
        }
    }

    fn write(&mut self, path: &NotePath, text: String) {
        self.keep_for_roll_back(path);
        self.after.put(path, text);
    }

    fn remove(&mut self, path: &NotePath) {
        self.keep_for_roll_back(path);
        self.after.set(path, None);
    }

    fn keep_for_roll_back(&mut self, path: &NotePath) {
        self.overwritten.push(Overwritten { path: path.clone(), note: self.after.get(path).cloned() });
    }
}

/// Whether all that an edit takes away is a wrong pointer or a secret.
fn is_correction(edit: &Edit) -> bool {
    matches!(edit, Edit::Replace { corrects: true, .. } | Edit::Redact { .. })
}
