//! The preservation reducer: would anything worth keeping be lost?
//!
//! Each lost fact needs grounds of its own: it is about code that git saw deleted, its note is superseded, or it only
//! described a note that is gone. Deleted code is no grounds for losing a rule, a lesson or what the user said.

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::case::Case;
use super::judgement::Judgement;
use crate::analysis::citation::{self, Citation, Status};
use crate::analysis::loss::{Correction, Lost, Weight};
use crate::analysis::succession::{self, successor_of};
use crate::analysis::{plans, tickets};
use crate::dream::{Action, Edit, Origin};
use crate::note::statement::Part;
use crate::note::text::{Span, clip, count, whole_lines};
use crate::note::{Note, NotePath};
use crate::vet::{corrections, gate};
use crate::words::lessons::{FOLLOWS_ON, LESSON};

/// How many characters of a fact a reason quotes, so that it stays about a line long.
const LONGEST_QUOTE: usize = 120;

pub fn judge(case: &Case) -> Judgement {
    if let Some(reason) = gate::doomed_target(case.proposal, case.siblings.iter()) {
        return Judgement::Challenge(reason);
    }
    if case.loss.lost.is_empty() {
        return judge_lossless(case);
    }
    let pruned = case.deleted_notes().filter(|_| case.proposal.discards()).collect_vec();
    let mut grounds = Vec::new();
    for note in &pruned {
        match judge_pruned(case, note) {
            Judgement::Challenge(reason) => return Judgement::Challenge(reason),
            Judgement::Endorse(reason) => grounds.push(reason),
            Judgement::NothingAtStake(_) => {}
        }
    }
    let mut readings = Readings::default();
    for lost in case.loss.lost.iter().filter(|lost| pruned.iter().all(|note| note.path != lost.path)) {
        match grounds_for(case, lost, &mut readings) {
            Some(reason) => grounds.push(reason),
            // The gravest come first.
            None => return Judgement::Challenge(describe_loss(lost, facts_dropped(case))),
        }
    }
    Judgement::Endorse(grounds.into_iter().next().unwrap_or_default())
}

/// What is read once for all the lost facts, of which there may be thousands.
#[derive(Default)]
struct Readings {
    superseded: Option<FxHashSet<NotePath>>,
    citations: FxHashMap<NotePath, Vec<Citation>>,
}

fn facts_dropped(case: &Case) -> usize {
    case.loss.lost.iter().filter(|lost| !corrections::is_corrected(case.proposal, lost)).count()
}

/// Text is only at risk if it moves. A relink or a remark leaves it where it is.
fn judge_lossless(case: &Case) -> Judgement {
    let displaced = case.loss.displaced;
    let moves_text = case.proposal.action.is_destructive() || case.proposal.action == Action::Extract;
    if displaced == 0 {
        return Judgement::NothingAtStake("no fact leaves its place".to_owned());
    }
    let reason = format!("all that leaves its place, {}, still stands word for word", count(displaced, "fact"));
    if moves_text { Judgement::Endorse(reason) } else { Judgement::NothingAtStake(reason) }
}

fn describe_loss(gravest: &Lost, facts: usize) -> String {
    let what = match (gravest.weight, gravest.part) {
        (Weight::Rule, _) => "the rule ",
        (Weight::OpenItem, _) => "the open item ",
        (_, Part::Hook) => "the hook ",
        (_, Part::HeaderValue) => "the header value ",
        _ => "",
    };
    let change = match &gravest.correction {
        Some(Correction { now, .. }) if !now.is_empty() => format!(", which would say “{}”", clip(now, LONGEST_QUOTE)),
        _ => String::new(),
    };
    format!("{} would have no home, such as {what}“{}”{change}", count(facts, "fact"), quote(gravest))
}

fn quote(lost: &Lost) -> String {
    clip(&lost.text, LONGEST_QUOTE)
}

/// Why a fact may go although its own note is not pruned, if it may.
fn grounds_for(case: &Case, lost: &Lost, readings: &mut Readings) -> Option<String> {
    // A model is asked to reword, so only a person can tell whether it kept the meaning.
    let was_asked = matches!(case.proposal.origin, Origin::Rule(_) | Origin::ManagedDream);
    if lost.is_paraphrased() && was_asked && case.proposal.author.is_some() {
        return Some("all that leaves seems to be said in other words, which only you can confirm".to_owned());
    }
    if corrections::is_corrected(case.proposal, lost) {
        return Some("it takes away only what it corrects".to_owned());
    }
    if lost.weight != Weight::Rule && is_row_about_what_is_over(case, lost, readings) {
        return Some("each row that goes is about code that is gone, or work that has landed".to_owned());
    }
    let target = lost.pointer.as_ref()?;
    let superseded = || succession::all(case.live).iter().map(|found| found.old.path.clone()).collect();
    if readings.superseded.get_or_insert_with(superseded).contains(target) {
        return Some(format!("the index only stops describing {target}, which is superseded"));
    }
    let is_gone = !case.plan.after.exists(target);
    (is_gone && lost.weight != Weight::Rule).then(|| format!("the index only stops describing {target}, which is gone"))
}

/// Whether the fact stands in a row or section that opens with a deleted file, a removed name or a landed ticket.
fn is_row_about_what_is_over(case: &Case, lost: &Lost, readings: &mut Readings) -> bool {
    let project = &case.open.project;
    let mut removed = case.proposal.edits().filter_map(|edit| match edit {
        Edit::Replace { path, old, .. } if edit.removes_lines() && *path == lost.path => Some(old),
        _ => None,
    });
    let Some(note) = case.live.get(&lost.path) else { return false };
    let line = note.text.lines().nth(lost.line.saturating_sub(1)).unwrap_or_default();
    let Some(start) = removed.find(|old| old.contains(line)).and_then(|old| note.text.find(old)) else { return false };
    let first_line = whole_lines(&note.text, start..start);
    let is_in_it = |span: &Span| first_line.contains(&span.start);

    let citations = readings.citations.entry(note.path.clone()).or_insert_with(|| case.open.citations(case.live, note));
    let cited = citations.iter().filter(|citation| is_in_it(&citation.span)).map(|citation| (note.as_ref(), citation));
    let mut names = note.at(&first_line).split('`').skip(1).step_by(2).flat_map(|code| code.split(['(', ' ', '.']));
    let tickets = tickets::mentioned_in(note).filter(|mention| is_in_it(&mention.span));
    citation::check(project, &cited.collect_vec()).iter().any(|status| matches!(status, Status::Deleted(_)))
        || names.any(|name| !name.is_empty() && case.shows_removal_of(name))
        || !tickets::landings(project, &tickets.map(|mention| note.at(&mention.span)).collect_vec()).is_empty()
}

fn judge_pruned(case: &Case, note: &Note) -> Judgement {
    let path = &note.path;
    let lost = case.loss.lost.iter().filter(|lost| lost.path == *path).collect_vec();
    if lost.is_empty() {
        return Judgement::NothingAtStake(format!("all of {path} stands elsewhere"));
    }
    match successor_of(case.live, path) {
        Some(Some(successor)) => return Judgement::Endorse(format!("{successor} replaces what {path} says")),
        Some(None) => return Judgement::Endorse(format!("{path} says itself that it no longer holds")),
        None => {}
    }
    let (body, labels): (Vec<&Lost>, Vec<&Lost>) = lost.iter().partition(|lost| is_what_it_says(lost));
    if body.is_empty() {
        return match labels.iter().find(|lost| lost.weight != Weight::Label && !is_type(lost)) {
            Some(gravest) => Judgement::Challenge(describe_loss(gravest, labels.len())),
            None => Judgement::Endorse(format!("all that {path} says stands elsewhere, and only its labels go")),
        };
    }
    if note.is_from_user()
        && let Some(kind) = note.field("type")
    {
        return Judgement::Challenge(format!(
            "{path} is a {kind} note: what the user said outlives the code that it cites"
        ));
    }
    if let Some(lesson) = lost.iter().find(|lost| is_general_lesson(lost)) {
        let quote = quote(lesson);
        return Judgement::Challenge(format!("a lesson would go with it that does not depend on that code: “{quote}”"));
    }
    if case.proposal.action == Action::Archive && plans::lesson_in(note).is_none() {
        return Judgement::Endorse(format!("{path} gives no rule or lesson, and all of it is kept in the archive"));
    }
    judge_by_subject(case, note, &body)
}

fn is_what_it_says(lost: &Lost) -> bool {
    lost.is_body() || lost.part == Part::Hook
}

fn is_type(lost: &Lost) -> bool {
    lost.part == Part::HeaderValue && lost.text.starts_with("type: ")
}

/// A sentence with a code span in it is taken to depend on that code.
fn is_general_lesson(lost: &Lost) -> bool {
    !lost.text.contains('`') && (lost.weight == Weight::Rule || LESSON.is_match(&lost.text))
}

/// Every sentence must name the deleted code, or go on from one that does.
fn judge_by_subject(case: &Case, note: &Note, body: &[&Lost]) -> Judgement {
    let names = names_of_deleted_code(case, note);
    let mut last_line_about_it = None;
    for lost in body.iter().sorted_by_key(|lost| lost.line) {
        let goes_on = last_line_about_it.is_some_and(|line| lost.line <= line + 1) && FOLLOWS_ON.is_match(&lost.text);
        if !goes_on && !names.iter().any(|name| lost.text.contains(name)) {
            return Judgement::Challenge(format!("nothing shows that this is about deleted code: “{}”", quote(lost)));
        }
        last_line_about_it = Some(lost.last_line);
    }
    Judgement::Endorse(format!("each sentence of {} is about code that git saw deleted", note.path))
}

/// The deleted files that `note` cites, by their file names, and its names from code. Currency asks whether those
/// live on.
fn names_of_deleted_code(case: &Case, note: &Note) -> Vec<String> {
    let citations = case.open.citations(case.live, note);
    let cited = citations.iter().map(|citation| (note, citation)).collect_vec();
    let statuses = citation::check(&case.open.project, &cited);
    let with_status = citations.iter().zip(statuses);
    let deleted =
        with_status.filter(|(_, status)| matches!(status, Status::Deleted(_))).map(|(one, _)| one).collect_vec();
    let files = deleted.iter().filter_map(|citation| NotePath::new(&citation.path));
    let mut names = files.map(|file| file.file_name().to_owned()).collect_vec();
    if names.is_empty() {
        return names;
    }
    names.extend(citation::symbols_in(note, &(note.body_start()..note.text.len())));
    names
}
