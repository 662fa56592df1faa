//! Citations of a line past the end of its file, or far from the name which the note places there.

use itertools::Itertools;

use super::reporting::findings;
use crate::analysis::citation::{Citation, symbols_placed_in};
use crate::dream::{Group, Severity};
use crate::project::code;
use crate::rules::{Context, Harm, Output, Ranking, Rule, Stores};

pub static RULE: Rule = Rule {
    name: "citation-line",
    summary: "A note cites `path:line`, and the file is shorter than that, or has the name that the note gives elsewhere.",
    why: "The code that the note meant has moved or gone.",
    fix: None,
    example: "A note cites `orchard/frost.py:120`, and the file has 40 lines.",
    stores: Stores::WithFacts,
    severity: Severity::Note,
    group: Group::Stale,
    ranking: Ranking::single(Harm::Untidy),
    check,
};

/// A line may be this far into what the name declares, or this far above it, as in its comment.
const LINES_AFTER_A_NAME: usize = 120;
const LINES_BEFORE_A_NAME: usize = 30;

fn check(context: &Context, out: &mut Output) {
    for cited in context.citations.all() {
        let citation @ Citation { path, line: Some(line), .. } = cited.first() else { continue };
        let Some(files) = context.citations.code_meant_by(cited) else { continue };
        let message = match files[..] {
            _ if files.iter().all(|code| code.lines().count() < *line) => Some(format!("{path} has no line {line}")),
            [code] => far_from(*line, code, &symbols_placed_in(cited.note, citation))
                .map(|(name, nearest)| format!("{path} has `{name}` in line {nearest}, and not near line {line}")),
            _ => None,
        };
        if let Some(first) = message.and_then(|message| findings(&RULE, cited, message).next()) {
            out.find(first);
        }
    }
}

/// The nearest of `names` with its line, if `code` has some of them and has none around `line`.
fn far_from<'a>(line: usize, code: &str, names: &'a [String]) -> Option<(&'a String, usize)> {
    let places = |name: &'a String| {
        code.lines().zip(1..).filter(move |(text, _)| code::holds(text, name)).map(move |(_, number)| (name, number))
    };
    let places = names.iter().flat_map(places).collect_vec();
    let around = line.saturating_sub(LINES_AFTER_A_NAME)..=line + LINES_BEFORE_A_NAME;
    let is_far = places.iter().all(|(_, number)| !around.contains(number));
    places.into_iter().filter(|_| is_far).min_by_key(|(_, number)| number.abs_diff(line))
}
