//! Citations of files that git saw deleted or split up. A note that is about nothing else is left to `subject-deleted`.

use super::reporting::{findings, fix};
use crate::analysis::citation::{Deletion, Shape, Status};
use crate::dream::{Finding, Group, Severity};
use crate::project::Chronicle;
use crate::rules::shared::citations::Cited;
use crate::rules::shared::drift::Fault;
use crate::rules::shared::likeness::remark;
use crate::rules::{Context, Harm, Output, Ranking, Rule, Stores};

pub static RULE: Rule = Rule {
    name: "citation-deleted",
    summary: "A note cites a file or folder that git saw deleted or split up, or a pattern that no longer matches.",
    why: "An agent will look for the file, or reason from code that is gone. A path that the note tells of as \
        history is left alone. One that may be meant as it stands is only reported, as in `citation-moved`, and so is \
        a deletion on a branch that is not merged.",
    fix: Some(
        "`revise` removes a row that is about nothing else, and `relink` names the folder that a file became, or the file that now \
        declares the name beside it. Otherwise you choose between editing the line, removing the sentence and marking the path as gone.",
    ),
    example: "A note says \"the export is in `orchard/csv_export.py`\", and a commit has since removed that file.",
    stores: Stores::WithFacts,
    severity: Severity::Warning,
    group: Group::Stale,
    ranking: Ranking::single(Harm::Wrong),
    check,
};

fn check(context: &Context, out: &mut Output) {
    let pass = context.pass;
    let chronicle = pass.project.chronicle_if_read();
    if (context.citations.has_any || chronicle.is_some())
        && let Some(blind_spot) = pass.project.blind_spot()
    {
        out.remark(blind_spot);
    }
    for cited in context.citations.all() {
        if let Status::Deleted(deletion) = &cited.status {
            report(cited, deletion, out);
        }
    }
    if let Some(reach) = chronicle.and_then(Chronicle::reach) {
        out.remark(reach);
    }
    fix(Fault::DeletedPath, context, out);
}

fn report(cited: &Cited, deletion: &Deletion, out: &mut Output) {
    let (written, date) = (cited.written(), deletion.commit.date);
    let message = match cited.first().shape() {
        Shape::Pattern => format!("{written} has matched no file since {date}"),
        Shape::File | Shape::Folder => format!("{written} was {} on {date}", remark::deleted(deletion)),
    };
    let folder = deletion.folder.as_ref().map(|folder| folder.trim_end_matches('/').to_owned());
    for finding in findings(&RULE, cited, message) {
        out.find(Finding { suggestion: folder.clone(), ..finding });
    }
}
