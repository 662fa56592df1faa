//! A memory store that calls itself retired. The one finding explains why the other rules are silent.

use crate::dream::{Group, Severity};
use crate::rules::{Context, Harm, Output, Ranking, Rule, Stores};

pub static RULE: Rule = Rule {
    name: "retired-store",
    summary: "The index opens by saying that the store is retired.",
    why: "Mending such a store would bring it back into use, so it is checked only for secrets and lost text.",
    fix: None,
    example: "`MEMORY.md` has the title \"Memory (archived)\".",
    stores: Stores::Memory,
    severity: Severity::Note,
    group: Group::Stale,
    ranking: Ranking::single(Harm::Untidy),
    check,
};

fn check(context: &Context, out: &mut Output) {
    let Some(retirement) = &context.pass.retirement else { return };
    let message = "this line calls the store retired, so it is checked only for secrets and lost text";
    out.find(RULE.at(retirement.note, retirement.line.start, message));
}
