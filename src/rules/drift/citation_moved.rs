//! Citations of files and folders that git saw renamed. A path is only corrected if what the note names moved with the file.

use super::reporting::{findings, fix};
use crate::analysis::citation::Status;
use crate::dream::{Group, Severity};
use crate::rules::shared::drift::Fault;
use crate::rules::{Context, Harm, Output, Ranking, Rule, Stores};

pub static RULE: Rule = Rule {
    name: "citation-moved",
    summary: "A note cites a file or folder that git saw renamed.",
    why: "An agent will look for it at the old path. Renames are followed through any number of commits. A path \
        that may be meant as it stands is only reported: one that is banned, quoted, in another repository, part of a \
        record of the past, or written after the file had gone.",
    fix: Some(
        "`relink` writes the present path. If the function or type that the note names is no longer in that file, \
        you choose what to do.",
    ),
    example: "A note says \"run `scripts/release.sh`\", which is now `tools/release.sh`.",
    stores: Stores::WithFacts,
    severity: Severity::Warning,
    group: Group::Stale,
    ranking: Ranking::single(Harm::Wrong),
    check,
};

fn check(context: &Context, out: &mut Output) {
    for cited in context.citations.all() {
        let Status::Moved { to, split, .. } = &cited.status else { continue };
        let written = cited.written();
        let message = match context.citations.name_left_behind(cited) {
            // Git's "rename" is only the largest part, so `citation-deleted` names the folder instead.
            _ if split.is_some() => format!("{written} was split up, and most of it is now {to}"),
            Some(name) => format!("{written} is now {to}, which no longer holds `{name}`"),
            None => format!("{written} is now {to}"),
        };
        for finding in findings(&RULE, cited, message) {
            out.find(finding.suggesting(to));
        }
    }
    fix(Fault::MovedPath, context, out);
}
