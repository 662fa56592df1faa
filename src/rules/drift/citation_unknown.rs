//! Paths that git never tracked, and that seem to be meant as files of the project.

use super::reporting::{fix, report_and_fix};
use crate::dream::{Group, Severity};
use crate::rules::shared::drift::Fault;
use crate::rules::{Context, Harm, Output, Ranking, Rule, Stores};

pub static RULE: Rule = Rule {
    name: "citation-unknown",
    summary: "A note cites a file that git never tracked, in a part of the project that it does track.",
    why: "The path was probably wrong from the start. It is a warning if just one file has that name and lies \
        nearby, and a minor finding if its folder only holds other files of its type. Ignored, generated and \
        planned files are passed over.",
    fix: Some("`relink` writes the path of the one file that has the name."),
    example: "A note cites `docs/guides/frost.md`, and the only `frost.md` is `docs/frost.md`.",
    stores: Stores::WithFacts,
    severity: Severity::Warning,
    group: Group::Stale,
    ranking: Ranking::single(Harm::Wrong),
    check,
};

fn check(context: &Context, out: &mut Output) {
    // In perk's docs, `citation-missing` reports every such path.
    match context.perk {
        Some(_) => fix(Fault::UnknownPath, context, out),
        None => report_and_fix(&RULE, Fault::UnknownPath, context, out),
    }
}
