//! One file before and after.

use std::sync::Arc;

use crate::dream::ReviewerEdit;
use crate::note::{Note, NotePath};

#[derive(Clone, Debug)]
pub struct Change {
    pub before: Option<Arc<Note>>,
    pub after: Option<Arc<Note>>,
    /// Only its links or index lines follow a change made elsewhere.
    pub derived: bool,
    path: NotePath,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Op {
    Create,
    Modify,
    Delete,
    Move,
}

impl Change {
    pub fn new(path: NotePath, before: Option<Arc<Note>>, after: Option<Arc<Note>>, derived: bool) -> Self {
        Self { before, after, derived, path }
    }

    pub fn of_retouch(ReviewerEdit { path, shown, text }: &ReviewerEdit) -> Self {
        let [before, after] = [shown, text].map(|text| Some(Arc::new(Note::new(path.clone(), text))));
        Self::new(path.clone(), before, after, false)
    }

    /// Where the file is afterwards, or was if it is deleted.
    pub fn path(&self) -> &NotePath {
        &self.path
    }

    pub fn moved_from(&self) -> Option<&NotePath> {
        self.before.as_ref().map(|note| &note.path).filter(|from| **from != self.path)
    }

    pub fn op(&self) -> Op {
        match (&self.before, &self.after) {
            (None, _) => Op::Create,
            (_, None) => Op::Delete,
            _ if self.moved_from().is_some() => Op::Move,
            _ => Op::Modify,
        }
    }

    pub fn texts(&self) -> [&str; 2] {
        [&self.before, &self.after].map(|note| note.as_ref().map_or("", |note| &note.text))
    }
}

impl PartialEq for Change {
    fn eq(&self, other: &Self) -> bool {
        (self.path(), self.moved_from(), self.op(), self.texts())
            == (other.path(), other.moved_from(), other.op(), other.texts())
    }
}
