//! Hooks and descriptions that call work unfinished, while its note says that it is done.

use super::reporting::report_and_fix;
use crate::dream::{Group, Severity};
use crate::rules::shared::drift::Fault;
use crate::rules::{Harm, Ranking, Rule, Stores};

pub static RULE: Rule = Rule {
    name: "old-status",
    summary: "A hook or description says \"in progress\" or \"pending\", and its note gives its status as done.",
    why: "The agent reads the summary far more often than the note. A note that still lists open work is \
        passed over.",
    fix: Some("`revise` turns \"in progress\" into \"done\". For other words you edit the line."),
    example: "The index says \"valve swap, in progress\", and the note says \"Status: done\".",
    stores: Stores::WithFacts,
    severity: Severity::Warning,
    group: Group::Stale,
    ranking: Ranking::single(Harm::Wrong),
    check: |context, out| report_and_fix(&RULE, Fault::OldStatus, context, out),
};
