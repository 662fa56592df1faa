//! A routing block that is over perk's limit. It is measured as it stands, not as it would be rendered.

use super::limits::LARGEST_ROUTING_BLOCK;
use crate::dream::{Group, Severity};
use crate::kinds::learned::corpus::{AMBIENT, Corpus};
use crate::kinds::learned::regions;
use crate::note::NotePath;
use crate::rules::{Context, Harm, Output, Ranking, Rule, Stores};

pub static RULE: Rule = Rule {
    name: "ambient-size",
    summary: "The list of docs in `.pi/APPEND_SYSTEM.md` is larger than 5 KB.",
    why: "That list is in every session's prompt. Grouping the docs into clusters makes it shorter.",
    fix: None,
    example: "Eighty docs with no cluster each have a line there.",
    stores: Stores::Perk,
    severity: Severity::Warning,
    group: Group::Format,
    ranking: Ranking::single(Harm::Unloaded),
    check,
};

/// The line ends after the first marker and before the second are no part of the block.
const LINE_ENDS_AT_MARKERS: usize = 2;

fn check(context: &Context, out: &mut Output) {
    let Some(Corpus { clusters: Ok(_), .. }) = &context.perk else { return };
    let path = NotePath::known(AMBIENT);
    let Some(region) = context.pass.live.get(&path).and_then(|file| regions::region(&file.text)) else { return };
    let size = region.len().saturating_sub(LINE_ENDS_AT_MARKERS);
    if size > LARGEST_ROUTING_BLOCK {
        out.find(RULE.on(&path, format!("its routing block has {size} bytes; the limit is {LARGEST_ROUTING_BLOCK}")));
    }
}
