//! What one note cites that git saw deleted or split up.
//!
//! Such a note gets one proposal: to prune it if it is about nothing else, and otherwise to mark each citation.

use itertools::Itertools;

use super::mending::{citation_evidence, commit_evidence, marking, replacement};
use crate::analysis::citation::{Citation, Deletion, Status};
use crate::dream::{Action, Choice, Confidence, Edit, Evidence, Proposal};
use crate::note::link::Style;
use crate::note::text::count;
use crate::note::{Note, NotePath, is_markdown, word};
use crate::rules::Pass;
use crate::rules::shared::citations::{Cited, CitingNote};
use crate::rules::shared::likeness::remark;
use crate::store::Role;

/// A note with no more facts than this for each deleted file is about those files.
const FACTS_PER_FILE: usize = 12;
/// A rationale names this many files, and counts more.
const MOST_FILES_NAMED: usize = 2;

pub struct Gone<'a> {
    pub note: &'a Note,
    cites_living_code: bool,
    /// Never empty.
    deletions: Vec<(&'a Cited<'a>, &'a Deletion)>,
}

impl<'a> Gone<'a> {
    pub fn of(citing: &'a CitingNote<'a>) -> Option<Self> {
        let deletions = citing.cited.iter().filter_map(|cited| match &cited.status {
            Status::Deleted(deletion) | Status::Moved { split: Some(deletion), .. } => Some((cited, deletion)),
            _ => None,
        });
        let deletions = deletions.collect_vec();
        if deletions.is_empty() {
            return None;
        }
        Some(Self { note: citing.note, cites_living_code: citing.cites_living_code, deletions })
    }

    pub fn citations(&self) -> impl Iterator<Item = &'a Citation> {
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
            let what = format!("{} was {}", deletion.was, remark::fate(deletion));
            [commit_evidence(&deletion.commit, &what), citation_evidence(cited)]
        })
    }

    /// The edits that say, after each citation, what became of the file.
    pub fn marks(&self) -> Vec<Edit> {
        self.deletions.iter().map(|(cited, deletion)| mark(cited, deletion)).collect()
    }

    /// The proposal to delete the note, if it is about nothing else and the reviewer has not chosen to keep it.
    pub fn pruning(&self, pass: &Pass) -> Option<Proposal> {
        let note = self.note;
        if self.cites_living_code || !pass.is(note, Role::Note) || !self.is_its_subject() {
            return None;
        }
        let rationale =
            format!("{} is about {}, which git saw deleted, and cites nothing that is left.", note.path, self.named());
        let proposal = Proposal::new(Action::Prune, &[&note.path], &note.text, rationale);
        if pass.declined.closed.contains(proposal.id.as_str()) {
            return None;
        }
        let instead = Choice::new(Action::Revise, "keep it, and mark what was deleted", self.marks());
        Some(proposal.editing([Edit::delete(note, None)]).backed(Confidence::Med, self.evidence()).with_choice(instead))
    }

    /// Whether the note is named for the deleted code, or too short to be about more.
    fn is_its_subject(&self) -> bool {
        let note = self.note;
        let files = self.files();
        let heading =
            word::terms(&[note.title(), note.path.stem(), note.field("description").unwrap_or_default()].join(" "));
        let mut names = files.iter().filter_map(|file| NotePath::new(file)).map(|path| word::terms(path.stem()));
        let is_named = names.any(|name| !name.is_empty() && word::shared(&name, &heading) == name.len());
        let has_code = files.iter().any(|file| !is_markdown(file));
        has_code && (is_named || note.facts().len() <= FACTS_PER_FILE * files.len())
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
