//! Notes that no line of the index leads to. While the index is too long, `index-overflow` makes the proposal.

use itertools::Itertools;

use crate::dream::{Confidence, Group, IndexEdit, MOST_FIXES_IN_A_NOTE, Proposal, Severity};
use crate::kinds::memory::{index, load, unloading};
use crate::note::Note;
use crate::note::outline::list_marker;
use crate::rules::shared::memory::{Listing, Memory, listing_proposal, rehearse};
use crate::rules::{Context, Harm, Output, Pass, Ranking, Rule, Stores};
use crate::store::Role;

pub static RULE: Rule = Rule {
    name: "index-unlisted",
    summary: "No line of the index points to a note.",
    why: "The agent does not know that the note is there. A README needs no line, nor does a superseded note, a \
        sync tool's conflict copy, or a short note that only says where its text went.",
    fix: Some(
        "`reindex` adds a line under the heading where it belongs, with the note's description as its hook. In a full \
        index, finished work makes room, or the new lines go into a second index. No standing rule gives way. \
        A note that seems to be left out on purpose is only reported, and the finding says why: it is out of date, \
        it is found another way, or a commit took its line out. So are notes that were committed without any index.",
    ),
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

/// In lines, under its title.
const LONGEST_NOTICE: usize = 4;

fn check(context: &Context, out: &mut Output) {
    let Some(Memory { index, listing, left_out, .. }) = &context.memory else { return };
    if listing.unlisted.is_empty() {
        return;
    }
    let confidence = confidence(context.pass, *index, listing);
    let mut fixes = 0;
    for note in &listing.unlisted {
        let is_second_index = context.pass.is(note, Role::Index);
        let message = if is_second_index {
            "this second index is not linked from the first"
        } else {
            "no index line points to it"
        };
        if let Some(reason) = left_out.get(&note.path) {
            out.find(RULE.on(&note.path, format!("{message}; no fix is proposed, as {reason}")));
            continue;
        }
        out.find(RULE.on(&note.path, message));
        if let Some(confidence) = confidence.filter(|_| fixes < MOST_FIXES_IN_A_NOTE) {
            fixes += 1;
            out.propose(Proposal { confidence, ..listing_proposal(note) });
        }
    }
}

/// How safe it is to list all the notes. `None` if that is not to be proposed.
fn confidence(pass: &Pass, index: Option<&Note>, listing: &Listing) -> Option<Confidence> {
    let Some(index) = index else {
        // Whoever commits notes without an index has another way to them, or keeps the index out of git.
        let is_by_design = listing.unlisted.iter().any(|note| pass.is_tracked(&note.path));
        return (!is_by_design || pass.options.asks_for_every_fix()).then_some(Confidence::High);
    };
    if listing.cut_at().is_some() || is_only_a_notice(index) {
        return None;
    }
    if !listing.is_crowded() {
        return Some(Confidence::High);
    }
    // With more lines than can load at all, the rest only lengthen a second index.
    let edits =
        listing.unlisted.iter().take(load::MOST_LINES).map(|note| IndexEdit::List(note.path.clone())).collect_vec();
    let after = rehearse(pass, &edits);
    if index::top(&after).is_some_and(load::is_cut) {
        None
    } else if unloading::displaced(index, pass.live, &after).is_empty() {
        Some(Confidence::High)
    } else {
        Some(Confidence::Med)
    }
}

/// Whether the index is a few lines of prose under a shouted title, as that of a retired store is in any language.
fn is_only_a_notice(index: &Note) -> bool {
    let lines = index.body().lines().filter(|line| !line.trim().is_empty()).collect_vec();
    let [title, prose @ ..] = lines.as_slice() else { return false };
    let is_in_capitals = title.contains(char::is_uppercase) && !title.contains(char::is_lowercase);
    let is_shouted = (is_in_capitals && !title.contains("MEMORY")) || title.contains(['⚠', '⛔', '🚫']);
    is_shouted
        && (1..=LONGEST_NOTICE).contains(&prose.len())
        && prose.iter().all(|line| list_marker(line).is_none() && !line.starts_with('#'))
}
