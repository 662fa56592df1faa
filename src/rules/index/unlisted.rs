//! Notes that no line of the index leads to. While the index is too long, `index-overflow` makes the proposal.

use crate::dream::{Group, Severity};
use crate::kinds::memory::layout::is_index;
use crate::rules::shared::memory::{Memory, listing_proposal};
use crate::rules::{Context, Harm, Output, Ranking, Rule, Stores};

pub static RULE: Rule = Rule {
    name: "index-unlisted",
    summary: "No line of the index points to a note.",
    why: "The agent does not know that the note is there. A superseded note needs no line, nor does a short one that \
        only says where its text went.",
    fix: Some("`reindex` adds a line, with the note's description as its hook."),
    example: "`frost.md` is in the store, and `MEMORY.md` never names it.",
    stores: Stores::Memory,
    severity: Severity::Warning,
    group: Group::Format,
    ranking: Ranking::batched(
        Harm::Unloaded,
        2,
        "note",
        "have no line in the index, so the agent does not know of them.",
    ),
    check,
};

fn check(context: &Context, out: &mut Output) {
    let Some(Memory { listing, .. }) = &context.memory else { return };
    for note in &listing.unlisted {
        let message = if is_index(note) {
            "this second index is not linked from the first"
        } else {
            "no index line points to it"
        };
        out.find(RULE.on(&note.path, message));
        if listing.cut_at().is_none() {
            out.propose(listing_proposal(note));
        }
    }
}
