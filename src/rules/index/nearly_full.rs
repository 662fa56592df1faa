//! An index that still loads whole, but only just. One that is cut is left to `index-overflow`.

use crate::dream::{Group, Severity};
use crate::rules::shared::memory::Memory;
use crate::rules::{Context, Harm, Output, Ranking, Rule, Stores};

pub static RULE: Rule = Rule {
    name: "index-nearly-full",
    summary: "The index has used 90% of its limit.",
    why: "The next few notes will push it over, and Claude Code will then drop its last lines.",
    fix: None,
    example: "`MEMORY.md` has 185 of its 200 lines.",
    stores: Stores::Memory,
    severity: Severity::Warning,
    group: Group::Format,
    ranking: Ranking::single(Harm::Unloaded),
    check,
};

fn check(context: &Context, out: &mut Output) {
    let Some(Memory { index: Some(index), listing, .. }) = &context.memory else { return };
    let Some(load) = listing.load else { return };
    if load.cut_at.is_none() && load.is_nearly_full() {
        out.find(RULE.on(&index.path, format!("it uses {load}; what goes past the limit will not load")));
    }
}
