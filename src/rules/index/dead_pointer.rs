//! Index lines that point to a note which is not there. A file that could not be read is never called missing.

use std::cell::LazyCell;

use rustc_hash::FxHashSet;

use crate::dream::{Action, Confidence, Edit, Evidence, Group, IndexEdit, Proposal, Severity};
use crate::kinds::memory::fit::with_wrapped_lines;
use crate::kinds::memory::need::{Need, Needs, Reason};
use crate::note::entry::{Entry, entries};
use crate::note::link::{Link, Style};
use crate::note::outline::list_marker;
use crate::note::text::Span;
use crate::note::{Note, NotePath};
use crate::rules::shared::memory::Memory;
use crate::rules::{Context, Harm, Output, Pass, Ranking, Rule, Stores};
use crate::store::Role;

pub static RULE: Rule = Rule {
    name: "index-dead-pointer",
    summary: "A line of the index points to a note that is not there.",
    why: "The agent is promised a note, and spends a step on finding that it is gone.",
    fix: Some(
        "`reindex` points the line to where the note has moved, or else removes the whole line. A hook that is a \
        standing rule or preference stays as text. In a tracked index, a pointer to a note that git ignores is only reported.",
    ),
    example: "`MEMORY.md` links to `probe.md`, which someone deleted.",
    stores: Stores::Memory,
    severity: Severity::Error,
    group: Group::Format,
    ranking: Ranking::batched(Harm::Wrong, 2, "index line", "point to notes that are not there."),
    check,
};

/// In characters. More text than this before a link is a statement of its own, and the link only its source.
const LONGEST_LEAD: usize = 24;

fn check(context: &Context, out: &mut Output) {
    let Some(Memory { index: Some(_), .. }) = &context.memory else { return };
    for index in context.pass.notes(&[Role::Index]) {
        let needs = LazyCell::new(|| Needs::of(context.pass.live, index));
        let kept_from_git = kept_from_git(context.pass, index);
        for entry in entries(index) {
            for link in &entry.links {
                let Some(target) = missing_target(context.pass, link) else { continue };
                if kept_from_git.contains(target) {
                    let message = format!("it points to {target}, which git ignores, so another checkout may have it");
                    out.find(RULE.at(index, link.whole.start, message).about(target));
                    continue;
                }
                let finding = RULE.at(index, link.whole.start, format!("it points to {target}, which is not there"));
                out.mend(finding.about(target), unlisting(context.pass, index, &needs, &entry, target));
            }
        }
    }
}

/// The missing notes of a tracked index that git ignores. They may well exist on their owner's machine.
fn kept_from_git<'a>(pass: &Pass, index: &'a Note) -> FxHashSet<&'a NotePath> {
    let missing = index.links().iter().filter_map(|link| missing_target(pass, link));
    let placed: Vec<_> = missing.filter_map(|target| Some((target, pass.place_of(target)?))).collect();
    if placed.is_empty() || !pass.is_tracked(&index.path) {
        return FxHashSet::default();
    }
    let places: Vec<_> = placed.iter().map(|(_, place)| place.as_str()).collect();
    let ignored = pass.project.ignored(&places);
    placed.iter().filter(|(_, place)| ignored.contains(place.as_str())).map(|(target, _)| *target).collect()
}

/// An index may also link to a file of the project by its path from the root, and that is no dead pointer.
fn missing_target<'a>(pass: &Pass, link: &'a Link) -> Option<&'a NotePath> {
    if !link.is_markdown() {
        return None;
    }
    link.path().filter(|target| pass.live.lacks(target) && pass.project.read(target.as_str()).is_none())
}

fn unlisting(pass: &Pass, index: &Note, needs: &Needs, entry: &Entry, target: &NotePath) -> Proposal {
    let successor = pass.moved_note(target);
    let (outcome, confidence, edit) = match (&successor, own_lines(index, entry)) {
        (Some(now), _) => (format!("is now {now}."), Confidence::High, None),
        (None, None) => ("is not there.".to_owned(), Confidence::Med, None),
        (None, Some(lines)) if outlives_its_note(index, needs, entry, &lines) => {
            let edit = Edit::replace(index, entry.span.clone(), without_link(index, entry, target));
            (
                "is not there. What the line says holds without it, and stays as text.".to_owned(),
                Confidence::Med,
                Some(edit),
            )
        }
        (None, Some(lines)) => {
            let drops_text = !entry.hook(index).is_empty() || entry.continued;
            let confidence = if drops_text { Confidence::Med } else { Confidence::High };
            ("is not there. Its line goes.".to_owned(), confidence, Some(Edit::replace(index, lines, "")))
        }
    };
    let rationale = format!("The index points to {target}, which {outcome}");
    Proposal::new(Action::Reindex, &[target, &index.path], index.at(&entry.span).trim(), rationale)
        .editing(edit.into_iter().chain([IndexEdit::Unlist { target: target.clone(), successor }.into()]))
        .backed(confidence, [Evidence::quoting(index, &entry.span)])
}

/// The lines that are there only for this pointer. `None` if it shares them with other links, or has bullets under it.
fn own_lines(index: &Note, entry: &Entry) -> Option<Span> {
    let lines = with_wrapped_lines(index, entry)?;
    let is_alone = entry.links.len() == 1 && index.links_in(&(entry.span.end..lines.end)).is_empty();
    if is_alone && entry.links[0].style != Style::Definition { Some(lines) } else { None }
}

/// A hook that only tells of the note is as outdated as the note. A rule is not, nor a statement that cites the note.
fn outlives_its_note(index: &Note, needs: &Needs, entry: &Entry, lines: &Span) -> bool {
    let link = entry.links[0];
    let lead = &index.text[entry.span.start..link.whole.start];
    let has_words = !entry.hook(index).is_empty() || index.at(&link.label).contains(' ');
    lead.chars().count() > LONGEST_LEAD || (has_words && needs.at(lines) == Need::Stays(Reason::Rule))
}

/// The entry's line with the link's label in place of the link. A label that only names the file goes too.
fn without_link(index: &Note, entry: &Entry, target: &NotePath) -> String {
    let link = entry.links[0];
    let lead = &index.text[entry.span.start..link.whole.start];
    let rest = &index.text[link.whole.end..entry.span.end];
    let label = index.at(&link.label).trim_matches('`');
    let hook = entry.hook(index);
    let names_the_file = label == target.file_name() || (label == target.stem() && label.contains(['_', '-']));
    let opens_a_bullet = list_marker(lead).is_some() && !lead.ends_with(['*', '`', '_']);
    match rest.find(hook) {
        Some(start) if names_the_file && opens_a_bullet && !hook.is_empty() => format!("{lead}{}", &rest[start..]),
        _ => format!("{lead}{label}{rest}"),
    }
}
