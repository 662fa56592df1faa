//! Index lines that point to a note which is not there. A file that could not be read is never called missing.

use std::cell::LazyCell;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::dream::{
    Action, Choice, Confidence, Edit, Evidence, Group, IndexEdit, MOST_FIXES_IN_A_NOTE, Proposal, Severity,
};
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
        standing rule or preference stays as text. If git tracks the index and never saw the note, a long hook is \
        all that is left of it, so `resolve` asks whether to keep it. A note that git ignores, or one of over five that it never saw, is only reported.",
    ),
    example: "`MEMORY.md` links to `probe.md`, which someone deleted.",
    stores: Stores::Memory,
    severity: Severity::Error,
    group: Group::Format,
    ranking: Ranking::batched(Harm::Wrong, 2, "index line", "point to notes that are not there."),
    check,
};

const QUESTIONS: Ranking = Ranking::batched(
    Harm::Wrong,
    2,
    "index line",
    "point to notes that are not there and were never committed. Remove the lines, or keep their words.",
);

/// In characters. More text than this before a link is a statement of its own, and the link only its source.
const LONGEST_LEAD: usize = 24;

/// In characters. A longer hook says something of its own, and does not just name its note.
const LONGEST_BARE_HOOK: usize = 40;

/// Where git never saw more notes than this, the store is most likely a partial copy of one that is kept elsewhere.
const MOST_NEVER_COMMITTED: usize = 5;

/// What git knows of a note that a tracked index points to, and that is not there.
#[derive(Clone, Copy, PartialEq)]
enum Absence {
    /// Git saw it go, or does not track the index.
    Gone,
    NeverCommitted,
    /// It may well exist on its owner's machine, for this reason.
    Elsewhere(&'static str),
}

fn check(context: &Context, out: &mut Output) {
    let Some(Memory { index: Some(_), .. }) = &context.memory else { return };
    for index in context.pass.notes(&[Role::Index]) {
        let needs = LazyCell::new(|| Needs::of(context.pass.live, index));
        let absences = absences(context.pass, index);
        let mut fixes = 0;
        for entry in entries(index) {
            for link in &entry.links {
                let Some(target) = missing_target(context.pass, link) else { continue };
                let mut message = format!("it points to {target}, which is not there");
                let absence = absences.get(target).copied().unwrap_or(Absence::Gone);
                if let Absence::Elsewhere(reason) = absence {
                    message += &format!("; no fix is proposed, as {reason}");
                }
                out.find(RULE.at(index, link.whole.start, message).about(target));
                if matches!(absence, Absence::Elsewhere(_)) || fixes == MOST_FIXES_IN_A_NOTE {
                    continue;
                }
                fixes += 1;
                match last_trace(index, &needs, &entry, absence) {
                    Some(lines) => out.propose_ranked(QUESTIONS, question(index, &entry, target, lines)),
                    None => out.propose(unlisting(context.pass, index, &needs, &entry, target)),
                }
            }
        }
    }
}

/// For each missing note that git ignores, or never saw and that has not just moved, what that may mean.
fn absences<'a>(pass: &Pass, index: &'a Note) -> FxHashMap<&'a NotePath, Absence> {
    let missing = index.links().iter().filter_map(|link| missing_target(pass, link));
    let missing: Vec<_> = missing.filter_map(|target| Some((target, pass.place_of(target)?))).collect();
    if missing.is_empty() || !pass.is_tracked(&index.path) {
        return FxHashMap::default();
    }
    let ignored = pass.project.ignored(&missing.iter().map(|(_, place)| place.as_str()).collect::<Vec<_>>());
    let is_unseen = |target: &NotePath, place: &str| {
        !pass.project.tracks(place) && pass.project.fates(place).is_empty() && pass.moved_note(target).is_none()
    };
    let unseen: FxHashSet<_> = missing.iter().filter(|(target, place)| is_unseen(target, place.as_str())).collect();
    let unseen_links = missing.iter().filter(|link| unseen.contains(link)).count();
    let mut absences = FxHashMap::default();
    for link @ (target, place) in &missing {
        let absence = if ignored.contains(place.as_str()) {
            Absence::Elsewhere("git ignores it, so another checkout may have it")
        } else if !unseen.contains(link) {
            Absence::Gone
        } else if pass.project.files().iter().any(|file| file.eq_ignore_ascii_case(target.as_str())) {
            Absence::Elsewhere("it may mean the project's own file, whose name has other capitals")
        } else if unseen_links > MOST_NEVER_COMMITTED {
            Absence::Elsewhere("so many notes were never committed that this may be a partial copy of the store")
        } else {
            Absence::NeverCommitted
        };
        absences.insert(*target, absence);
    }
    absences
}

/// An index may also link to a file of the project by its path from the root, and that is no dead pointer.
fn missing_target<'a>(pass: &Pass, link: &'a Link) -> Option<&'a NotePath> {
    if !link.is_markdown() {
        return None;
    }
    link.path().filter(|target| pass.live.lacks(target) && pass.project.read(target.as_str()).is_none())
}

/// The entry's lines, if its hook is all that is left of a note that nobody chose to delete, and git cannot bring back.
fn last_trace(index: &Note, needs: &Needs, entry: &Entry, absence: Absence) -> Option<Span> {
    if absence != Absence::NeverCommitted || entry.hook(index).chars().count() <= LONGEST_BARE_HOOK {
        return None;
    }
    own_lines(index, entry).filter(|lines| !outlives_its_note(index, needs, entry, lines))
}

/// Only the reviewer can tell a hook that states a fact from one that lists what its note was about.
fn question(index: &Note, entry: &Entry, target: &NotePath, lines: Span) -> Proposal {
    let line = index.at(&entry.span);
    let rationale = format!(
        "The index points to {target}, which is not there and was never committed. Remove the line, or keep its words."
    );
    let unlist = Edit::from(IndexEdit::Unlist { target: target.clone(), successor: None });
    let as_text = Edit::replace(index, entry.span.clone(), without_link(index, entry, target));
    let choices = vec![
        Choice::new(Action::Prune, "remove the whole line", vec![Edit::replace(index, lines, ""), unlist.clone()]),
        Choice::new(Action::Reindex, "keep its words, without the link", vec![as_text, unlist]),
    ];
    let mut proposal = Proposal::new(Action::Resolve, &[target, &index.path], line.trim(), rationale)
        .editing([Edit::replace(index, entry.span.clone(), line)])
        .backed(Confidence::Med, [Evidence::quoting(index, &entry.span)]);
    proposal.members.iter_mut().for_each(|member| member.choices.clone_from(&choices));
    proposal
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
    let unlist = Edit::from(IndexEdit::Unlist { target: target.clone(), successor });
    let keeps_its_text = edit.as_ref().is_some_and(|edit| !edit.removes_lines());
    let removal = own_lines(index, entry).filter(|_| keeps_its_text).map(|lines| {
        Choice::new(Action::Prune, "remove the whole line", vec![Edit::replace(index, lines, ""), unlist.clone()])
    });
    let mut proposal = Proposal::new(Action::Reindex, &[target, &index.path], index.at(&entry.span).trim(), rationale)
        .editing(edit.into_iter().chain([unlist]))
        .backed(confidence, [Evidence::quoting(index, &entry.span)]);
    proposal.members.iter_mut().for_each(|member| member.choices.extend(removal.clone()));
    proposal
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
