//! A note against what the agent is told outside its store. Either side may be the wrong one, so nothing is proposed.

use itertools::Itertools;

use crate::analysis::conflict::Clash;
use crate::dream::{Evidence, Group, Severity};
use crate::note::text::clip;
use crate::rules::shared::disputes::clash_among;
use crate::rules::{Context, Harm, Output, Ranking, Rule, Stores};

pub static RULE: Rule = Rule {
    name: "conflict-elsewhere",
    summary: "A note contradicts the project's instructions, a skill, or another of its stores.",
    why: "The agent is told both, and follows either. The two sentences are the same but for a negation or a number.",
    fix: None,
    example: "`CLAUDE.md` says \"Squash commits before merging\", and a note says \"Do not squash commits before merging\".",
    stores: Stores::WithFacts,
    severity: Severity::Warning,
    group: Group::Stale,
    ranking: Ranking::single(Harm::Wrong),
    check,
};

/// In characters.
const LONGEST_QUOTE: usize = 160;

fn check(context: &Context, out: &mut Output) {
    for echo in context.echoes.iter().filter(|echo| echo.repeated().is_none()) {
        let group = [echo.ours].into_iter().chain(echo.theirs.iter().copied()).collect_vec();
        let Some(Clash { a: ours, b: theirs, difference }) = clash_among(&group) else { continue };
        let (file, line) = (&theirs.note.path, theirs.note.line_of(theirs.fact.span.start));
        let quote = format!("“{}”", clip(theirs.text(), LONGEST_QUOTE));
        let message = format!("{file}:{line} says the same but for {difference}: {quote}");
        let proof = [Evidence::in_file(file.as_str(), Some(line), quote)];
        out.find(RULE.at(ours.note, ours.fact.span.start, message).about(file).proved_by(proof));
    }
}
