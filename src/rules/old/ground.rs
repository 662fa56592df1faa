//! What the code, the specs and the history say about an idea.

use std::collections::HashMap;
use std::sync::LazyLock;

use itertools::Itertools;
use regex::Regex;

use super::triage::Idea;
use crate::analysis::citation::{is_source, symbols_in};
use crate::analysis::similarity;
use crate::kinds::ideas::layout::is_part;
use crate::note::text::pattern;
use crate::note::word::{self, Term};
use crate::note::{Note, NotePath};
use crate::project::Commit;
use crate::rules::Pass;
use crate::store::Role;

const MOST_SYMBOLS: usize = 40;

static DECLARED: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?m)^\s*(?:pub |export )?(?:type|func|fn|def|class|struct|enum|interface|trait) (?:\([^)]*\) )?([A-Za-z_]\w{5,})",
    )
});
/// A commit that only talks about a feature, starts it or takes it back.
static NOT_SHIPPING: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?i)^(?:docs?|chore|tests?|ci|revert|wip|remove|delete|drop|plan|design|spike|stub|scaffold|start|prepare)\b|\b(?:wip|todo|placeholder|idea|brainstorm|groundwork|not yet)\b",
    )
});
static SHIPPED: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"(?im)^[\W_]*status[\W_]*(?:implemented|shipped|done|completed?|released|landed)\b[^\n]*")
});
static UNFINISHED: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?im)^[\W_]*status\b[^\n]*\b(?:in progress|in flight|partial\w*|blocked|planned|remaining|next|pending|not )",
    )
});

#[derive(Default)]
pub struct Ground<'a> {
    /// One whose subject has every word of the idea's name, and which touches code.
    pub commit: Option<&'a Commit>,
    /// Whether that subject says little else.
    pub commit_is_exact: bool,
    pub spec: Option<(&'a Note, f32)>,
    /// The names that the idea uses, each with a file that has it.
    pub symbols: Vec<(String, Option<String>)>,
}

/// The line on which a note calls its work finished.
pub fn shipped(note: &Note) -> Option<regex::Match<'_>> {
    SHIPPED.find(&note.text).filter(|_| !is_unfinished(note))
}

pub fn is_unfinished(note: &Note) -> bool {
    UNFINISHED.is_match(&note.text)
}

pub fn of_all<'a>(pass: &'a Pass, ideas: &[Idea<'a>]) -> Vec<Ground<'a>> {
    let project = &pass.open.project;
    let symbols = ideas
        .iter()
        .map(|idea| idea.notes.iter().flat_map(|note| symbols_of(note)).unique().take(MOST_SYMBOLS).collect_vec())
        .collect_vec();
    project.holders(&symbols.concat());

    let shipping = project.commits().iter().filter(|(commit, touches)| {
        !NOT_SHIPPING.is_match(&commit.subject)
            && touches.iter().any(|touch| !touch.is_deletion && is_source(&touch.path))
    });
    let shipping = shipping.map(|(commit, _)| (commit, word::terms(&commit.subject))).collect_vec();
    let first_seen: HashMap<_, _> = project
        .commits()
        .iter()
        .flat_map(|(commit, touches)| touches.iter().map(|touch| (touch.path.as_str(), commit.date)))
        .collect();
    let reverts = project
        .commits()
        .iter()
        .filter(|(commit, _)| commit.subject.starts_with("Revert"))
        .map(|(commit, _)| &commit.subject)
        .collect_vec();
    let specs = nearest_specs(pass, ideas);

    let ground = |(idea, symbols): (&Idea<'a>, Vec<String>)| {
        let born = idea
            .notes
            .iter()
            .filter_map(|note| {
                note.date().or_else(|| first_seen.get(pass.open.place_of(&note.path)?.as_str()).copied())
            })
            .min();
        let folder = Some(idea.notes[0].path.folder()).filter(|_| is_part(&idea.notes[0].path)).unwrap_or_default();
        let names = [&idea.name, idea.notes[0].title(), folder].map(word::terms);
        let covered = |terms: &[Term]| {
            names.iter().filter(|name| name.len() >= 2 && word::shared(name, terms) == name.len()).map(Vec::len).max()
        };
        let stands = |commit: &Commit| {
            Some(commit.date) >= born && reverts.iter().all(|revert| !revert.contains(&commit.subject))
        };
        let matching = shipping
            .iter()
            .filter_map(|(commit, terms)| Some((*commit, covered(terms)? * 100 / terms.len())))
            .filter(|(commit, _)| stands(commit));
        let best = matching.max_by_key(|(_, share)| *share);
        Ground {
            commit: best.map(|(commit, _)| commit),
            commit_is_exact: best.is_some_and(|(_, share)| share >= 33),
            spec: idea
                .notes
                .iter()
                .filter_map(|note| specs.get(&note.path).copied())
                .max_by(|a, b| a.1.total_cmp(&b.1)),
            symbols: symbols.iter().cloned().zip(project.holders(&symbols)).collect(),
        }
    };
    ideas.iter().zip(symbols).map(ground).collect()
}

/// What its code blocks declare says most about what an idea would add.
fn symbols_of(note: &Note) -> Vec<String> {
    let blocks = note.outline().code_blocks.iter().flat_map(|block| DECLARED.captures_iter(note.at(&block.span)));
    blocks.map(|found| found[1].to_owned()).chain(symbols_in(note, &(0..note.text.len()))).collect()
}

fn nearest_specs<'a>(pass: &'a Pass, ideas: &[Idea<'a>]) -> HashMap<&'a NotePath, (&'a Note, f32)> {
    let specs = pass.notes(&[Role::Aside]).into_iter().filter(|note| note.path.is_outside());
    let all = pass.notes(&[Role::Note]).into_iter().chain(specs).collect_vec();
    let pairs = if ideas.is_empty() { Vec::new() } else { similarity::pairs(&all, 0.25) };
    let across = pairs.into_iter().rev().filter(|pair| !all[pair.a].path.is_outside() && all[pair.b].path.is_outside());
    across.map(|pair| (&all[pair.a].path, (all[pair.b], pair.score))).collect()
}
