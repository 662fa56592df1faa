//! Ideas that were built, or that a spec covers. They are moved, never deleted.

use crate::dream::{Class, Group, Severity};
use crate::rules::shared::ideas::Triaged;
use crate::rules::{Context, Harm, Output, Ranking, Rule, Stores};

pub static RULE: Rule = Rule {
    name: "idea-done",
    summary: "An idea has been built, or a spec already covers it.",
    why: "The evidence is a commit that names the idea, its names in the code, or a spec in `specs/` that is much \
        like it.",
    fix: Some("`archive` moves it to `done/`."),
    example: "`frost-alerts.md` is an idea, and a later commit is called \"Send frost alerts\".",
    stores: Stores::Ideas,
    severity: Severity::Note,
    group: Group::Stale,
    ranking: Ranking::single(Harm::Wrong),
    check,
};

fn check(context: &Context, out: &mut Output) {
    for triaged @ Triaged { idea, verdict, .. } in &context.ideas {
        if matches!(verdict.class, Class::Implemented | Class::Duplicate) {
            out.mend(RULE.on(&idea.lead().path, &verdict.rationale), triaged.proposal(context.pass));
        }
    }
}
