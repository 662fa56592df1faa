//! Citations of a name within a file that no longer has it. If the path may mean several files, none may have it.

use super::reporting::findings;
use crate::analysis::citation::Citation;
use crate::dream::{Group, Severity};
use crate::rules::{Context, Harm, Output, Ranking, Rule, Stores};

pub static RULE: Rule = Rule {
    name: "citation-symbol",
    summary: "A note cites `path::name`, and the file no longer holds that name.",
    why: "The function or type was renamed, moved or removed, so what the note says of it may no longer hold.",
    fix: None,
    example: "A note cites `orchard/schedule.py::plan_week`, and the file has no `plan_week`.",
    stores: Stores::WithFacts,
    severity: Severity::Warning,
    group: Group::Stale,
    ranking: Ranking::single(Harm::Wrong),
    check,
};

fn check(context: &Context, out: &mut Output) {
    for cited in context.citations.all() {
        let Citation { path, symbol: Some(name), .. } = cited.first() else { continue };
        let Some(files) = context.citations.code_meant_by(cited) else { continue };
        if !files.iter().any(|code| code.contains(name))
            && let Some(first) = findings(&RULE, cited, format!("{path} no longer holds `{name}`")).next()
        {
            out.find(first);
        }
    }
}
