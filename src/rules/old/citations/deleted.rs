//! Citations of files that git saw deleted, and notes that are about nothing else.

use itertools::Itertools;

use super::{Cited, by, remark};
use crate::analysis::citation::{self, Citation, Deletion};
use crate::dream::{Action, Choice, Confidence, Edit, Evidence, Finding, Group, Harm, Proposal, Rule, Severity};
use crate::note::link::Style;
use crate::note::text::{clip, count};
use crate::note::{Note, NotePath, is_markdown, word};
use crate::notebook::ledger::Declined;
use crate::rules::{Harvest, Pass};
use crate::store::Role;

/// A note this short that cites only deleted code is about that code.
const SHORT_NOTE: usize = 12;

static DELETED: Rule = Rule::new("citation-deleted", Severity::Warning, Harm::Wrong, Group::Stale).batched(
    2,
    "note",
    "cite files that git saw deleted or split up. Each citation gains a remark that says so.",
);
static OBSOLETE: Rule = Rule::new("subject-deleted", Severity::Warning, Harm::Wrong, Group::Stale);

/// What one note cites that is no longer there.
#[derive(Default)]
pub struct Gone<'a> {
    citations: Vec<&'a Citation>,
    marks: Vec<Edit>,
    evidence: Vec<Evidence>,
    has_split: bool,
}

pub fn findings(cited: &Cited, deletion: &Deletion) -> impl Iterator<Item = Finding> {
    let message = format!("{} was {} on {}", cited.written(), remark::deleted(deletion), deletion.commit.date);
    let folder = deletion.folder.as_ref().map(|folder| folder.trim_end_matches('/').to_owned());
    cited.findings(&DELETED, message).map(move |finding| Finding { suggestion: folder.clone(), ..finding })
}

impl<'a> Gone<'a> {
    pub fn add(&mut self, cited: &Cited<'a>, deletion: &Deletion) {
        let (Deletion { was, commit, folder }, citation, written) = (deletion, cited.first(), cited.written());
        let (fate, remark) = (remark::fate(deletion), remark::deleted(deletion));
        let link = cited.note.links_in(&citation.outer).first();
        let is_image = cited.note.text[..citation.outer.start].ends_with('!');
        self.marks.push(match link.filter(|link| citation.is_link && link.style == Style::Inline && !is_image) {
            // A link to nothing is of no use, so its words stay and it goes.
            Some(link) => cited.replaced(&format!("{} (`{written}`, {remark})", cited.note.at(&link.label))),
            None => cited.marked(&remark),
        });
        self.evidence.extend([by(commit, format!("{was} was {fate}")), cited.evidence()]);
        self.citations.push(citation);
        self.has_split |= folder.is_some();
    }

    /// Gives the names that the reducers will look for in the code.
    pub fn propose(
        self,
        pass: &Pass,
        note: &Note,
        cites_living: bool,
        declined: &Declined,
        harvest: &mut Harvest,
    ) -> Vec<String> {
        if self.citations.is_empty() {
            return Vec::new();
        }
        let files = self.citations.iter().map(|citation| citation.path.as_str()).unique().collect_vec();
        let about = clip(&files.join(", "), 160);
        let named = if files.len() > 2 { count(files.len(), "file") } else { files.join(" and ") };
        let rationale =
            format!("{} is about {named}, which git saw deleted, and cites nothing that is left.", note.path);
        let prune = Proposal::new(Action::Prune, &[&note.path], &note.text, rationale);
        let may_go = pass.role(&note.path) == Some(Role::Note) && !declined.closed.contains(prune.id.as_str());
        if may_go && !cites_living && is_about(note, &files) {
            let instead = Choice::new(Action::Revise, "keep it, and mark what was deleted", self.marks);
            let prune = prune.editing([Edit::delete(note, None)]).backed(Confidence::Med, self.evidence);
            harvest.propose(&OBSOLETE, prune.or(instead));
            return citation::symbols_behind(note, self.citations.into_iter());
        }
        let fate = if self.has_split { "deleted or split up" } else { "deleted" };
        let rationale =
            format!("{} cites {named}, which git saw {fate}. Accepting adds a remark that says so.", note.path);
        let revision = Proposal::new(Action::Revise, &[&note.path], &about, rationale);
        harvest.propose(&DELETED, revision.editing(self.marks).backed(Confidence::High, self.evidence));
        Vec::new()
    }
}

fn is_about(note: &Note, files: &[&str]) -> bool {
    let heading =
        word::terms(&[note.title(), note.path.stem(), note.field("description").unwrap_or_default()].join(" "));
    let mut names = files.iter().filter_map(|file| NotePath::new(file)).map(|path| word::terms(path.stem()));
    let is_named = names.any(|name| !name.is_empty() && word::shared(&name, &heading) == name.len());
    files.iter().any(|file| !is_markdown(file)) && (is_named || note.facts().len() <= SHORT_NOTE * files.len())
}
