//! Planning the changes that take a decision back.
//!
//! A file that is as the decision left it gets its earlier text back, byte for byte. In a file that has changed since,
//! only the decision's own change is taken out. If that would lose someone's later edit, the undo is refused.

use std::collections::BTreeSet;

use super::compare::{self, Move};
use super::forward::{self, Treatment};
use super::outcome::Plan;
use crate::diff::rebase;
use crate::dream::{Forwarding, Refused, refuse};
use crate::kinds::Step;
use crate::note::link::rerouted;
use crate::note::{Hash, Note, NotePath};
use crate::notebook::CopyReader;
use crate::notebook::ledger::{Entry, FileChange};
use crate::store::{Names, Role, Snapshot};
use crate::workspace::OpenStore;

/// The changes that undo `entry`. `later` are the forwardings of the decisions that came afterwards and still stand.
pub fn plan(
    open: &OpenStore,
    live: &Snapshot,
    copies: &CopyReader,
    entry: &Entry,
    later: &[Forwarding],
) -> Result<Plan, Refused> {
    let undo = Undo { open, live, copies, files: &entry.files, later };
    undo.ensure_created_notes_stayed()?;

    let mut after = live.clone();
    let restoration = undo.restore_files(&mut after)?;
    let untouched = undo.untouched_files();
    undo.send_links_back(&mut after, restoration, &untouched);
    forward::in_notes(open, &mut after, later, entry.files.iter().map(FileChange::old_path));
    if restoration == Restoration::Partial || undo.has_changed_listing(&untouched) {
        open.kind.derive(&mut Step { takes_back: true, ..open.step(live, &mut after, &[]) });
    }

    let edited = entry.files.iter().filter(|file| !file.derived).map(|file| file.old_path().clone()).collect();
    let changes = compare::changes(open, live, &after, &undo.moves_back(), &edited, entry.action.unwrap_or_default())?;
    Ok(Plan {
        changes,
        after,
        forwardings: Vec::new(),
        left_out: Vec::new(),
        unverified: Vec::new(),
        corrected: live.clone(),
    })
}

struct Undo<'a> {
    open: &'a OpenStore,
    live: &'a Snapshot,
    copies: &'a CopyReader<'a>,
    /// What the decision changed.
    files: &'a [FileChange],
    later: &'a [Forwarding],
}

#[derive(Clone, Copy, PartialEq)]
enum Restoration {
    Complete,
    /// A derived change overlaps a later one and was left in place, so links and indexes must be derived again.
    Partial,
}

/// Why a file cannot be restored, in words for the user.
enum Obstacle {
    LaterChange(String),
    MissingCopy(String),
}

impl<'a> Undo<'a> {
    /// If a later decision has moved or merged a note that this one created, its text would come to be there twice.
    fn ensure_created_notes_stayed(&self) -> Result<(), Refused> {
        for file in self.files.iter().filter(|file| file.before.is_none() && !file.derived) {
            let path = &file.path;
            if !self.live.exists(path) && self.later.iter().any(|forwarding| forwarding.from == *path) {
                refuse!("a later decision has moved or deleted {path}, so undo that first");
            }
        }
        Ok(())
    }

    fn restore_files(&self, after: &mut Snapshot) -> Result<Restoration, Refused> {
        let mut restoration = Restoration::Complete;
        for file in self.files {
            match self.restored_text(file) {
                Ok(text) => {
                    after.set(&file.path, None);
                    if let Some(text) = text {
                        after.put(file.old_path(), text);
                    }
                }
                Err(Obstacle::LaterChange(_)) if file.derived => restoration = Restoration::Partial,
                Err(Obstacle::LaterChange(why) | Obstacle::MissingCopy(why)) => return Err(Refused(why)),
            }
        }
        Ok(restoration)
    }

    /// The old paths of the files that are exactly as the decision left them.
    fn untouched_files(&self) -> BTreeSet<&'a NotePath> {
        let untouched = self.files.iter().filter(|file| self.live_hash(&file.path) == file.after);
        untouched.map(FileChange::old_path).collect()
    }

    fn live_hash(&self, path: &NotePath) -> Option<Hash> {
        self.live.get(path).map(|note| note.hash())
    }

    /// Makes links follow the notes that move back. An untouched file has its earlier links again, and needs nothing.
    fn send_links_back(&self, after: &mut Snapshot, restoration: Restoration, untouched: &BTreeSet<&NotePath>) {
        let mut forwardings = Vec::new();
        for file in self.files {
            let moves_back = file.from.is_some();
            // An index that could not be restored still lists the notes that the decision created.
            let may_stay_listed = file.before.is_none() && restoration == Restoration::Partial;
            if (moves_back || may_stay_listed)
                && let Some(note) = self.live.get(&file.path)
            {
                forwardings.push(Forwarding::of(note, file.from.clone()));
            }
        }
        let linkers = forward::linkers(after, &forwardings);
        forward::in_notes(self.open, after, &forwardings, linkers.iter().filter(|path| !untouched.contains(path)));
    }

    /// Whether a generated listing has changed since the decision. Merging cannot put its rows back in order.
    fn has_changed_listing(&self, untouched: &BTreeSet<&NotePath>) -> bool {
        let changed_since = self.files.iter().filter(|file| file.derived && !untouched.contains(file.old_path()));
        let mut notes = changed_since.filter_map(|file| self.live.get(&file.path));
        notes.any(|note| matches!(self.open.role(note), Role::Aside | Role::Generated))
    }

    fn moves_back(&self) -> Vec<Move> {
        let mut moves = Vec::new();
        for file in self.files {
            if let Some(old_path) = &file.from {
                moves.push(Move { from: file.path.clone(), to: old_path.clone() });
            }
        }
        moves
    }

    /// What the file should hold after the undo. `None` is no file.
    fn restored_text(&self, file: &FileChange) -> Result<Option<String>, Obstacle> {
        let before = self.copy(&file.path, file.before)?;
        let was_moved = file.from.is_some();
        let old_path = file.old_path();
        if was_moved && self.live.exists(old_path) {
            return Err(Obstacle::LaterChange(format!("there is a new {old_path} where the note would go back to")));
        }
        let hash = self.live_hash(&file.path);
        let is_untouched = hash == file.after;
        let is_back_already = hash == file.before && !was_moved;
        if is_untouched || is_back_already { Ok(before) } else { self.restored_despite_changes(file, before) }
    }

    /// What a file that has changed since the decision should hold. `before` is its text before the decision.
    fn restored_despite_changes(&self, file: &FileChange, before: Option<String>) -> Result<Option<String>, Obstacle> {
        let path = &file.path;
        let names = self.live.names();
        let written = self.copy(path, file.after)?.map(|text| self.with_later_links(path, text, &names));
        let why = match (before, written, self.live.get(path)) {
            // Only later decisions have touched it, and only its links.
            (before, Some(written), Some(now)) if written == now.text => return Ok(before),
            (Some(mut before), Some(written), Some(now)) => {
                if file.from.is_none() {
                    before = self.with_later_links(path, before, &names);
                }
                match rebase(&as_at_old_path(file, &written), &before, &as_at_old_path(file, &now.text)) {
                    Ok(merged) => return Ok(Some(merged)),
                    Err(overlap) => format!("line {} of {path} has been changed since", overlap.line),
                }
            }
            (None, _, Some(_)) => format!("{path} has been edited since, and undoing would delete it"),
            (_, None, _) => format!("there is a new {path} where the deleted note would go"),
            (_, _, None) => format!("{path} is no longer there"),
        };
        Err(Obstacle::LaterChange(why))
    }

    /// The notebook's copy of the text that `path` had. Without a hash there was no file.
    fn copy(&self, path: &NotePath, hash: Option<Hash>) -> Result<Option<String>, Obstacle> {
        let Some(hash) = hash else { return Ok(None) };
        match self.copies.copy(hash) {
            Some(text) => Ok(Some(text)),
            None => Err(Obstacle::MissingCopy(format!(
                "the notebook no longer has a copy of {path}; `dreamwalk gc` drops old ones"
            ))),
        }
    }

    /// `text` with its links as the later decisions would have updated them.
    fn with_later_links(&self, path: &NotePath, text: String, names: &Names) -> String {
        let note = Note::new(path.clone(), text);
        let treatment = if self.open.role(&note) == Role::Index { Treatment::Index } else { Treatment::Prose };
        forward::in_note(&note, names, self.later, treatment).unwrap_or(note.text)
    }
}

/// `text`, which is from the file's new path, with its relative links written from the old path.
fn as_at_old_path(file: &FileChange, text: &str) -> String {
    rerouted(&Note::new(file.path.clone(), text), &(0..text.len()), file.old_path())
}
