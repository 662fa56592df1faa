//! Notes in which a merge was left unfinished. Which side is right cannot be told, so nothing is proposed.

use crate::dream::{Group, Severity};
use crate::note::text::clip;
use crate::rules::shared::damage::{Cause, DamagedNote};
use crate::rules::{Context, Harm, Output, Ranking, Rule, Stores};

pub static RULE: Rule = Rule {
    name: "conflict-markers",
    summary: "A note holds the markers of an unfinished merge.",
    why: "The agent reads both versions as if both were true. Until you have chosen, the note is only checked for \
        secrets and lost text. Markers in a code block are taken for an example.",
    fix: None,
    example: "`frost.md` has a line `<<<<<<< HEAD`.",
    stores: Stores::All,
    severity: Severity::Error,
    group: Group::Format,
    ranking: Ranking::single(Harm::Wrong),
    check,
};

/// In characters: a marker and the name of a branch.
const LONGEST_QUOTE: usize = 40;

fn check(context: &Context, out: &mut Output) {
    for DamagedNote { note, cause } in context.damaged.notes() {
        if let Cause::ConflictMarkers(line) = cause {
            let marker = clip(note.at(line), LONGEST_QUOTE);
            let message = format!("a merge was left unfinished (`{marker}`): keep what is true, and drop the markers");
            out.find(RULE.at(note, line.start, message));
        }
    }
}
