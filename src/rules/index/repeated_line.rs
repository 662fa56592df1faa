//! A pointer that is in the index twice. While the index is too long, `index-overflow` makes the proposal.

use crate::dream::{Group, Severity};
use crate::rules::shared::memory::Memory;
use crate::rules::{Context, Output, Ranking, Rule, Stores};

pub static RULE: Rule = Rule {
    name: "index-repeated-line",
    summary: "The index has the same pointer more than once.",
    why: "Each copy takes one of the 200 lines that load.",
    fix: Some("`reindex` keeps the first copy."),
    example: "The line `- [Pump](pump.md) — when it runs` stands under two headings.",
    stores: Stores::Memory,
    severity: Severity::Warning,
    group: Group::Duplicates,
    ranking: Ranking::COSMETIC,
    check,
};

fn check(context: &Context, out: &mut Output) {
    let Some(Memory { listing, .. }) = &context.memory else { return };
    for repeated in &listing.repeated {
        out.find(RULE.at(repeated.index, repeated.entry.span.start, "this line is in the index already"));
        if listing.cut_at().is_none() {
            out.propose(repeated.proposal());
        }
    }
}
