//! Scripts, targets and features that git saw leave their manifest.

use super::reporting::report_and_fix;
use crate::dream::{Group, Severity};
use crate::rules::shared::drift::Fault;
use crate::rules::{Harm, Ranking, Rule, Stores};

pub static RULE: Rule = Rule {
    name: "dead-command",
    summary: "A note runs an npm script, a make or just target, or a Cargo feature that is gone.",
    why: "The command fails. It is looked for in the workspace that the command names, and otherwise in all of \
        them.",
    fix: Some(
        "If the commit gave the same command a new name, `revise` writes that. A row about nothing else is \
        removed. Otherwise you choose.",
    ),
    example: "A note says \"run `npm run test:e2e`\", and `package.json` now calls that script `e2e`.",
    stores: Stores::WithFacts,
    severity: Severity::Warning,
    group: Group::Stale,
    ranking: Ranking::single(Harm::Wrong),
    check: |context, out| report_and_fix(&RULE, Fault::DeadCommand, context, out),
};
