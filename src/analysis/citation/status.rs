//! What has become of a cited file, and when that cannot be told.

use std::sync::LazyLock;

use itertools::Itertools;
use regex::Regex;
use rustc_hash::FxHashMap;

use super::{Citation, is_source, sentence_of};
use crate::note::text::pattern;
use crate::note::{Note, NotePath};
use crate::project::{Commit, Fate, Project};

static HISTORY: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?i-u)\b(?:removed|deleted|renamed|moved|dropped|replaced|retired|superseded|split (?:into|to|from|out)|merged into|extracted (?:from|into|to)|migrat(?:ed|ion) from|formerly|former|previously|originally|used to|no longer|obsolete|deprecated|legacy|is gone|are gone|does not exist|doesn't exist|was|were|old)\b|~~|->",
    )
});
static HISTORY_HEADING: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?i-u)\b(?:histor(?:y|ical)|changelog|removed|deleted|deprecated|legacy|before|case study|migration (?:from|notes?)|resolved|completed)\b",
    )
});
static FOR_EXAMPLE: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?i)\b(?:e\.g\.|for example|named like)[^()]*$"));
static EXAMPLE: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?i-u)(?:^|[/_-])(?:foo|bar|baz|example|my|your|path/to)[/_.-]|\.\.\."));

#[derive(Clone, Debug, PartialEq)]
pub enum Status {
    /// The files that it may mean.
    Live(Vec<String>),
    Moved {
        to: String,
        commit: Commit,
        /// If `to` is only the part that git finds most alike, in a folder that the file was split into.
        split: Option<Deletion>,
    },
    Deleted(Deletion),
    Unverifiable(Why),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Deletion {
    pub was: String,
    pub commit: Commit,
    /// The folder of the same name, with its last slash, if the file was only split into one.
    pub folder: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, strum::Display)]
pub enum Why {
    #[strum(to_string = "git never tracked it")]
    NeverTracked,
    #[strum(to_string = "git ignores it")]
    Ignored,
    #[strum(to_string = "it reads as an example")]
    Example,
    #[strum(to_string = "the note tells it as history")]
    History,
    #[strum(to_string = "it became a folder, as the note says")]
    Split,
    #[strum(to_string = "it could mean several files")]
    Ambiguous,
    #[strum(to_string = "there is no git history to ask")]
    NoGit,
}

impl Status {
    pub fn is_stale(&self) -> bool {
        matches!(self, Self::Moved { .. } | Self::Deleted(_))
    }

    /// Whether the code is still there, here or elsewhere.
    pub fn is_living(&self) -> bool {
        matches!(
            self,
            Self::Live(_)
                | Self::Moved { .. }
                | Self::Deleted(Deletion { folder: Some(_), .. })
                | Self::Unverifiable(Why::Split)
        )
    }
}

/// The status of each citation, with a fixed number of calls to git.
pub fn check(project: &Project, cited: &[(&Note, &Citation)]) -> Vec<Status> {
    let paths = cited.iter().map(|(_, citation)| (citation.path.as_str(), citation.is_link)).unique();
    let by_path: FxHashMap<_, _> =
        paths.map(|(path, is_link)| ((path, is_link), status_of(project, path, is_link))).collect();
    let suspects =
        by_path.iter().filter(|(_, status)| status.is_stale() || **status == Status::Unverifiable(Why::NeverTracked));
    let ignored = project.ignored(&suspects.map(|((path, _), status)| former_path(path, status)).collect_vec());
    let in_context = |(note, citation): &(&Note, &Citation)| match &by_path[&(citation.path.as_str(), citation.is_link)]
    {
        live @ Status::Live(_) => live.clone(),
        // A citation ends at a space, so this is the tail of a path that has one.
        Status::Moved { to, .. } if note.text[..citation.span.end].ends_with(to) => Status::Live(vec![to.clone()]),
        status if ignored.contains(former_path(&citation.path, status)) => Status::Unverifiable(Why::Ignored),
        Status::Deleted(Deletion { folder: Some(_), .. }) | Status::Moved { split: Some(_), .. }
            if is_told_as_history(note, citation) || names_its_folder(note, citation) =>
        {
            Status::Unverifiable(Why::Split)
        }
        _ if is_told_as_history(note, citation) => Status::Unverifiable(Why::History),
        _ if is_sample_name(note, citation) => Status::Unverifiable(Why::Example),
        status => status.clone(),
    };
    cited.iter().map(in_context).collect()
}

fn former_path<'a>(cited: &'a str, status: &'a Status) -> &'a str {
    if let Status::Deleted(Deletion { was, .. }) = status { was } else { cited }
}

fn status_of(project: &Project, path: &str, is_exact: bool) -> Status {
    let mut live = project.live(path);
    live.retain(|file| !is_exact || file == path);
    if !live.is_empty() {
        return Status::Live(live);
    } else if EXAMPLE.is_match(path) && !is_exact {
        return Status::Unverifiable(Why::Example);
    } else if !project.has_git() {
        return Status::Unverifiable(Why::NoGit);
    }
    let is_vague = !is_exact && !path.contains('/') && !is_source(path);
    let mut fates = if is_vague { Vec::new() } else { project.fates(path) };
    fates.retain(|fate| !is_exact || fate.was == path);
    let is_agreed = fates.iter().map(|fate| (&fate.now, fate.folder.as_ref().map(|(folder, _)| folder))).all_equal();
    match fates.into_iter().next() {
        None if !is_vague => Status::Unverifiable(Why::NeverTracked),
        Some(fate) if is_agreed => after(fate),
        _ => Status::Unverifiable(Why::Ambiguous),
    }
}

fn after(Fate { was, commit, now, folder }: Fate) -> Status {
    let split = folder.filter(|_| is_source(&was));
    let split = split.map(|(folder, commit)| Deletion { was: was.clone(), commit, folder: Some(folder) });
    // Such a file stands for its whole folder.
    let is_module =
        |path: &str| NotePath::new(path).is_some_and(|path| ["mod", "__init__", "index"].contains(&path.stem()));
    match now {
        Some(to) => Status::Moved { split: split.filter(|_| !is_module(&to)), to, commit },
        None => Status::Deleted(split.unwrap_or(Deletion { was, commit, folder: None })),
    }
}

fn is_told_as_history(note: &Note, citation: &Citation) -> bool {
    if ["history", "changelog", "resolved"].iter().any(|word| note.path.stem().to_lowercase().ends_with(word)) {
        return true;
    }
    let sentence = sentence_of(note, citation);
    let near = |found: regex::Match| {
        let at = sentence.start + found.start();
        let distance = citation.outer.start.saturating_sub(at).max(at.saturating_sub(citation.outer.end));
        let reach =
            if matches!(found.as_str().to_lowercase().as_str(), "was" | "were" | "old" | "->") { 8 } else { 80 };
        distance <= reach && !note.outline().in_code_span(at) && !citation.span.contains(&at)
    };
    let mut sections = note.outline().above(citation.span.start).filter(|heading| heading.level > 1);
    HISTORY.find_iter(note.at(&sentence)).any(near) || sections.any(|heading| HISTORY_HEADING.is_match(&heading.title))
}

/// "`a/b.rs` is now `a/b/`" needs no remark.
fn names_its_folder(note: &Note, citation: &Citation) -> bool {
    let sentence = note.at(&sentence_of(note, citation));
    NotePath::new(&citation.path).is_some_and(|path| sentence.contains(&format!("{}/", path.stem())))
}

/// A bare name that is given as an example is about names, not about the one file that once had it.
fn is_sample_name(note: &Note, citation: &Citation) -> bool {
    let start = sentence_of(note, citation).start.min(citation.span.start);
    !citation.path.contains('/') && FOR_EXAMPLE.is_match(&note.text[start..citation.span.start])
}
