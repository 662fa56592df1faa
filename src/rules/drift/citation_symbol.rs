//! Citations of a name within a file that no longer has it. If the path may mean several files, none may have it.

use super::reporting::findings;
use crate::analysis::citation::{Citation, Spelling, Status};
use crate::analysis::reading::file_names::is_source;
use crate::dream::{Group, Severity};
use crate::note::Note;
use crate::note::text::{self, Span};
use crate::project::code::{is_distinctive, names_in};
use crate::rules::shared::drift::Standing;
use crate::rules::{Context, Harm, Output, Ranking, Rule, Stores};

pub static RULE: Rule = Rule {
    name: "citation-symbol",
    summary: "A note cites `path::name`, and the file no longer holds that name.",
    why: "The function or type was renamed, moved or removed, so what the note says of it may no longer hold. A name beside a file in a drawn tree is a minor finding, if no code has it.",
    fix: None,
    example: "A note cites `orchard/schedule.py::plan_week`, and the file has no `plan_week`.",
    stores: Stores::WithFacts,
    severity: Severity::Warning,
    group: Group::Stale,
    ranking: Ranking::single(Harm::Wrong),
    check,
};

fn check(context: &Context, out: &mut Output) {
    check_trees(context, out);
    for cited in context.citations.all() {
        let Citation { path, symbol: Some(name), .. } = cited.first() else { continue };
        let Some(files) = context.citations.code_meant_by(cited) else { continue };
        // `FEATURE_NAMES` may be loosely said of `_feature_names`.
        if files.iter().any(|code| code.contains(name) || code.contains(&format!("_{}", name.to_lowercase()))) {
            continue;
        }
        // In a sample command, a name that the code never had only shows the syntax.
        let claim = context.drift.claims_in(cited.note).iter().find(|claim| claim.subject.contains(name));
        let is_sample = cited.first().mention().is_in_code_block(cited.note) && claim.is_none();
        let is_doubted = claim.is_some_and(|claim| matches!(claim.standing, Standing::Doubted(_)));
        let lacks = if is_sample { "does not hold" } else { "no longer holds" };
        if let Some(first) = findings(&RULE, cited, format!("{path} {lacks} `{name}`")).next() {
            out.find(if is_sample || is_doubted { first.rated(Severity::Note) } else { first });
        }
    }
}

/// What a tree says beside a source file describes that file. A name that has left the code has a rule of its own.
fn check_trees(context: &Context, out: &mut Output) {
    let project = context.pass.project;
    let mut described = Vec::new();
    for cited in context.citations.all().filter(|cited| cited.first().spelling == Spelling::Tree) {
        if let Status::Live(files) = &cited.status
            && let [file] = files.as_slice()
            && is_source(file)
        {
            described.extend(names_beside(cited.note, cited.first()).into_iter().map(|name| (cited.note, file, name)));
        }
    }
    project.look_for(described.iter().map(|(note, _, name)| note.at(name)));
    for (note, file, span) in described {
        let name = note.at(&span);
        let is_known = context.drift.claims_in(note).iter().any(|claim| claim.mention.span == span);
        // It may be short for a longer name in the file, or stand in a comment there.
        if !is_known && project.presence(name).is_none() && project.read(file).is_some_and(|code| !code.contains(name))
        {
            let message = format!("it describes {file} by `{name}`, which no code has");
            out.find(RULE.at(note, span.start, message).about(name).rated(Severity::Note));
        }
    }
}

/// A capitalised word such as `PostgreSQL` is a product, unless it is all that is said.
fn names_beside(note: &Note, leaf: &Citation) -> Vec<Span> {
    let remark = note.text[leaf.span.end..].lines().next().unwrap_or_default();
    let is_one_word = remark.split_whitespace().filter(|word| word.contains(char::is_alphanumeric)).count() == 1;
    let mut names = Vec::new();
    names_in(remark, |name| {
        let span = text::span_of_slice(&note.text, name);
        let is_in_a_path =
            note.text[..span.start].ends_with(['/', '.', '*']) || note.text[span.end..].starts_with(['/', '.', '*']);
        let is_code = name.contains('_') || name.starts_with(char::is_lowercase) || is_one_word;
        if is_distinctive(name) && is_code && !name.contains('-') && !is_in_a_path {
            names.push(span);
        }
    });
    names
}
