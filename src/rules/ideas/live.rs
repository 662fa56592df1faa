//! Ideas that are still open. That is no fault, so there is no finding, and accepting changes no note.

use crate::dream::{Action, Group, Severity};
use crate::rules::{Context, Harm, Output, Ranking, Rule, Stores};

pub static RULE: Rule = Rule {
    name: "idea-live",
    summary: "An idea is new or has changed, and nothing clearly covers it.",
    why: "The proposal brings it to your notice once. The rule has no finding.",
    fix: Some(
        "`keep` changes nothing. You can amend that to archive the idea, draft a spec from it, or mark it for a blog.",
    ),
    example: "`soil-probe.md` was added yesterday, and no commit or spec speaks of it.",
    stores: Stores::Ideas,
    severity: Severity::Note,
    group: Group::Stale,
    ranking: Ranking::batched(
        Harm::Untidy,
        4,
        "idea",
        "are still open: nothing in the code, specs or history clearly covers them.",
    ),
    check,
};

fn check(context: &Context, out: &mut Output) {
    for triaged in context.ideas.iter().filter(|triaged| triaged.verdict.action == Action::Keep) {
        out.propose(triaged.proposal(context.pass));
    }
}
