//! Sentences that a skill, a rule file or another store has too. Which copy should go is the owner's to say.

use itertools::Itertools;

use crate::dream::{Group, Severity};
use crate::note::NotePath;
use crate::note::text::{clip, count};
use crate::rules::{Context, Harm, Output, Ranking, Rule, Stores};

pub static RULE: Rule = Rule {
    name: "repeats-elsewhere",
    summary: "A note repeats a skill, a rule file that loads at times, or another store of the project.",
    why: "One copy gets corrected, and the other goes on teaching the old way. Neither loads in every session, so \
        neither is surely spare.",
    fix: None,
    example: "A note and `.claude/skills/release/SKILL.md` give the same steps for a release.",
    stores: Stores::WithFacts,
    severity: Severity::Note,
    group: Group::Duplicates,
    ranking: Ranking::single(Harm::Duplicate),
    check,
};

/// In characters.
const LONGEST_QUOTE: usize = 80;

fn check(context: &Context, out: &mut Output) {
    for of_a_note in context.echoes.chunk_by(|a, b| a.ours.note.path == b.ours.note.path) {
        let repeats = of_a_note.iter().filter_map(|echo| Some((echo.ours, echo.repeated()?)));
        // What loads in every session has a rule of its own.
        let is_always_given = |path: &NotePath| context.pass.instructions.iter().any(|file| file.path == *path);
        let repeats = repeats.filter(|(_, theirs)| !is_always_given(&theirs.note.path)).collect_vec();
        let Some((ours, theirs)) = repeats.first() else { continue };
        let file = &theirs.note.path;
        let sentences = count(repeats.iter().filter(|(_, other)| other.note.path == *file).count(), "sentence");
        let line = theirs.note.line_of(theirs.fact.span.start);
        let message = format!("{sentences} also in {file}:{line}, such as “{}”", clip(ours.text(), LONGEST_QUOTE));
        out.find(RULE.at(ours.note, ours.fact.span.start, message).about(file));
    }
}
