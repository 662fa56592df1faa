//! What one note cites that git saw deleted or split up.
//!
//! Such a note gets one proposal: to prune it if it is about nothing else, and otherwise to mark each citation.

use itertools::Itertools;

use super::mending::{evidence_of, has_room_for_remark, marking, quote_of, replacement};
use crate::analysis::citation::{self, Citation, Deletion, Status};
use crate::dream::{Action, Choice, Confidence, Edit, Evidence, Proposal};
use crate::note::link::Style;
use crate::note::text::count;
use crate::note::{Note, is_markdown};
use crate::rules::Pass;
use crate::rules::shared::citations::{Cited, CitingNote};
use crate::rules::shared::likeness::remark;
use crate::store::Role;

/// A rationale names this many files, and counts more.
const MOST_FILES_NAMED: usize = 2;

pub struct Gone<'a> {
    pub note: &'a Note,
    /// Whether the note also cites a file that is not surely gone for good.
    cites_more: bool,
    /// Those that are in no doubt. Never empty.
    deletions: Vec<(&'a Cited<'a>, &'a Deletion)>,
}

impl<'a> Gone<'a> {
    pub fn of(citing: &'a CitingNote<'a>) -> Option<Self> {
        let deletions =
            citing.cited.iter().filter(|cited| cited.doubt.is_none()).filter_map(|cited| match &cited.status {
                Status::Deleted(deletion) | Status::Moved { split: Some(deletion), .. } => Some((cited, deletion)),
                _ => None,
            });
        let deletions = deletions.collect_vec();
        if deletions.is_empty() {
            return None;
        }
        let cites_more =
            deletions.len() < citing.cited.len() || deletions.iter().any(|(cited, _)| cited.status.is_living());
        Some(Self { note: citing.note, cites_more, deletions })
    }

    /// Only the citations that have room for a remark, if any has.
    pub fn markable(&self) -> Option<Self> {
        let deletions = self.deletions.iter().copied().filter(|(cited, _)| has_room_for_remark(cited)).collect_vec();
        if deletions.is_empty() { None } else { Some(Self { deletions, ..*self }) }
    }

    fn citations(&self) -> impl Iterator<Item = &'a Citation> {
        self.deletions.iter().map(|(cited, _)| cited.first())
    }

    pub fn files(&self) -> Vec<&'a str> {
        self.citations().map(|citation| citation.path.as_str()).unique().collect()
    }

    /// "a.rs and b.rs", or "3 files".
    pub fn named(&self) -> String {
        let files = self.files();
        if files.len() > MOST_FILES_NAMED { count(files.len(), "file") } else { files.join(" and ") }
    }

    pub fn has_split(&self) -> bool {
        self.deletions.iter().any(|(_, deletion)| deletion.folder.is_some())
    }

    pub fn evidence(&self) -> impl Iterator<Item = Evidence> {
        self.deletions.iter().flat_map(|(cited, deletion)| {
            [evidence_of(cited, &deletion.commit, &remark::fate(deletion)), quote_of(cited)]
        })
    }

    /// The edits that say, after each citation, what became of the file.
    pub fn marks(&self) -> Vec<Edit> {
        self.deletions.iter().map(|(cited, deletion)| mark(cited, deletion)).collect()
    }

    /// The proposal to delete the note, if it is about nothing else and the reviewer has not chosen to keep it.
    pub fn pruning(&self, pass: &Pass) -> Option<Proposal> {
        let note = self.note;
        if self.cites_more || !pass.is(note, Role::Note) || !self.is_its_subject() {
            return None;
        }
        let rationale =
            format!("{} is about {}, which git saw deleted, and cites nothing that is left.", note.path, self.named());
        let proposal = Proposal::new(Action::Prune, &[&note.path], &note.text, rationale);
        if pass.declined.closed.contains(proposal.id.as_str()) {
            return None;
        }
        let proposal = proposal.editing([Edit::delete(note, None)]).backed(Confidence::Med, self.evidence());
        let Some(markable) = self.markable() else { return Some(proposal) };
        Some(proposal.with_choice(Choice::new(Action::Revise, "keep it, and mark what was deleted", markable.marks())))
    }

    /// Whether every sentence of the note is about the deleted code.
    fn is_its_subject(&self) -> bool {
        let deleted = self.deletions.iter().flat_map(|(cited, _)| &cited.all).collect_vec();
        let has_code = self.files().iter().any(|file| !is_markdown(file));
        has_code && citation::beyond_the_deleted(self.note, &deleted).is_none()
    }
}

fn mark(cited: &Cited, deletion: &Deletion) -> Edit {
    let note = cited.note;
    let citation = cited.first();
    let remark = remark::deleted(deletion);
    let is_image = note.text[..citation.outer.start].ends_with('!');
    match note.links_in(&citation.outer).first() {
        // A link to nothing is of no use, so its words stay and it goes.
        Some(link) if citation.is_link && link.style == Style::Inline && !is_image => {
            replacement(cited, &format!("{} (`{}`, {remark})", note.at(&link.label), cited.written()))
        }
        _ => marking(cited, &remark),
    }
}
