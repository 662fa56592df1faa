//! A memory store that is kept as a log. The one finding explains why other rules pass over its dated notes.

use crate::dream::{Group, Severity};
use crate::kinds::memory::index;
use crate::rules::shared::memory::Memory;
use crate::rules::{Context, Harm, Output, Ranking, Rule, Stores};

pub static RULE: Rule = Rule {
    name: "dated-log",
    summary: "Over 30 notes, and most of the store, have a date in their name.",
    why: "They are taken to be the store's log, kept so on purpose. They are not renamed, listed or checked for open \
        work.",
    fix: None,
    example: "A store has 800 notes with names like `2026-03-09-frost.md`, and 60 others.",
    stores: Stores::Memory,
    severity: Severity::Note,
    group: Group::Renames,
    ranking: Ranking::single(Harm::Untidy),
    check,
};

fn check(context: &Context, out: &mut Output) {
    let Some(Memory { dated, keeps_log: true, .. }) = &context.memory else { return };
    let message = format!(
        "{} notes have dated names. They are taken as this store's log: not renamed, listed or checked for open work",
        dated.len()
    );
    out.find(RULE.on(&index::top_path(context.pass.live), message));
}
