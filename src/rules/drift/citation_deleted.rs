//! Citations of files that git saw deleted or split up. A note that is about nothing else is left to `subject-deleted`.

use super::gone::Gone;
use super::mending::{confidence_in, findings};
use crate::analysis::citation::{Deletion, Status};
use crate::dream::{Action, Finding, Group, Proposal, Severity};
use crate::note::text::clip;
use crate::rules::shared::citations::Cited;
use crate::rules::shared::likeness::remark;
use crate::rules::{Context, Harm, Output, Ranking, Rule, Stores};

pub static RULE: Rule = Rule {
    name: "citation-deleted",
    summary: "A note cites a file that git saw deleted, or split into a folder.",
    why: "An agent will look for the file, or reason from code that is gone. A path that the note tells of as \
        history is left alone. One that may be meant as it stands is only reported, as in `citation-moved`, and so is \
        a deletion on a branch that is not merged.",
    fix: Some(
        "`revise` adds a remark after the citation, with the commit, unless that would break a heading or a command.",
    ),
    example: "A note says \"the export is in `orchard/csv_export.py`\", and a commit has since removed that file.",
    stores: Stores::WithFacts,
    severity: Severity::Warning,
    group: Group::Stale,
    ranking: Ranking::batched(
        Harm::Wrong,
        2,
        "note",
        "cite files that git saw deleted or split up. Each citation gains a remark that says so.",
    ),
    check,
};

fn check(context: &Context, out: &mut Output) {
    let pass = context.pass;
    if context.citations.has_any
        && let Some(blind_spot) = pass.project.blind_spot()
    {
        out.remark(blind_spot);
    }
    for cited in context.citations.all() {
        if let Status::Deleted(deletion) = &cited.status {
            report(cited, deletion, out);
        }
    }
    for gone in context.citations.notes.iter().filter_map(Gone::of) {
        if gone.pruning(pass).is_none()
            && let Some(markable) = gone.markable()
        {
            out.propose(marking(&markable));
        }
    }
}

fn report(cited: &Cited, deletion: &Deletion, out: &mut Output) {
    let message = format!("{} was {} on {}", cited.written(), remark::deleted(deletion), deletion.commit.date);
    let folder = deletion.folder.as_ref().map(|folder| folder.trim_end_matches('/').to_owned());
    for finding in findings(&RULE, cited, message) {
        out.find(Finding { suggestion: folder.clone(), ..finding });
    }
}

fn marking(gone: &Gone) -> Proposal {
    let path = &gone.note.path;
    let fate = if gone.has_split() { "deleted or split up" } else { "deleted" };
    let rationale =
        format!("{path} cites {}, which git saw {fate}. Accepting adds a remark that says so.", gone.named());
    Proposal::new(Action::Revise, &[path], &clip(&gone.files().join(", "), 160), rationale)
        .editing(gone.marks())
        .backed(confidence_in(gone.note), gone.evidence())
}
