//! The currency reducer: is the proposal true to the project as it is today?
//!
//! A prune needs proof, for each note, that it is out of date or said elsewhere. Any other proposal must not merge two
//! notes that disagree, add a citation of a file that is gone, or correct a path that the note means as it stands.

use itertools::Itertools;

use super::agreement::disagreement;
use super::case::Case;
use super::judgement::Judgement;
use crate::analysis::citation::{self, Citation, Status, Why};
use crate::analysis::reading::Doubt;
use crate::analysis::succession::successor_of;
use crate::analysis::{plans, tickets};
use crate::dream::{Action, Edit, Origin};
use crate::note::text::{clip, overlap};
use crate::note::{Note, NotePath};
use crate::plan::{Op, only_differ_in_quoting};
use crate::store::Role;

/// How many characters of a note a reason quotes.
const LONGEST_QUOTE: usize = 60;

/// Adds to `cited_files` the files of the project that it asks about.
pub fn judge(case: &Case, cited_files: &mut Vec<String>) -> Judgement {
    // Whoever hands a proposal in has read the code and the sentence, so only a prune or a merge is doubted.
    let is_handed_in = case.proposal.origin == Origin::HandedIn;
    if is_handed_in && !case.proposal.action.is_destructive() {
        return judge_new_citations(case, cited_files);
    }
    if case.proposal.discards() {
        return judge_prune(case, cited_files);
    }
    if let Some(reason) = case.merged_pairs().iter().find_map(disagreement) {
        return Judgement::Challenge(reason);
    }
    if let Some(reason) = correction_in_doubt(case, cited_files) {
        return Judgement::Challenge(reason);
    }
    judge_new_citations(case, cited_files)
}

/// A citation as it stands before the proposal.
struct Weighed<'a> {
    note: &'a Note,
    citation: Citation,
    status: Status,
    doubt: Option<Doubt>,
}

/// All the citations of `notes`, with a fixed number of calls to git.
fn weigh<'a>(case: &Case, notes: &[&'a Note]) -> Vec<Weighed<'a>> {
    let mut found = Vec::new();
    for note in notes {
        found.extend(case.open.citations(case.live, note).into_iter().map(|citation| (*note, citation)));
    }
    let cited = found.iter().map(|(note, citation)| (*note, citation)).collect_vec();
    let statuses = citation::check(&case.open.project, &cited);
    let doubts = citation::doubts(&case.open.project, &case.open.store, &cited, &statuses);
    let weighed = found.into_iter().zip(statuses).zip(doubts);
    weighed.map(|(((note, citation), status), doubt)| Weighed { note, citation, status, doubt }).collect()
}

/// Why a path that the proposal repoints or remarks on should stay as it is, if one should.
fn correction_in_doubt(case: &Case, cited_files: &mut Vec<String>) -> Option<String> {
    if !matches!(case.proposal.action, Action::Relink | Action::Revise | Action::Repair) {
        return None;
    }
    let edits = case.proposal.members.iter().flat_map(|member| &member.edits);
    let replacements = edits.filter(|edit| matches!(edit, Edit::Replace { .. }));
    let by_note = replacements.filter_map(|edit| Some((edit.path()?, edit))).into_group_map();
    let notes = by_note.keys().sorted().filter_map(|path| Some(case.live.get(path)?.as_ref())).collect_vec();
    for weighed in weigh(case, &notes) {
        let Weighed { note, citation, .. } = &weighed;
        let Some(reason) = reason_to_stay(&weighed) else { continue };
        if by_note[&note.path].iter().any(|edit| corrects(edit, &weighed, case.proposal.action)) {
            cited_files.push(citation.path.clone());
            return Some(format!("{} in {} may be right as it stands: {reason}", citation.path, note.path));
        }
    }
    None
}

fn reason_to_stay(weighed: &Weighed) -> Option<String> {
    match &weighed.status {
        // A link is there to be followed, whatever its sentence tells.
        Status::Unverifiable(why @ (Why::History | Why::Ignored | Why::Submodule)) if !weighed.citation.is_link() => {
            Some(why.to_string())
        }
        _ => weighed.doubt.map(|doubt| doubt.to_string()),
    }
}

/// Whether `edit` gives the citation another path, or puts a remark after it.
fn corrects(edit: &Edit, weighed: &Weighed, action: Action) -> bool {
    let Weighed { note, citation, status, .. } = weighed;
    let Edit::Replace { old, new, which, of, .. } = edit else { return false };
    let path = note.at(&citation.span);
    let Some((before, after)) = old.split_once(path) else { return false };
    let anchors = Edit::anchors(&note.text, old, which, *of).unwrap_or_default();
    let gains = |text: &str| new.matches(text).count() > old.matches(text).count();
    let is_repointed = match status {
        Status::Moved { to, .. } if gains(to) => true,
        _ if new.contains(path) => false,
        _ => action == Action::Relink || (!new.is_empty() && new.starts_with(before) && new.ends_with(after)),
    };
    let is_remarked_on = gains(&format!("{} (", note.at(&citation.outer)));
    anchors.iter().any(|anchor| overlap(anchor, &citation.span)) && (is_repointed || is_remarked_on)
}

fn judge_new_citations(case: &Case, cited_files: &mut Vec<String>) -> Judgement {
    let new = new_citations(case);
    if new.is_empty() {
        return Judgement::NothingAtStake("the text is as it was judged, and gains no new citation".to_owned());
    }
    cited_files.extend(new.iter().map(|(_, citation)| citation.path.clone()));
    let cited = new.iter().map(|(note, citation)| (*note, citation)).collect_vec();
    let statuses = citation::check(&case.open.project, &cited);
    for ((note, citation), status) in cited.iter().zip(&statuses) {
        if status.is_stale() {
            let reason = format!("{} would gain a citation of {}, which is no longer there", note.path, citation.path);
            return Judgement::Challenge(reason);
        }
        if case.proposal.action == Action::Relink && leads_nowhere(case, note, citation, status) {
            return Judgement::Challenge(format!(
                "{} would point to {}, which does not exist",
                note.path, citation.path
            ));
        }
    }
    let are_live = statuses.iter().all(|status| matches!(status, Status::Live(_)));
    Judgement::Endorse(match (cited.as_slice(), are_live) {
        ([(_, only)], true) => format!("the path that it adds, {}, exists", only.path),
        (_, true) => format!("all {} paths that it adds exist", cited.len()),
        (_, false) => "it adds no path that git saw moved or deleted".to_owned(),
    })
}

fn leads_nowhere(case: &Case, note: &Note, citation: &Citation, status: &Status) -> bool {
    // A citation stops at a space, so it may be only the end of the path that is written.
    let written = note.at(&citation.outer).split(['`', '"']).find(|part| part.ends_with(note.at(&citation.span)));
    let is_live_in_full = written.is_some_and(|path| path.contains(' ') && case.open.project.tracks(path));
    matches!(status, Status::Unverifiable(why) if !matches!(why, Why::Ignored | Why::NoGit)) && !is_live_in_full
}

/// The citations that the proposal writes into a note, each with that note as it would be afterwards.
fn new_citations<'a>(case: &Case<'a>) -> Vec<(&'a Note, Citation)> {
    // A restore only puts back what a note had.
    if !case.open.kind.profile().notes_can_go_stale || case.proposal.action == Action::Restore {
        return Vec::new();
    }
    let earlier_texts = texts_whose_citations_may_move(case);
    let own_changes = case.plan.changes.iter().filter(|change| !change.derived);
    let is_relink = case.proposal.action == Action::Relink;
    let mut new = Vec::new();
    for change in own_changes {
        let Some(note) = change.after.as_deref() else { continue };
        let is_requoted = change.before.as_ref().is_some_and(|before| only_differ_in_quoting(before, note));
        if is_requoted || (!is_relink && case.open.role(note) != Role::Note) {
            continue;
        }
        // Its own old text nearly always has it, and a batch has a thousand others.
        let own_text = change.before.iter().map(|before| before.text.as_str());
        for citation in case.open.citations(&case.plan.after, note) {
            let as_written = note.at(&citation.span);
            if !own_text.clone().chain(earlier_texts.iter().copied()).any(|text| text.contains(as_written)) {
                new.push((note, citation));
            }
        }
    }
    new
}

/// The old texts of the changed files. Moving a stale citation between them makes nothing worse.
///
/// The losers of a merge are left out, since their stale citations would spoil a survivor that had none.
fn texts_whose_citations_may_move<'a>(case: &Case<'a>) -> Vec<&'a str> {
    let mut texts = Vec::new();
    for change in &case.plan.changes {
        let is_merged_away = case.proposal.action == Action::Merge && change.op() == Op::Delete;
        if !is_merged_away && let Some(before) = &change.before {
            texts.push(before.text.as_str());
        }
    }
    texts
}

/// Every deleted note needs grounds. The endorsement gives those of the first.
fn judge_prune(case: &Case, cited_files: &mut Vec<String>) -> Judgement {
    let mut grounds = Vec::new();
    for note in case.deleted_notes() {
        match judge_pruned_note(case, note, cited_files) {
            Judgement::NothingAtStake(reason) | Judgement::Endorse(reason) => grounds.push(reason),
            Judgement::Challenge(reason) => return Judgement::Challenge(reason),
        }
    }
    Judgement::Endorse(grounds.into_iter().next().unwrap_or_else(|| "it deletes no note".to_owned()))
}

fn judge_pruned_note(case: &Case, note: &Note, cited_files: &mut Vec<String>) -> Judgement {
    if let Some(successor) = successor_of(case.live, &note.path) {
        return judge_by_successor(case, successor);
    }
    let loses_facts = case.loss.lost.iter().any(|lost| lost.path == note.path && lost.is_body());
    if !loses_facts {
        return Judgement::Endorse("all that it says stands elsewhere".to_owned());
    }
    if case.proposal.action == Action::Archive && is_finished_plan(case, note) {
        return Judgement::Endorse("it is a plan, and none of its steps is open".to_owned());
    }
    judge_by_citations(case, note, cited_files)
}

fn is_finished_plan(case: &Case, note: &Note) -> bool {
    let mentions = tickets::mentioned_in(note).map(|mention| mention.span).collect_vec();
    let landings = tickets::landings(&case.open.project, &mentions.iter().map(|span| note.at(span)).collect_vec());
    let landed = mentions.iter().filter(|span| landings.contains_key(note.at(span))).collect_vec();
    plans::finish_of(note, |step| landed.iter().any(|span| overlap(span, step))).is_some()
}

/// For a note that is superseded, or that is retired and so has no `successor`.
fn judge_by_successor(case: &Case, successor: Option<NotePath>) -> Judgement {
    let Some(successor) = successor else {
        return Judgement::Endorse("its own status says that it is retired".to_owned());
    };
    if case.plan.after.get(&successor).is_some() {
        Judgement::Endorse(format!("{successor} supersedes it, and survives"))
    } else {
        Judgement::Challenge(format!("its successor {successor} would not survive"))
    }
}

/// The note may go if all that it says is about files that git surely deleted, and no name in it lives on.
fn judge_by_citations(case: &Case, note: &Note, cited_files: &mut Vec<String>) -> Judgement {
    let weighed = weigh(case, &[note]);
    cited_files.extend(weighed.iter().map(|one| one.citation.path.clone()).unique());
    let mut deleted = Vec::new();
    for Weighed { citation, status, doubt, .. } in &weighed {
        if status.is_living() {
            return Judgement::Challenge(describe_living(&citation.path, status));
        }
        if let Some(doubt) = doubt {
            return Judgement::Challenge(format!("git saw {} deleted, but {doubt}", citation.path));
        }
        if matches!(status, Status::Deleted(_)) {
            deleted.push(citation);
        }
    }
    let project = &case.open.project;
    let names = citation::names_in(note);
    // A name that is in no code may never have been there. A commit in the evidence must have removed it.
    let removed_name = names.iter().find(|name| case.shows_removal_of(name));
    if deleted.is_empty() && removed_name.is_none() {
        return Judgement::Challenge("nothing shows that what it describes is gone or superseded".to_owned());
    }
    project.look_for(names.iter().map(String::as_str));
    if let Some((name, presence)) = names.iter().find_map(|name| Some((name, project.presence(name)?))) {
        return Judgement::Challenge(format!("`{name}` lives on in {}", presence.first_file));
    }
    if let Some(beyond) = citation::beyond_the_deleted(note, &deleted) {
        let quote = clip(note.at(&beyond), LONGEST_QUOTE);
        return Judgement::Challenge(format!("nothing shows that “{quote}” went with the deleted code"));
    }
    let files = deleted.iter().map(|citation| &citation.path).unique().collect_vec();
    let files = files.iter().copied().chain(removed_name.filter(|_| files.is_empty())).join(", ");
    Judgement::Endorse(format!("git deleted {files}, and no name in the note is in the code"))
}

/// Says where the code of a file is, whose `status` is a living one.
fn describe_living(path: &str, status: &Status) -> String {
    match status {
        Status::Live(_) => format!("it cites {path}, which still exists"),
        Status::Moved { to, .. } => format!("{path} only moved, to {to}"),
        Status::Deleted(_) | Status::Unverifiable(_) => format!("{path} was only split into a folder"),
    }
}
