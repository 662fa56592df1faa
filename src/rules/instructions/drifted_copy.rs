//! One text that is kept for several agents, and was changed for only some of them.

use itertools::Itertools;

use super::copies::Comparison;
use crate::dream::{Group, Severity};
use crate::kinds::instructions::layout::{AT_THE_ROOT, rule_file};
use crate::note::Note;
use crate::note::text::{clip, count};
use crate::rules::{Context, Harm, Output, Ranking, Rule, Stores};
use crate::store::Role;
use crate::words::instructions::IN_ANY_FOLDER;

pub static RULE: Rule = Rule {
    name: "drifted-copy",
    summary: "Two instruction files for different agents are copies of each other, and have drifted apart.",
    why: "One agent is told what the other is not. They are the files of one folder, or rules of one name, and share \
        most of their lines. Lines that name an agent are left out. A symlink or an import keeps them together.",
    fix: None,
    example: "`AGENTS.md` was copied from `CLAUDE.md`, which has since gained a rule.",
    stores: Stores::Instructions,
    severity: Severity::Warning,
    group: Group::Stale,
    ranking: Ranking::single(Harm::Wrong),
    check,
};

/// In characters.
const LONGEST_QUOTE: usize = 80;

fn check(context: &Context, out: &mut Output) {
    let by_purpose =
        context.pass.notes(&[Role::Note]).into_iter().filter_map(|note| Some((purpose(note)?, note))).into_group_map();
    for (_, notes) in by_purpose.into_iter().sorted_by_key(|(purpose, _)| *purpose) {
        let mut reported = Vec::new();
        for [first, second] in notes.into_iter().array_combinations() {
            let comparison = Comparison::of(first, second);
            let [of_first, of_second] = &comparison.own;
            // The one that has more to say is where the finding stands.
            let (note, own, other, others) = if of_first.len() >= of_second.len() {
                (first, of_first, second, of_second)
            } else {
                (second, of_second, first, of_first)
            };
            let Some(line) = own.first().filter(|_| comparison.are_copies() && !reported.contains(&&note.path)) else {
                continue;
            };
            reported.push(&note.path);
            let back = if others.is_empty() { String::new() } else { format!(", and lacks {} of its", others.len()) };
            let (lines, quote) = (count(own.len(), "line"), clip(note.at(line), LONGEST_QUOTE));
            let message = format!(
                "it is a copy of {}, but has {lines} which that lacks{back}; the first is “{quote}”",
                other.path
            );
            out.find(RULE.at(note, line.start, message).about(&other.path));
        }
    }
}

/// The folder that a file is for, and the name of its rule. Files with the same purpose may be copies.
fn purpose(note: &Note) -> Option<(&str, &str)> {
    let path = &note.path;
    match rule_file(path) {
        Some(rule) => Some((rule.base, path.file_name().split('.').next()?)),
        None if AT_THE_ROOT.contains(&path.as_str()) => Some(("", "")),
        None => IN_ANY_FOLDER.contains(&path.file_name()).then(|| (path.folder(), "")),
    }
}
