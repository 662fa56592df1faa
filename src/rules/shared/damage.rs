//! The notes that another tool has left damaged, and what must wait until they are mended.
//!
//! A note with conflict markers is two versions at once, and in one with stacked headers the real header reads as
//! text. Other rules would misjudge both, so their proposals for such a note are held back. A secret never waits.

use std::collections::BTreeMap;

use rayon::prelude::*;

use crate::dream::{Edit, Finding, Proposal};
use crate::note::header::Stack;
use crate::note::markers::first_conflict_marker;
use crate::note::text::Span;
use crate::note::{Note, NotePath};
use crate::rules::Pass;
use crate::store::Role;

pub enum Cause<'a> {
    /// The line of the first marker.
    ConflictMarkers(Span),
    StackedHeaders(Stack<'a>),
}

pub struct DamagedNote<'a> {
    pub note: &'a Note,
    pub cause: Cause<'a>,
}

pub struct Damaged<'a> {
    by_path: BTreeMap<&'a str, DamagedNote<'a>>,
    has_conflict_in_index: bool,
}

impl<'a> Damaged<'a> {
    pub fn of(pass: &Pass<'a>) -> Self {
        let notes = pass.notes(&[Role::Note, Role::Log, Role::Index, Role::Aside, Role::Generated]);
        let damaged: Vec<_> = notes.into_par_iter().filter_map(examine).collect();
        let has_conflict_in_index = damaged.iter().any(|found| found.has_markers() && pass.is(found.note, Role::Index));
        let by_path = damaged.into_iter().map(|found| (found.note.path.as_str(), found)).collect();
        Self { by_path, has_conflict_in_index }
    }

    /// In path order.
    pub fn notes(&self) -> impl Iterator<Item = &DamagedNote<'a>> {
        self.by_path.values()
    }

    pub fn includes(&self, path: &NotePath) -> bool {
        self.by_path.contains_key(path.as_str())
    }

    /// Whether `finding` may come of reading both sides of a conflict as one text.
    pub fn puts_in_doubt(&self, finding: &Finding) -> bool {
        self.has_markers(finding.path.as_str()) || finding.subject.as_ref().is_some_and(|path| self.has_markers(path))
    }

    /// Under stacked headers, a link or a cited path can be corrected all the same.
    pub fn holds_back(&self, proposal: &Proposal) -> bool {
        if self.by_path.is_empty() {
            return false;
        }
        if self.has_conflict_in_index && proposal.edits().any(|edit| matches!(edit, Edit::Index { .. })) {
            return true;
        }
        let only_corrects = proposal.edits().next().is_some()
            && proposal.edits().all(|edit| matches!(edit, Edit::Replace { corrects: true, .. }));
        let mut paths = proposal.members.iter().flat_map(|member| member.paths());
        paths.any(|path| if only_corrects { self.has_markers(path.as_str()) } else { self.includes(path) })
    }

    fn has_markers(&self, path: &str) -> bool {
        self.by_path.get(path).is_some_and(DamagedNote::has_markers)
    }
}

impl DamagedNote<'_> {
    fn has_markers(&self) -> bool {
        matches!(self.cause, Cause::ConflictMarkers(_))
    }
}

fn examine(note: &Note) -> Option<DamagedNote<'_>> {
    let cause = match first_conflict_marker(note) {
        Some(line) => Cause::ConflictMarkers(line),
        None => Cause::StackedHeaders(Stack::under(note.header()?, &note.text)?),
    };
    Some(DamagedNote { note, cause })
}
