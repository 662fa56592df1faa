//! The tickets, pull requests and branches that notes mention, and the commits that landed them.
//!
//! A commit lands a ticket if its subject carries that as a tag, and it changes code.

use std::sync::LazyLock;

use itertools::Itertools;
use regex::Regex;
use rustc_hash::{FxHashMap, FxHashSet};

use super::reading::Mention;
use crate::note::Note;
use crate::note::text::pattern;
use crate::project::code::is_code;
use crate::project::{Commit, MAIN_LINES, Project};
use crate::words::work::{NOT_A_LANDING, NOT_A_TICKET};

/// As in a tracker, or a step of a plan such as `D2`.
const TICKET: &str = r"\b(?:[A-Z][A-Z0-9]{0,9}-[0-9]+|[A-Z][0-9]{1,2})[a-z]?\b";

static MENTION: LazyLock<Regex> =
    LazyLock::new(|| pattern(&format!(r"({TICKET})|\b(?:PR|MR|pull request) ?(#[0-9]+)|`([a-z]+/[A-Za-z0-9_.-]+)`")));
/// The parts of a subject that tag it: its start, its end, its brackets, and the branch of a merge.
static TAGS: LazyLock<Regex> = LazyLock::new(|| {
    pattern(&format!(r"^Merge .*|^(?:[a-z]+(?:\([^)]*\))?!?: )?(?:{TICKET}[ ,/&+:]*)+|\([^)]*\)|\[[^\]]*\]|{TICKET}$"))
});
static TAG: LazyLock<Regex> = LazyLock::new(|| pattern(&format!(r"{TICKET}|#[0-9]+|[a-z]+/[A-Za-z0-9_.-]+(?:'|$)")));

pub fn mentioned_in(note: &Note) -> impl Iterator<Item = Mention> {
    let found = MENTION.captures_iter(&note.text).filter_map(|found| found.iter().skip(1).flatten().next());
    let is_whole = |end: usize| {
        !note.text[end..].strip_prefix(['.', '-']).is_some_and(|rest| rest.starts_with(char::is_alphanumeric))
    };
    let tickets = found.filter(move |ticket| !NOT_A_TICKET.is_match(ticket.as_str()) && is_whole(ticket.end()));
    tickets.map(|ticket| Mention::at(note, ticket.range()))
}

/// Whether `ticket` only labels a step of a plan, and is no tracker's.
pub fn is_step(ticket: &str) -> bool {
    matches!(ticket.as_bytes(), [b'A'..=b'Z', b'0'..=b'9', ..]) && !ticket.contains('-')
}

/// For each of `tickets` that has landed, the latest commit that carries it.
pub fn landings<'t>(project: &Project, tickets: &[&'t str]) -> FxHashMap<&'t str, Commit> {
    let wanted: FxHashSet<_> = tickets.iter().copied().collect();
    if wanted.is_empty() {
        return FxHashMap::default();
    }
    let mut carriers = Vec::new();
    let mut reverted = FxHashSet::default();
    for commit in project.all_commits() {
        let carried = tags_of(commit).filter_map(|tag| wanted.get(tag)).copied();
        if commit.subject.starts_with("Revert") {
            reverted.extend(carried);
        } else if !NOT_A_LANDING.is_match(&commit.subject) {
            carriers.extend(carried.filter(|ticket| !reverted.contains(ticket)).map(|ticket| (ticket, commit)));
        }
    }
    let touching = project.touching(&carriers.iter().map(|(_, commit)| commit.id.clone()).unique().collect_vec());
    let changing_code = touching.iter().filter(|(_, files)| files.iter().any(|file| is_code(&file.path)));
    let changing_code: FxHashSet<_> = changing_code.map(|(commit, _)| &commit.id).collect();
    carriers.retain(|(_, commit)| changing_code.contains(&commit.id));
    carriers.into_iter().rev().map(|(ticket, commit)| (ticket, commit.clone())).collect()
}

fn tags_of(commit: &Commit) -> impl Iterator<Item = &str> {
    // Merging the main line into a branch lands nothing.
    let target = commit.subject.rsplit_once("' into ").map(|(_, target)| target.trim_matches('\''));
    let subject = if target.is_none_or(|target| MAIN_LINES.contains(&target)) { &commit.subject } else { "" };
    TAGS.find_iter(subject).flat_map(|tags| TAG.find_iter(tags.as_str())).map(|tag| tag.as_str().trim_end_matches('\''))
}
