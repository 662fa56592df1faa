//! Citations of a line past the end of its file. A line that has only shifted cannot be told from a right one.

use super::reporting::findings;
use crate::analysis::citation::Citation;
use crate::dream::{Group, Severity};
use crate::rules::{Context, Harm, Output, Ranking, Rule, Stores};

pub static RULE: Rule = Rule {
    name: "citation-line",
    summary: "A note cites `path:line`, and the file is shorter than that.",
    why: "The code that the note meant has moved or gone.",
    fix: None,
    example: "A note cites `orchard/frost.py:120`, and the file has 40 lines.",
    stores: Stores::WithFacts,
    severity: Severity::Note,
    group: Group::Stale,
    ranking: Ranking::single(Harm::Untidy),
    check,
};

fn check(context: &Context, out: &mut Output) {
    for cited in context.citations.all() {
        let Citation { path, line: Some(line), .. } = cited.first() else { continue };
        let Some(files) = context.citations.code_meant_by(cited) else { continue };
        if files.iter().all(|code| code.lines().count() < *line)
            && let Some(first) = findings(&RULE, cited, format!("{path} has no line {line}")).next()
        {
            out.find(first);
        }
    }
}
