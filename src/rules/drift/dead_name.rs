//! Names that git saw in the code, and that are in no line of code now.

use super::reporting::report_and_fix;
use crate::dream::{Group, Severity};
use crate::rules::shared::drift::Fault;
use crate::rules::{Harm, Ranking, Rule, Stores};

pub static RULE: Rule = Rule {
    name: "dead-name",
    summary: "A note names a function, type, member, variable, key or table that has left the code.",
    why: "An agent will call it, or search for it in vain. Comments and docs keep no name alive. A name that \
        was never in the code is passed over, and so is one that the note bans or tells of as removed. One \
        in a record of the past, or one that the code only used and never defined, is a minor finding.",
    fix: Some(
        "If the commit only renamed the definition, `revise` writes the new name in the note, its description \
        and its hook. A row about nothing else is removed. Otherwise you choose.",
    ),
    example: "A note says \"call `plan_week`\", and a commit renamed that function to `plan_days`.",
    stores: Stores::WithFacts,
    severity: Severity::Warning,
    group: Group::Stale,
    ranking: Ranking::single(Harm::Wrong),
    check: |context, out| report_and_fix(&RULE, Fault::DeadName, context, out),
};
