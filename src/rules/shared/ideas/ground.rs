//! What the code, the specs and the history say about an idea.
//!
//! The history is read once and the code is searched once, for all ideas together.

use std::collections::HashMap;
use std::sync::LazyLock;

use itertools::Itertools;
use jiff::civil::Date;
use regex::Regex;

use super::idea::Idea;
use crate::analysis::citation::symbols_in;
use crate::analysis::reading::file_names::is_source;
use crate::analysis::similarity;
use crate::kinds::ideas::layout::is_part;
use crate::note::text::pattern;
use crate::note::word::{self, Term};
use crate::note::{Note, NotePath};
use crate::project::{Commit, Project};
use crate::rules::Pass;
use crate::store::Role;
use crate::words::ideas::NOT_SHIPPING;

/// Enough of an idea's names to tell whether it was built.
const MOST_NAMES: usize = 40;
/// A spec that scores less has nothing to do with the idea.
const RELATED_SPEC: f32 = 0.25;
/// An idea's name of one word is in many commits by chance.
const FEWEST_WORDS_IN_A_NAME: usize = 2;
/// A commit is about an idea alone if the idea's name is this much of its subject, in percent.
const ABOUT_IT_ALONE: usize = 33;
/// In characters. Enough of a spec for a model to tell whether it covers the idea.
const LONGEST_SPEC_IN_BRIEF: usize = 4000;

/// The name in a declaration of a type or function, in the common languages.
static DECLARED: LazyLock<Regex> = LazyLock::new(|| {
    pattern(concat!(
        r"(?m)^\s*(?:pub |export )?(?:type|func|fn|def|class|struct|enum|interface|trait) ",
        r"(?:\([^)]*\) )?([A-Za-z_]\w{5,})",
    ))
});

pub struct Ground<'a> {
    /// A commit that touches code, and whose subject has every word of the idea's name.
    pub commit: Option<&'a Commit>,
    /// Whether that subject says little else.
    pub commit_is_about_it_alone: bool,
    pub spec: Option<NearSpec<'a>>,
    /// The names from code that the idea uses.
    pub names: Vec<CodeName>,
}

#[derive(Clone, Copy)]
pub struct NearSpec<'a> {
    pub note: &'a Note,
    pub score: f32,
}

pub struct CodeName {
    pub name: String,
    /// A file of the project that has it.
    pub holder: Option<String>,
}

/// What the project's recent commits tell of ideas.
struct History<'a> {
    /// The commits that ship code, each with the terms of its subject.
    shipping: Vec<(&'a Commit, Vec<Term>)>,
    reverts: Vec<&'a Commit>,
    /// The day of each file's first commit.
    first_seen: HashMap<&'a str, Date>,
}

pub fn of_all<'a>(pass: &Pass<'a>, ideas: &[Idea<'a>]) -> Vec<Ground<'a>> {
    let names_by_idea = ideas.iter().map(code_names).collect_vec();
    let mut holders = pass.project.holders(&names_by_idea.concat()).into_iter();
    let history = History::of(pass.project);
    let specs = nearest_specs(pass);
    let mut grounds = Vec::new();
    for (idea, names) in ideas.iter().zip(names_by_idea) {
        let commit = history.best_commit(pass, idea);
        let near_specs = idea.notes.iter().filter_map(|note| specs.get(&note.path).copied());
        grounds.push(Ground {
            commit: commit.map(|(commit, _)| commit),
            commit_is_about_it_alone: commit.is_some_and(|(_, percent)| percent >= ABOUT_IT_ALONE),
            spec: near_specs.max_by(|a, b| a.score.total_cmp(&b.score)),
            names: names.into_iter().zip(&mut holders).map(|(name, holder)| CodeName { name, holder }).collect(),
        });
    }
    grounds
}

impl Ground<'_> {
    /// All of it as text, for a model.
    pub fn brief(&self) -> String {
        let mut lines = Vec::new();
        if let Some(commit) = self.commit {
            lines.push(format!("Commit {} of {}: {}", commit.short(), commit.date, commit.subject));
        }
        for CodeName { name, holder } in &self.names {
            lines.push(match holder {
                Some(file) => format!("`{name}` is in {file}"),
                None => format!("`{name}` is not in the code"),
            });
        }
        if let Some(NearSpec { note, .. }) = self.spec {
            let start: String = note.text.chars().take(LONGEST_SPEC_IN_BRIEF).collect();
            lines.push(format!("Nearest spec, {}:\n{start}", note.path));
        }
        lines.join("\n")
    }
}

impl<'a> History<'a> {
    fn of(project: &'a Project) -> Self {
        let mut history = Self { shipping: Vec::new(), reverts: Vec::new(), first_seen: HashMap::new() };
        // The newest comes first, so a file's first commit is the last to set its day.
        for (commit, touches) in project.commits() {
            let writes_code = touches.iter().any(|touch| !touch.is_deletion && is_source(&touch.path));
            if writes_code && !NOT_SHIPPING.is_match(&commit.subject) {
                history.shipping.push((commit, word::terms(&commit.subject)));
            }
            if commit.subject.starts_with("Revert") {
                history.reverts.push(commit);
            }
            history.first_seen.extend(touches.iter().map(|touch| (touch.path.as_str(), commit.date)));
        }
        history
    }

    /// The commit that is most about `idea`, with how much of its subject the idea's name is, in percent.
    fn best_commit(&self, pass: &Pass, idea: &Idea) -> Option<(&'a Commit, usize)> {
        let born = idea.notes.iter().filter_map(|note| self.birthday(pass, note)).min();
        let lead = idea.lead();
        let folder = if is_part(&lead.path) { lead.path.folder() } else { "" };
        let names = [&idea.name, lead.title(), folder].map(word::terms);
        let naming = self.shipping.iter().filter_map(|(commit, subject)| {
            let longest_name = names.iter().filter(|name| is_named_in(name, subject)).map(Vec::len).max()?;
            Some((*commit, longest_name * 100 / subject.len()))
        });
        let standing = naming.filter(|(commit, _)| Some(commit.date) >= born && !self.is_reverted(commit));
        standing.max_by_key(|(_, percent)| *percent)
    }

    fn birthday(&self, pass: &Pass, note: &Note) -> Option<Date> {
        note.date().or_else(|| self.first_seen.get(pass.place_of(&note.path)?.as_str()).copied())
    }

    fn is_reverted(&self, commit: &Commit) -> bool {
        self.reverts.iter().any(|revert| revert.subject.contains(&commit.subject))
    }
}

fn is_named_in(name: &[Term], subject: &[Term]) -> bool {
    name.len() >= FEWEST_WORDS_IN_A_NAME && word::shared(name, subject) == name.len()
}

/// What its code blocks declare comes first, since that says most about what an idea would add.
fn code_names(idea: &Idea) -> Vec<String> {
    let mut names = Vec::new();
    for note in &idea.notes {
        for block in &note.outline().code_blocks {
            names.extend(DECLARED.captures_iter(note.at(&block.span)).map(|found| found[1].to_owned()));
        }
        names.extend(symbols_in(note, &(0..note.text.len())));
    }
    names.into_iter().unique().take(MOST_NAMES).collect()
}

/// For each idea's note, the spec that is most like it. Specs are the notes outside the store's folder.
fn nearest_specs<'a>(pass: &Pass<'a>) -> HashMap<&'a NotePath, NearSpec<'a>> {
    let specs = pass.notes(&[Role::Aside]).into_iter().filter(|note| note.path.is_outside());
    let notes = pass.notes(&[Role::Note]).into_iter().chain(specs).collect_vec();
    let mut nearest = HashMap::new();
    for pair in similarity::pairs(&notes, RELATED_SPEC) {
        let idea = notes[pair.a];
        let spec = notes[pair.b];
        if !idea.path.is_outside() && spec.path.is_outside() {
            nearest.entry(&idea.path).or_insert(NearSpec { note: spec, score: pair.score });
        }
    }
    nearest
}
