//! One file before and after a plan.
//!
//! Two changes are equal if they would write the same bytes to the same paths. That is how a decision checks that it
//! applies what was shown.

use std::sync::Arc;

use crate::dream::ReviewerEdit;
use crate::note::{Note, NotePath};
use crate::store::Snapshot;

#[derive(Clone, Debug)]
pub struct Change {
    /// `None` if the file is created.
    pub before: Option<Arc<Note>>,
    /// `None` if the file is deleted.
    pub after: Option<Arc<Note>>,
    /// Only its links or index lines change, to follow a change made elsewhere.
    pub derived: bool,
    pub path: NotePath,
}

/// What happens to a file. A file that moves may change its text too.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Op {
    Create,
    Modify,
    Delete,
    Move,
}

impl Change {
    /// Where the file is afterwards, or where it was if it is deleted.
    pub fn path(&self) -> &NotePath {
        &self.path
    }

    pub fn between(before: &Snapshot, after: &Snapshot, path: &NotePath) -> Self {
        Self { before: before.get(path).cloned(), after: after.get(path).cloned(), derived: false, path: path.clone() }
    }

    /// The same change, without what was parsed from its texts. In a large index, that is several times their size.
    pub fn unparsed(self) -> Self {
        let bare = |note: Arc<Note>| Arc::new(note.unparsed());
        Self { before: self.before.map(bare), after: self.after.map(bare), ..self }
    }

    /// Where the file was before, whether or not it moves.
    pub fn old_path(&self) -> &NotePath {
        self.moved_from().unwrap_or(&self.path)
    }

    /// The change from the text that a reviewer was shown to the text that they saved.
    pub fn of_reviewer_edit(retouch: &ReviewerEdit) -> Self {
        let shown = Note::new(retouch.path.clone(), &retouch.shown);
        let saved = Note::new(retouch.path.clone(), &retouch.text);
        Self { before: Some(Arc::new(shown)), after: Some(Arc::new(saved)), derived: false, path: retouch.path.clone() }
    }

    pub fn moved_from(&self) -> Option<&NotePath> {
        let old_path = &self.before.as_ref()?.path;
        if *old_path == self.path { None } else { Some(old_path) }
    }

    pub fn op(&self) -> Op {
        if self.before.is_none() {
            Op::Create
        } else if self.after.is_none() {
            Op::Delete
        } else if self.moved_from().is_some() {
            Op::Move
        } else {
            Op::Modify
        }
    }

    /// Gives `store` the file as it was before the change.
    pub fn take_back_in(&self, store: &mut Snapshot) {
        store.set(&self.path, None);
        store.set(self.old_path(), self.before.clone());
    }

    /// The text before and the text after.
    pub fn texts(&self) -> [&str; 2] {
        [text_or_empty(self.before.as_deref()), text_or_empty(self.after.as_deref())]
    }
}

impl PartialEq for Change {
    fn eq(&self, other: &Self) -> bool {
        self.path == other.path
            && self.moved_from() == other.moved_from()
            && self.op() == other.op()
            && self.texts() == other.texts()
    }
}

pub fn text_or_empty(note: Option<&Note>) -> &str {
    match note {
        Some(note) => &note.text,
        None => "",
    }
}
