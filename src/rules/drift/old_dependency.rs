//! Dependencies that git saw dropped, and versions that the manifests have left behind.

use super::reporting::report_and_fix;
use crate::dream::{Group, Severity};
use crate::rules::shared::drift::Fault;
use crate::rules::{Harm, Ranking, Rule, Stores};

pub static RULE: Rule = Rule {
    name: "old-dependency",
    summary: "A note names a dependency that was dropped, or an older version than every manifest asks for.",
    why: "An agent will write code for the wrong library. An old minor version is a minor finding, and so is a \
        version outside a description of the stack, since what is said of it may be true of that version \
        alone.",
    fix: Some(
        "`revise` writes the present version. A row about nothing but a dropped dependency is removed. \
        Otherwise you choose.",
    ),
    example: "A note says \"the site runs on Next.js 15\", and `package.json` asks for `^16.2.3`.",
    stores: Stores::WithFacts,
    severity: Severity::Warning,
    group: Group::Stale,
    ranking: Ranking::single(Harm::Wrong),
    check: |context, out| report_and_fix(&RULE, Fault::OldDependency, context, out),
};
