//! Things that a note calls absent or deleted, and that are there.

use super::reporting::report_and_fix;
use crate::dream::{Group, Severity};
use crate::rules::shared::drift::Fault;
use crate::rules::{Harm, Ranking, Rule, Stores};

pub static RULE: Rule = Rule {
    name: "false-absence",
    summary: "A note says that a dependency, file or name is absent or was deleted, and it is there.",
    why: "An agent will work around what it could simply use.",
    fix: Some("You choose between editing the line and removing the sentence."),
    example: "A note says \"`uuid` is not in package.json\", and a later commit added it.",
    stores: Stores::WithFacts,
    severity: Severity::Warning,
    group: Group::Stale,
    ranking: Ranking::single(Harm::Wrong),
    check: |context, out| report_and_fix(&RULE, Fault::FalseAbsence, context, out),
};
