//! Large docs that do not open with a short summary. Each finding's subject is perk's name for the problem.

use itertools::Itertools;

use super::limits::{LARGEST_DOC, LAST_LINE_OF_DISTILLATION, LONGEST_DISTILLATION};
use crate::dream::{Group, Severity};
use crate::kinds::learned::corpus::Doc;
use crate::note::Note;
use crate::rules::{Context, Harm, Output, Ranking, Rule, Stores};

pub static RULE: Rule = Rule {
    name: "distillation",
    summary: "A doc over 12 KB does not open with a short `## Distillation` section.",
    why: "perk wants that summary first, of at most 30 lines and ending by line 80, so that an agent can stop \
        reading there.",
    fix: None,
    example: "A doc of 20 KB starts with `## Background`.",
    stores: Stores::Perk,
    severity: Severity::Warning,
    group: Group::Format,
    ranking: Ranking::single(Harm::Unloaded),
    check,
};

#[derive(strum::Display)]
#[strum(serialize_all = "kebab-case")]
enum Problem {
    Missing,
    NotFirst,
    TooLong,
    NotContained,
}

fn check(context: &Context, out: &mut Output) {
    let Some(corpus) = &context.perk else { return };
    for Doc { note, .. } in corpus.docs.iter().filter(|doc| doc.note.text.len() > LARGEST_DOC) {
        for problem in problems(note) {
            let message = format!(
                "a doc this large needs `## Distillation` first, of at most {LONGEST_DISTILLATION} lines, \
                ending by line {LAST_LINE_OF_DISTILLATION}: {problem}"
            );
            out.find(RULE.on(&note.path, message).about(problem));
        }
    }
}

fn problems(note: &Note) -> Vec<Problem> {
    let mut sections = note.outline().headings.iter().filter(|heading| heading.level == 2);
    let Some((place, heading)) = sections.find_position(|heading| heading.title == "Distillation") else {
        return vec![Problem::Missing];
    };
    let first_line = note.line_of(heading.span.start);
    let last_line = note.line_of(note.text[..heading.end].trim_end().len());
    let mut problems = Vec::new();
    if place > 0 {
        problems.push(Problem::NotFirst);
    }
    if last_line - first_line >= LONGEST_DISTILLATION {
        problems.push(Problem::TooLong);
    }
    if last_line > LAST_LINE_OF_DISTILLATION {
        problems.push(Problem::NotContained);
    }
    problems
}
