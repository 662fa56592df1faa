//! Standing rules that are written in the index itself. They are counted, and never moved.

use crate::dream::{Group, Severity};
use crate::note::text::count;
use crate::rules::shared::memory::Memory;
use crate::rules::{Context, Harm, Output, Ranking, Rule, Stores};

pub static RULE: Rule = Rule {
    name: "index-rule",
    summary: "The index holds standing rules, warnings or open work, rather than pointers to notes.",
    why: "Such a line only works while it loads, so it stays. The finding explains why no dream moves it out. With \
        `--strict` it is a warning.",
    fix: None,
    example: "`MEMORY.md` has the line \"Never push to main without asking\".",
    stores: Stores::Memory,
    severity: Severity::Note,
    group: Group::Format,
    ranking: Ranking::single(Harm::Untidy),
    check,
};

fn check(context: &Context, out: &mut Output) {
    let Some(Memory { index: Some(index), inline, .. }) = &context.memory else { return };
    let Some(first) = inline.standing_rules.first() else { return };
    let rules = count(inline.standing_rules.len(), "standing rule");
    let message = match inline.standing_rules.len() {
        1 => format!("{rules} here; it stays, since it only works when loaded"),
        _ => format!("{rules} here; they stay, since they only work when loaded"),
    };
    out.find(RULE.at(index, first.span.start, message).rated(context.pass.severity_of_format()));
}
