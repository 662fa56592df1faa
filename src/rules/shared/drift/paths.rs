//! The citations that git saw moved or deleted, and that are in no doubt, each with its remedy.

use itertools::Itertools;

use super::claim::{Claim, Fault, Remedy, Standing};
use super::evidence;
use super::sources::Sources;
use crate::analysis::citation::{self, Citation, Deletion, Shape, Spelling, Status};
use crate::analysis::reading::{self, file_names::is_source};
use crate::dream::{Confidence, Evidence};
use crate::note::{Note, NotePath, is_markdown, link};
use crate::project::code::is_distinctive;
use crate::project::{Commit, Project, last_part};
use crate::rules::Pass;
use crate::rules::shared::citations::Cited;
use crate::rules::shared::likeness::remark;
use crate::words::succession::ARCHIVE_FOLDER;

pub fn claims<'a>(sources: &Sources<'_, 'a>) -> Vec<Claim<'a>> {
    let mut claims = Vec::new();
    for cited in sources.citations.all().filter(|cited| cited.doubt.is_none()) {
        claims.extend(cited.all.iter().filter_map(|citation| match &cited.status {
            Status::Deleted(deletion) | Status::Moved { split: Some(deletion), .. } => {
                Some(deleted(sources.pass, cited.note, citation, deletion))
            }
            Status::Moved { to, commit, .. } => Some(moved(sources, cited, citation, to, commit)),
            Status::Live(_) | Status::Unverifiable(_) => None,
        }));
    }
    claims
}

pub fn about<'a>(fault: Fault, note: &'a Note, citation: &Citation, truth: String) -> Claim<'a> {
    Claim { subject: note.at(&citation.whole).to_owned(), ..Claim::new(fault, note, citation.mention(), truth) }
}

fn deleted<'a>(pass: &Pass, note: &'a Note, citation: &Citation, deletion: &Deletion) -> Claim<'a> {
    let (fate, date) = (remark::fate(deletion), deletion.commit.date);
    let remark = remark::deleted(deletion);
    let remedy = match &deletion.folder {
        // With no line or name to place, the folder says all that the file did.
        Some(folder) if citation.span == citation.whole && citation.spelling == Spelling::Text => {
            correction(note, citation, folder, Confidence::Med)
        }
        Some(_) => Remedy::Ask { remark: Some(remark) },
        None => Remedy::Drop { remark },
    };
    let truth = match citation.shape() {
        Shape::Pattern => format!("has matched no file since {date}"),
        Shape::File | Shape::Folder => format!("was {fate} on {date}"),
    };
    let mut claim = Claim {
        proof: vec![evidence::of_commit(&deletion.commit)],
        standing: Standing::Stale(remedy),
        ..about(Fault::DeletedPath, note, citation, truth)
    };
    if let Some(namesake) = only_namesake(pass, deletion) {
        claim.suggestion = Some(namesake.clone());
        claim.standing = Standing::Stale(repointing(pass, note, citation, namesake));
        claim.leave_to_the_reviewer(&format!("{namesake} has its name"));
    }
    claim
}

/// A file that is copied in one commit and deleted in another has moved, though git cannot tell.
fn only_namesake<'p>(pass: &Pass<'p>, deletion: &Deletion) -> Option<&'p String> {
    let name = last_part(&deletion.was);
    let is_telling = deletion.folder.is_none() && is_source(name) && is_distinctive(name);
    pass.project.files_named(name).iter().exactly_one().ok().filter(|_| is_telling)
}

fn moved<'a>(sources: &Sources, cited: &Cited<'a>, citation: &Citation, to: &str, commit: &Commit) -> Claim<'a> {
    let note = cited.note;
    let (truth, remedy) = match sources.citations.name_left_behind(cited) {
        Some(name) => (
            format!("is now {to}, which no longer holds `{name}`"),
            Remedy::Ask { remark: Some(remark::renamed(to, commit, &name)) },
        ),
        None => (
            format!("is now {to}"),
            repointing(sources.pass, note, citation, from_its_base(sources, note, citation, to)),
        ),
    };
    let now = (citation.shape() == Shape::File).then(|| Evidence::in_file(to, None, "where it is now"));
    let mut claim = Claim {
        suggestion: Some(to.to_owned()),
        proof: [evidence::of_commit(commit)].into_iter().chain(now).collect(),
        standing: Standing::Stale(remedy),
        ..about(Fault::MovedPath, note, citation, truth)
    };
    if sources.citations.may_be_another_file_now(cited) {
        claim.leave_to_the_reviewer("much of its text has changed");
    }
    if is_only_a_common_ending(sources.project, note, citation) {
        claim.leave_to_the_reviewer("the note gives only the end of that path, and may mean another");
    }
    // An archived document can still be read. Archived code is no longer to be used.
    let is_code = citation.shape() == Shape::File && !is_markdown(to);
    if ARCHIVE_FOLDER.is_match(to) && !ARCHIVE_FOLDER.is_match(&citation.path) && is_code {
        claim.leave_to_the_reviewer("that is an archive");
    }
    claim
}

/// As `./app.js` and `apps/shop/` are, where git had them deeper down.
fn is_only_a_common_ending(project: &Project, note: &Note, citation: &Citation) -> bool {
    let fates = match citation.shape() {
        Shape::Folder => project.folder_fates(citation.path.trim_end_matches('/')),
        // Any other bare name is in doubt already, unless the note also gives its folder.
        Shape::File if citation.is_bare() && note.at(&citation.span).starts_with("./") => project.fates(&citation.path),
        Shape::File | Shape::Pattern => return false,
    };
    let is_top_of_a_tree = citation.spelling == Spelling::Tree && !citation.path.trim_end_matches('/').contains('/');
    (citation.spelling == Spelling::Text || is_top_of_a_tree)
        && !is_distinctive(&citation.path)
        && fates.iter().all(|fate| fate.was != citation.path)
}

/// `to`, less the folder that the note writes its paths from, if it has one. A command may only work from there.
fn from_its_base<'t>(sources: &Sources, note: &Note, citation: &Citation, to: &'t str) -> &'t str {
    let is_tail = |one: &Citation| one.spelling == Spelling::Text && !one.is_bare() && note.at(&one.span) == one.path;
    if !is_tail(citation) {
        return to;
    }
    let old = sources.project.fates(&citation.path).into_iter().next();
    let Some(base) = old.as_ref().and_then(|fate| fate.was.strip_suffix(&citation.path)) else { return to };
    let starts_there = |other: &Cited| {
        let is_under_base = |file: &String| file.strip_prefix(base) == Some(&other.first().path);
        is_tail(other.first()) && matches!(&other.status, Status::Live(files) if files.iter().any(is_under_base))
    };
    let is_habit = || !base.is_empty() && sources.citations.in_note(note).iter().any(starts_there);
    to.strip_prefix(base).filter(|_| is_habit()).unwrap_or(to)
}

/// An edit is only safe unread if we could have told that the note means the old path.
pub fn repointing(pass: &Pass, note: &Note, citation: &Citation, to: &str) -> Remedy {
    let is_sure = reading::is_plain_to_read(note) && citation.shape() == Shape::File;
    match spelling(pass, note, citation, to) {
        Some(new) => correction(note, citation, &new, if is_sure { Confidence::High } else { Confidence::Med }),
        None => Remedy::Ask { remark: None },
    }
}

fn correction(note: &Note, citation: &Citation, new: &str, confidence: Confidence) -> Remedy {
    let Citation { outer, span, path, .. } = citation;
    if !citation.is_link() {
        return Remedy::Correct { span: span.clone(), new: new.to_owned(), confidence };
    }
    let new = citation::repointed(note, outer, span, new, Some((path, new.trim_start_matches("../"))));
    Remedy::Correct { span: outer.clone(), new, confidence }
}

/// The new path as this note would write it. `None` if it cannot be, as for a name in a tree that moved to another branch.
fn spelling(pass: &Pass, note: &Note, citation: &Citation, to: &str) -> Option<String> {
    let old = note.at(&citation.span);
    let slash = if old.ends_with('/') { "/" } else { "" };
    let to = to.trim_end_matches('/');
    if citation.spelling == Spelling::Tree {
        let folder = citation.path.trim_end_matches('/').strip_suffix(old.trim_end_matches('/'))?;
        let name = last_part(to);
        let stays_in_folder = to.strip_suffix(name)?.ends_with(folder) && name != citation.file_name();
        return stays_in_folder.then(|| format!("{name}{slash}"));
    }
    // An import that starts with an alias must keep it, and only the bundler knows where that leads.
    if old.starts_with('$') || note.text[..citation.span.start].ends_with('$') {
        return None;
    }
    let mut new = format!("{to}{slash}");
    if (citation.spelling == Spelling::Link || old.starts_with("../"))
        && let Some(place) = pass.place_of(&note.path)
        && let Some(to) = NotePath::new(to)
    {
        new = place.route_to(&to) + slash;
    }
    if old.starts_with("./") && !new.starts_with("../") {
        new.insert_str(0, "./");
    }
    let is_argument = note.at(&citation.outer).trim_matches('`') != note.at(&citation.whole);
    Some(if citation.is_link() {
        link::encode(&new)
    } else if new.contains(' ') && (is_argument || citation.outer == citation.whole) {
        format!("\"{new}\"")
    } else {
        new
    })
}
