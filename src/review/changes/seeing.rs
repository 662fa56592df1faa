//! What counts as seen while a transaction's rulings are carried out, one after another.
//!
//! A ruling makes only its own note and its own lines of an index seen, so that it can be undone alone.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use anyhow::{Context, Result};
use itertools::Itertools;

use crate::diff;
use crate::inbox::changes::{IndexLines, Sight, Unseen, is_line_of};
use crate::note::{Note, NotePath};
use crate::notebook::Copier;
use crate::notebook::ledger::Seen;
use crate::rules::without_secrets;
use crate::store::Snapshot;
use crate::workspace::OpenStore;

pub struct Seeing<'a> {
    sight: Sight,
    unseen: BTreeMap<NotePath, Unseen>,
    /// The indexes of which some changed lines belong to changed notes.
    shared_indexes: BTreeSet<NotePath>,
    copier: Copier<'a>,
    /// The latest text of each file, and that without its secrets. An index starts each step as it ended the last.
    last_redacted: BTreeMap<NotePath, (String, Arc<Note>)>,
    /// What the rulings so far have made seen.
    seen: BTreeMap<NotePath, Option<String>>,
}

impl<'a> Seeing<'a> {
    pub fn new(open: &'a OpenStore) -> Result<Self> {
        let sight = Sight::read(open)?.context("the record of what you have seen has gone")?;
        let unseen = sight.unseen(open);
        let index_lines = unseen.iter().flat_map(|unseen| &unseen.index_lines);
        Ok(Self {
            sight,
            shared_indexes: index_lines.map(|lines| lines.path().clone()).collect(),
            unseen: unseen.into_iter().map(|unseen| (unseen.path().clone(), unseen)).collect(),
            copier: open.notebook.copier(),
            last_redacted: BTreeMap::new(),
            seen: BTreeMap::new(),
        })
    }

    pub fn is_still_as_shown(&self, shown: &Unseen) -> bool {
        self.unseen.get(shown.path()) == Some(shown)
    }

    pub fn is_shared_index(&self, path: &NotePath) -> bool {
        self.shared_indexes.contains(path)
    }

    fn owners_in(&self, index: &NotePath) -> impl Iterator<Item = &Unseen> {
        self.unseen.values().filter(move |unseen| unseen.index_lines.iter().any(|lines| lines.path() == index))
    }

    pub fn is_of_a_note(&self, index: &NotePath, line: &str) -> bool {
        self.owners_in(index).any(|owner| is_line_of(&owner.change, index, line))
    }

    pub fn text_seen(&self, path: &NotePath) -> Option<String> {
        self.seen.get(path).cloned().unwrap_or_else(|| self.sight.text_seen(path))
    }

    /// Makes the note, and its lines in the indexes, seen as they are in `notes`.
    pub fn see(&mut self, unseen: &Unseen, notes: &Snapshot) -> Result<Vec<Seen>> {
        let change = &unseen.change;
        let mut steps = Vec::new();
        for path in [change.old_path(), change.path()]
            .into_iter()
            .chain(unseen.index_lines.iter().map(IndexLines::path))
            .unique()
        {
            let before = self.text_seen(path);
            let now = notes.get(path).map(|note| note.text.clone());
            let is_index_of_the_note = path != change.path() && path != change.old_path();
            let after = match (&before, now) {
                (Some(before), Some(now)) if is_index_of_the_note => {
                    Some(diff::with_lines(before, &now, |line| is_line_of(change, path, line)))
                }
                (Some(before), Some(now)) if self.is_shared_index(path) => {
                    // The new order of its lines is a part of what was seen, so this starts from the index as it is.
                    Some(diff::with_lines(&now, before, |line| self.is_unsettled_line(path, line)))
                }
                (_, now) => now,
            };
            steps.push(self.copied(path, before.as_deref(), after.as_deref())?);
            self.seen.insert(path.clone(), after);
        }
        Ok(steps)
    }

    fn is_unsettled_line(&self, index: &NotePath, line: &str) -> bool {
        let mut unsettled = self.owners_in(index).filter(|owner| !self.seen.contains_key(owner.path()));
        unsettled.any(|owner| is_line_of(&owner.change, index, line))
    }

    /// The step from one text to the other, once the notebook has a copy of each.
    fn copied(&mut self, path: &NotePath, before: Option<&str>, after: Option<&str>) -> Result<Seen> {
        let [before, after] = [before, after].map(|text| Some(self.redacted(path, text?)));
        self.copier.keep(before.as_deref(), after.as_deref())?;
        Ok(Seen { path: path.clone(), before: before.map(|note| note.hash()), after: after.map(|note| note.hash()) })
    }

    fn redacted(&mut self, path: &NotePath, text: &str) -> Arc<Note> {
        if let Some((_, redacted)) = self.last_redacted.get(path).filter(|(last, _)| last == text) {
            return redacted.clone();
        }
        let redacted = Arc::new(Note::new(path.clone(), without_secrets(text)));
        self.last_redacted.insert(path.clone(), (text.to_owned(), redacted.clone()));
        redacted
    }
}
