//! Facts that are written in the index itself. They move word for word, or not at all.

use crate::dream::{Group, Severity};
use crate::rules::shared::memory::Memory;
use crate::rules::{Context, Harm, Output, Ranking, Rule, Stores};

pub static RULE: Rule = Rule {
    name: "index-inline",
    summary: "The index holds facts, rather than pointers to notes.",
    why: "Only the first 200 lines of the index load, so facts there crowd out pointers. Standing rules stay, and so \
        do a short overview and a line that is shorter than its pointer would be.",
    fix: Some("`extract` moves each section word for word into a note of its own, and leaves a pointer."),
    example: "Under \"Valves\", `MEMORY.md` has a table of six valves and their flow rates.",
    stores: Stores::Memory,
    severity: Severity::Warning,
    group: Group::Format,
    ranking: Ranking::batched(Harm::Untidy, 5, "section", MOVE_OUT),
    check,
};

const MOVE_OUT: &str = "of the index hold facts rather than pointers. \
    Each moves word for word into a note of its own and leaves a pointer.";
/// In an index that is nearly full, the facts are about to keep pointers from loading.
const WHEN_NEARLY_FULL: Ranking = Ranking::batched(Harm::Unloaded, 3, "section", MOVE_OUT);

fn check(context: &Context, out: &mut Output) {
    let Some(Memory { index: Some(index), inline, listing, .. }) = &context.memory else { return };
    let is_nearly_full = listing.load.is_some_and(|load| load.is_nearly_full());
    for extraction in &inline.extractions {
        let message = format!("{} of facts under “{}” could be a note", extraction.lines(), extraction.title);
        let finding = RULE.at(index, extraction.start(), message);
        let Some(proposal) = extraction.proposal() else {
            out.find(finding.rated(Severity::Note));
            continue;
        };
        out.find(finding);
        out.propose_ranked(if is_nearly_full { WHEN_NEARLY_FULL } else { RULE.ranking }, proposal);
    }
}
