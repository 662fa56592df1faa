//! Refining the active session page: its old checkpoints folded, and its five sections filled.
//!
//! The page stays active, and every line that we add to a section is marked as a suggestion.

use itertools::Itertools;

use super::checkpoints::{self, MOST_CHECKPOINTS};
use super::suggestions::{self, Section};
use crate::dream::{Action, Confidence, Edit, Evidence, Group, Proposal, Severity, Trigger};
use crate::kinds::wiki::layout::active_session;
use crate::note::Note;
use crate::note::text::{self, count};
use crate::rules::{Context, Harm, Output, Pass, Ranking, Rule, Stores};

pub static RULE: Rule = Rule {
    name: "session-refine",
    summary: "The active session page has over ten checkpoints, or lacks lines that git and the wiki can supply.",
    why: "An agent takes up its work from this page. The rule runs only with `--trigger phase-close` or `--trigger \
        pre-compact`, and has no finding.",
    fix: Some(
        "`revise` folds the older checkpoints into one summary, and suggests lines for the files, decisions, \
        gotchas, questions and next steps.",
    ),
    example: "Three files were committed today, and the page's \"Files touched\" is empty.",
    stores: Stores::Wiki,
    severity: Severity::Note,
    group: Group::Stale,
    ranking: Ranking::single(Harm::Unloaded),
    check,
};

/// In one section, so that the page stays short enough to read.
const MOST_SUGGESTIONS: usize = 30;
const SUGGESTED: &str = "<!-- dream-suggested -->";

fn check(context: &Context, out: &mut Output) {
    let pass = context.pass;
    if pass.options.trigger != Trigger::Manual
        && let Some(page) = active_session(pass.live, pass.today)
        && let Some(proposal) = refinement(pass, page)
    {
        out.propose(proposal);
    }
}

fn refinement(pass: &Pass, page: &Note) -> Option<Proposal> {
    let mut edits = Vec::new();
    let mut evidence = Vec::new();
    let mut deeds = Vec::new();
    if let Some(folding) = checkpoints::fold(page) {
        edits.extend(folding.edits);
        let why = format!("more than {MOST_CHECKPOINTS} checkpoints; unconsumed ones stay as they are");
        evidence.push(Evidence::on(&page.path, why));
        deeds.push(format!("folds {} into one summary", count(folding.checkpoints, "older checkpoint")));
    }
    let mut suggested = 0;
    for section in suggestions::for_page(pass, page) {
        let lines = new_lines(page, &section);
        let how_many = lines.lines().count();
        if how_many > 0 {
            suggested += how_many;
            let source = format!("{}: {} from git and the wiki's new pages", section.title, count(how_many, "line"));
            evidence.push(Evidence::on(&page.path, source));
            edits.push(addition(page, section.title, &lines));
        }
    }
    if suggested > 0 {
        deeds.push(format!("suggests {} for its index sections", count(suggested, "line")));
    }
    if deeds.is_empty() {
        return None;
    }
    let rationale = format!("Refining the active session page {}. It stays active.", deeds.join(" and "));
    let proposal = Proposal::new(Action::Revise, &[&page.path], &serde_json::to_string(&edits).ok()?, rationale);
    Some(Proposal { lasting: true, ..proposal.editing(edits).backed(Confidence::Med, evidence) })
}

/// The suggestions that the page's section does not have yet, as list items.
fn new_lines(page: &Note, section: &Section) -> String {
    let present = page.outline().section(section.title).map_or("", |heading| page.at(&heading.content()));
    let room = MOST_SUGGESTIONS.saturating_sub(present.matches(SUGGESTED).count());
    let new = section.suggestions.iter().filter(|suggestion| !present.contains(&suggestion.known_by)).unique();
    new.take(room).map(|suggestion| format!("- {} {SUGGESTED}\n", suggestion.line)).collect()
}

fn addition(page: &Note, title: &str, lines: &str) -> Edit {
    let Some(heading) = page.outline().section(title) else {
        return Edit::Append { path: page.path.clone(), text: format!("## {title}\n\n{lines}") };
    };
    let section = text::whole_lines(&page.text, heading.span.start..page.text[..heading.end].trim_end().len());
    let longer = if page.at(&heading.content()).trim().is_empty() {
        text::append_paragraph(page.at(&section), lines)
    } else {
        text::append_lines(page.at(&section), lines)
    };
    Edit::replace(page, section, longer)
}
