//! The currency reducer: is the proposal true to the project as it is today?
//!
//! A prune needs proof, for each note, that it is out of date or said elsewhere. Any other proposal must not merge two
//! notes that disagree, or add a citation of a file that is gone.

use itertools::Itertools;

use super::agreement::disagreement;
use super::case::Case;
use super::judgement::Judgement;
use crate::analysis::citation::{self, Citation, Status};
use crate::analysis::succession::successor_of;
use crate::dream::Action;
use crate::note::text::count;
use crate::note::{Note, NotePath};
use crate::plan::Op;
use crate::store::Role;

/// Adds to `cited_files` the files of the project that it asks about.
pub fn judge(case: &Case, cited_files: &mut Vec<String>) -> Judgement {
    if case.proposal.action == Action::Prune {
        return judge_prune(case, cited_files);
    }
    if let Some(reason) = case.merged_pairs().iter().find_map(disagreement) {
        return Judgement::Challenge(reason);
    }
    judge_new_citations(case, cited_files)
}

fn judge_new_citations(case: &Case, cited_files: &mut Vec<String>) -> Judgement {
    let new = new_citations(case);
    if new.is_empty() {
        return Judgement::NothingAtStake("the text is as it was judged, and gains no new citation".to_owned());
    }
    cited_files.extend(new.iter().map(|(_, citation)| citation.path.clone()));
    let cited = new.iter().map(|(note, citation)| (*note, citation)).collect_vec();
    let statuses = citation::check(&case.open.project, &cited);
    for ((note, citation), status) in cited.into_iter().zip(statuses) {
        if status.is_stale() {
            let reason = format!("{} would gain a citation of {}, which is no longer there", note.path, citation.path);
            return Judgement::Challenge(reason);
        }
    }
    Judgement::Endorse(format!("none of the {} that it adds is stale", count(new.len(), "citation")))
}

/// The citations that the proposal writes into a note, each with that note as it would be afterwards.
fn new_citations<'a>(case: &Case<'a>) -> Vec<(&'a Note, Citation)> {
    // A restore only puts back what a note had.
    if !case.open.kind.profile().notes_can_go_stale || case.proposal.action == Action::Restore {
        return Vec::new();
    }
    let earlier_texts = texts_whose_citations_may_move(case);
    let own_changes = case.plan.changes.iter().filter(|change| !change.derived);
    let written_notes = own_changes.filter_map(|change| change.after.as_deref());
    let mut new = Vec::new();
    for note in written_notes.filter(|note| case.open.role(note) == Role::Note) {
        for citation in case.open.citations(&case.plan.after, note) {
            let as_written = note.at(&citation.span);
            if !earlier_texts.iter().any(|text| text.contains(as_written)) {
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
    judge_by_citations(case, note, cited_files)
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

/// The note may go if git deleted a file that it cites, and none of the code that it cites lives on.
fn judge_by_citations(case: &Case, note: &Note, cited_files: &mut Vec<String>) -> Judgement {
    let citations = case.open.citations(case.live, note);
    cited_files.extend(citations.iter().map(|citation| citation.path.clone()).unique());
    let cited = citations.iter().map(|citation| (note, citation)).collect_vec();
    let statuses = citation::check(&case.open.project, &cited);

    let mut deleted = Vec::new();
    for (citation, status) in citations.iter().zip(statuses) {
        if status.is_living() {
            return Judgement::Challenge(describe_living(&citation.path, &status));
        }
        if matches!(status, Status::Deleted(_)) {
            deleted.push(citation);
        }
    }
    if deleted.is_empty() {
        return Judgement::Challenge("nothing shows that what it describes is gone or superseded".to_owned());
    }

    let symbols = citation::symbols_behind(note, deleted.iter().copied());
    for (symbol, holder) in symbols.iter().zip(case.open.project.holders(&symbols)) {
        if let Some(holder) = holder {
            return Judgement::Challenge(format!("`{symbol}` lives on in {holder}"));
        }
    }
    let files = deleted.iter().map(|citation| &citation.path).unique().join(", ");
    Judgement::Endorse(format!("git deleted {files}, and no name cited from it is in the code"))
}

/// Says where the code of a file is, whose `status` is a living one.
fn describe_living(path: &str, status: &Status) -> String {
    match status {
        Status::Live(_) => format!("it cites {path}, which still exists"),
        Status::Moved { to, .. } => format!("{path} only moved, to {to}"),
        Status::Deleted(_) | Status::Unverifiable(_) => format!("{path} was only split into a folder"),
    }
}
