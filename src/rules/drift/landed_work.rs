//! Work that a note calls open, and that git saw land.

use super::reporting::report_and_fix;
use crate::dream::{Group, Severity};
use crate::rules::shared::drift::Fault;
use crate::rules::{Harm, Ranking, Rule, Stores};

pub static RULE: Rule = Rule {
    name: "landed-work",
    summary: "A note calls work planned or pending, and its ticket, branch, file or name has landed.",
    why: "An agent may do it again, or tell you that it is open. A ticket has landed when a commit that \
        changes code carries it in its subject. It is a warning only if the note's words are older than that \
        commit.",
    fix: Some(
        "`revise` removes an item that is about nothing else, if the commit's subject describes the same \
        work. Otherwise you choose.",
    ),
    example: "A list of next steps has \"ORC-12: add a rain gauge\", and a later commit is called \"Add a rain \
        gauge (ORC-12)\".",
    stores: Stores::WithFacts,
    severity: Severity::Warning,
    group: Group::Stale,
    ranking: Ranking::single(Harm::Wrong),
    check: |context, out| report_and_fix(&RULE, Fault::LandedWork, context, out),
};
