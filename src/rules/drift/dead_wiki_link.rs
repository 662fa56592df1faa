//! `[[Links]]` to notes that once existed. One to a note that is not written yet is a wish, and is allowed.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use crate::analysis::reading::{Mention, wording};
use crate::dream::{Group, Severity};
use crate::note::link::{Link, Style, Target};
use crate::note::text::fold;
use crate::note::{Note, NotePath, is_markdown};
use crate::rules::{Context, Harm, Output, Pass, Ranking, Rule, Stores};
use crate::store::Role;

pub static RULE: Rule = Rule {
    name: "dead-wiki-link",
    summary: "A `[[link]]` leads to a note that once existed, or to a file of the project that is no note.",
    why: "An agent that follows it finds nothing. A note once existed if git saw it go, or if the last dream saw it. \
        A link to a note that was never written is allowed.",
    fix: None,
    example: "A note has `[[old-pump]]`, and a commit deleted `old-pump.md`.",
    stores: Stores::WithFacts,
    severity: Severity::Warning,
    group: Group::Stale,
    ranking: Ranking::single(Harm::Wrong),
    check,
};

fn check(context: &Context, out: &mut Output) {
    let pass = context.pass;
    let dangling = dangling_links(pass);
    if dangling.is_empty() {
        return;
    }
    let in_git = pass.project.removed_paths().filter(|path| is_markdown(path)).filter_map(NotePath::new);
    let in_baseline = context.losses.baseline.notes.keys().cloned();
    let former: FxHashSet<_> = in_git.chain(in_baseline).map(|path| fold(path.stem())).collect();
    for (note, link, target) in dangling {
        let written = note.at(&link.whole);
        let finding = |message: String| RULE.at(note, link.whole.start, message).about(written);
        if let Some(file) = pass.project.files_named(&format!("{}.md", target.name())).first() {
            out.find(
                finding(format!("{written} is no note, but may mean {file}")).suggesting(file).rated(Severity::Note),
            );
        } else if former.contains(&target.name()) {
            out.find(finding(format!("{written} leads to a note that is gone")));
        }
    }
}

fn dangling_links<'a>(pass: &Pass<'a>) -> Vec<(&'a Note, &'a Link, &'a Target)> {
    let names = pass.live.names();
    let mut dangling = Vec::new();
    for note in pass.notes(&[Role::Note]) {
        let dead = note.links().iter().filter(|link| link.style == Style::Wiki && names.follow(note, link).is_none());
        let is_told = |link: &Link| wording::has_history_word_nearby(note, &Mention::at(note, link.whole.clone()));
        dangling.extend(
            dead.filter(|link| !is_told(link)).filter_map(|link| Some((note, link, link.to.as_ref()?))).collect_vec(),
        );
    }
    dangling
}
