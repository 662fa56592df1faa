//! Days that are given by their distance from when the note was written.

use super::reporting::report_and_fix;
use crate::dream::{Group, Severity};
use crate::rules::shared::drift::Fault;
use crate::rules::{Harm, Ranking, Rule, Stores};

pub static RULE: Rule = Rule {
    name: "relative-date",
    summary: "A note gives a day as \"yesterday\", \"next week\" or \"3 days ago\".",
    why: "A later reader counts from the wrong day. The word only counts in a sentence of the matching tense, \
        and not under a date. The day of writing is that of the first commit with the line, else the note's \
        own date, else its file's time.",
    fix: Some("`revise` writes the real date. It has `low` confidence if only the file's time tells."),
    example: "A note of 1 May says \"we drained the tank yesterday\".",
    stores: Stores::WithFacts,
    severity: Severity::Warning,
    group: Group::Stale,
    ranking: Ranking::single(Harm::Wrong),
    check: |context, out| report_and_fix(&RULE, Fault::RelativeDate, context, out),
};
