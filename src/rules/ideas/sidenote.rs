//! Ideas that call themselves a passing remark. They are moved, never deleted.

use crate::dream::{Class, Group, Severity};
use crate::rules::shared::ideas::Triaged;
use crate::rules::{Context, Harm, Output, Ranking, Rule, Stores};

pub static RULE: Rule = Rule {
    name: "idea-sidenote",
    summary: "An idea is a passing remark, by its own account.",
    why: "It has at most 40 words, and says something like \"just for fun\" or \"never mind\".",
    fix: Some("`archive` moves it to `done/`."),
    example: "\"Hats for the gnomes, lol.\"",
    stores: Stores::Ideas,
    severity: Severity::Note,
    group: Group::Stale,
    ranking: Ranking::single(Harm::Untidy),
    check,
};

fn check(context: &Context, out: &mut Output) {
    for triaged @ Triaged { idea, verdict, .. } in &context.ideas {
        if verdict.class == Class::Sidenote {
            out.mend(RULE.on(&idea.lead().path, &verdict.rationale), triaged.proposal(context.pass));
        }
    }
}
