//! Telling what git did to tracked notes from what someone wrote in them.
//!
//! A pull or a change of branch is carried out on what was seen, so it makes no difference. A commit that was made in
//! this checkout is not: an agent that commits its notes has still written them.

use anyhow::{Context, Result};
use itertools::Itertools;

use super::secrets::hidden;
use super::watched::{Texts, is_watched};
use crate::diff::{self, Hunk, rebase};
use crate::note::NotePath;
use crate::note::text::with_line_ends_of;
use crate::notebook::ledger::GitMoment;
use crate::project::{Commit, Log, Project, Reflog};
use crate::workspace::OpenStore;

/// What a commit did to one note.
struct Version<'a> {
    commit: &'a Commit,
    before: Option<String>,
    after: Option<String>,
}

/// Brings each of `seen` from `then` to `now`. `repository` has the store's folder for its root.
pub fn carry_over(repository: &Project, reflog: &Reflog, then: &GitMoment, seen: &mut Texts, live: &Texts) {
    let Some(now) = reflog.now().filter(|now| now != then) else { return };
    // The name is read from the notebook, so git must not be left to take it for an option.
    let Some(start) = repository.commit_with_id(&then.head) else { return };
    let made_here = repository.touching(&reflog.commits_since(then));
    // A rebase gives a commit another id, and keeps its subject.
    let mut on_branch = repository.log(&["--no-renames", "--no-merges", &format!("{start}..{}", now.head), "--", "."]);
    on_branch.retain(|(commit, _)| made_here.iter().any(|(own, _)| own.subject == commit.subject));

    let paths = seen.keys().map(NotePath::as_str).collect_vec();
    let ends =
        repository.contents(&start, &paths).into_iter().zip(repository.contents(&now.head, &paths)).collect_vec();
    for ((path, seen), (at_start, at_head)) in seen.iter_mut().zip(ends) {
        let host = live.get(path).and_then(Option::as_ref).or(seen.as_ref()).cloned().unwrap_or_default();
        let as_checked_out = |text: Option<String>| text.map(|text| hidden(&with_line_ends_of(&host, &text)));
        let versions_in = |log| versions(repository, log, path, &as_checked_out);
        let own = versions_in(&made_here);
        // If what was seen has been committed since, that commit is the place to start from.
        let unseen_commits = own.iter().position(|version| version.after == *seen);
        let base = if unseen_commits.is_some() { seen.clone() } else { as_checked_out(at_start) };
        let is_unseen = |commit: &Commit| {
            own[..unseen_commits.unwrap_or(own.len())].iter().any(|own| own.commit.subject == commit.subject)
        };
        let mut brought = as_checked_out(at_head);
        for Version { before, after, .. } in
            versions_in(&on_branch).into_iter().filter(|version| is_unseen(version.commit))
        {
            brought = carried(&after, &before, &brought).unwrap_or(before);
        }
        if let Some(text) = carried(&base, &brought, seen) {
            *seen = text;
        }
    }
}

/// Newest first.
fn versions<'a>(
    repository: &Project,
    log: &'a Log,
    path: &NotePath,
    as_checked_out: &dyn Fn(Option<String>) -> Option<String>,
) -> Vec<Version<'a>> {
    let touching = log.iter().filter(|(_, touches)| touches.iter().any(|touch| touch.path == path.as_str()));
    let commits = touching.map(|(commit, _)| commit).collect_vec();
    let revisions = commits.iter().flat_map(|commit| [format!("{}^", commit.id), commit.id.clone()]).collect_vec();
    let texts =
        repository.contents_at(&revisions.iter().map(|revision| (revision.as_str(), path.as_str())).collect_vec());
    let mut texts = texts.into_iter().map(as_checked_out);
    commits
        .into_iter()
        .map(|commit| Version { commit, before: texts.next().flatten(), after: texts.next().flatten() })
        .collect()
}

/// `text` with the step from `before` to `after` made in it. `None` if the two get in each other's way.
pub fn carried(before: &Option<String>, after: &Option<String>, text: &Option<String>) -> Option<Option<String>> {
    match (before, after, text) {
        _ if before == after || after == text => Some(text.clone()),
        _ if before == text => Some(after.clone()),
        (Some(before), Some(after), Some(text)) => rebase(before, after, text).ok().map(Some),
        _ => None,
    }
}

/// As [`carried`], leaving out only those hunks of the step that something in `text` is in the way of.
pub fn carried_in_part(before: &Option<String>, after: &Option<String>, text: Option<String>) -> Option<String> {
    if let Some(whole) = carried(before, after, &text) {
        return whole;
    }
    let (Some(before), Some(after), Some(mut text)) = (before, after, text.clone()) else { return text };
    for (place, hunk) in diff::hunks(before, after).iter().enumerate() {
        let one_hunk = diff::with_hunks(before, after, |other| other == place);
        text = rebase(before, &one_hunk, &text).ok().or_else(|| replaced_whole(&text, hunk)).unwrap_or(text);
    }
    Some(text)
}

/// Two diffs may each claim the same blank line, and so seem to overlap though the hunk's lines are all there.
fn replaced_whole(text: &str, Hunk { removed, added, .. }: &Hunk) -> Option<String> {
    let starts = text.match_indices(removed.as_str()).map(|(start, _)| start);
    let start = starts.filter(|start| *start == 0 || text[..*start].ends_with('\n')).exactly_one().ok()?;
    Some(format!("{}{added}{}", &text[..start], &text[start + removed.len()..]))
}

/// The ids at which a range starts and ends. It has no end if it is one revision.
pub fn ends_of(repository: &Project, range: &str) -> Result<(String, Option<String>)> {
    let id = |name: &str| {
        let name = if name.is_empty() { "HEAD" } else { name };
        repository.commit_id(name).with_context(|| format!("git knows no revision {name} here"))
    };
    if let Some((one, end)) = range.split_once("...") {
        let start =
            repository.merge_base(&id(one)?, &id(end)?).with_context(|| format!("{range} has no common start"))?;
        return Ok((start, Some(id(end)?)));
    }
    match range.split_once("..") {
        Some((start, end)) => Ok((id(start)?, Some(id(end)?))),
        None => Ok((id(range)?, None)),
    }
}

pub fn notes_in(open: &OpenStore, repository: &Project, commit: &str) -> Texts {
    let files = repository.files_in_commit(commit);
    let paths = files.iter().filter_map(|file| NotePath::new(file)).filter(|path| is_watched(open, path));
    let is_read = |path: &NotePath| open.live().is_ok_and(|live| live.get(path).is_some());
    let paths = paths.filter(|path| open.kind.owns(&open.store, path) || is_read(path)).collect_vec();
    let texts = repository.contents(commit, &paths.iter().map(NotePath::as_str).collect_vec());
    paths.into_iter().zip(texts).collect()
}

/// Git may keep a note with other line ends than its file has.
pub fn match_line_ends(committed: &mut Texts, files: &Texts) {
    for (path, text) in committed {
        if let (Some(text), Some(Some(file))) = (text, files.get(path))
            && text != file
        {
            *text = with_line_ends_of(file, text);
        }
    }
}
