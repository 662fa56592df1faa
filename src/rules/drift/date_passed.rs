//! Notes and sentences that held until a day that has passed.

use super::reporting::report_and_fix;
use crate::dream::{Group, Severity};
use crate::rules::shared::drift::Fault;
use crate::rules::{Harm, Ranking, Rule, Stores};

pub static RULE: Rule = Rule {
    name: "date-passed",
    summary: "The `expires` or review date in a header has passed, or a sentence holds \"until\" a day that has.",
    why: "An agent goes on keeping a freeze or a workaround that is over. A sentence in the past tense is \
        passed over.",
    fix: Some("You choose between editing the line, removing the sentence and marking it as over."),
    example: "A note says \"merge nothing until 2026-04-20\", and it is June.",
    stores: Stores::WithFacts,
    severity: Severity::Warning,
    group: Group::Stale,
    ranking: Ranking::single(Harm::Wrong),
    check: |context, out| report_and_fix(&RULE, Fault::PassedDate, context, out),
};
