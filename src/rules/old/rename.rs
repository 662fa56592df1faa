//! Notes named for a session instead of a topic.

use std::sync::LazyLock;

use regex::Regex;

use super::stale;
use crate::dream::{Action, Confidence, Edit, Evidence, Group, Harm, Proposal, Rule, Severity};
use crate::kinds::memory::index;
use crate::note::Note;
use crate::note::text::{self, pattern};
use crate::rules::{Harvest, Pass};

static DATED_NAME: Rule = Rule::new("session-name", Severity::Warning, Harm::Untidy, Group::Renames).batched(
    5,
    "note",
    "are named for a session, which says nothing about when to read them. Each gets its topic's name, and every link follows.",
);
static LOG: Rule = Rule::new("dated-log", Severity::Note, Harm::Untidy, Group::Renames);

static SESSION: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?i)^session[-_][0-9]{4}[-_][0-9]{2}[-_][0-9]{2}[-_]?(.*)$"));
static NOT_TOPIC: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?i)^(?:session(?: notes?| log| summary)?|notes)\b|[0-9]{4}[-_][0-9]{2}[-_][0-9]{2}"));

pub fn audit(pass: &Pass, dated: &[&Note], keeps_log: bool, harvest: &mut Harvest) {
    if keeps_log {
        let message = format!(
            "{} notes have dated names. They are taken as this store's log: not renamed, listed or checked for open work",
            dated.len()
        );
        return harvest.find(LOG.on(&index::top_path(pass.live), message));
    }
    let mut taken = pass.live.clone();
    for note in dated {
        let Some(named) = SESSION.captures(note.path.stem()) else { continue };
        let finding = DATED_NAME.on(&note.path, "it is named for a session, not a topic");
        let from_words = [note.heading().map(str::to_owned), note.field("name").map(str::to_owned), note.gist()];
        let from_words = from_words
            .into_iter()
            .flatten()
            .map(|words| text::slug(&NOT_TOPIC.replace_all(&words.replace('_', "-"), "")));
        let is_topic = |topic: &String| {
            topic.chars().filter(|c| c.is_alphabetic()).count() >= 2
                && !matches!(topic.as_str(), "notes" | "log" | "summary" | "memory")
        };
        let paths: Vec<_> = [named[1].to_owned()]
            .into_iter()
            .chain(from_words)
            .filter(is_topic)
            .filter_map(|topic| note.path.resolve(&format!("{topic}.md")))
            .collect();
        let Some(to) = paths
            .iter()
            .find(|path| taken.find(path).is_none())
            .cloned()
            .or_else(|| Some(taken.free_path(paths.first()?)))
        else {
            harvest.find(finding);
            continue;
        };
        taken.put(&to, "");
        let name = note
            .field("name")
            .filter(|name| SESSION.is_match(name))
            .map(|_| Edit::set_field(note, "name", to.stem(), false));
        // Open work is judged by its age, which only the old name knew.
        let date = note.log_date().filter(|_| {
            !stale::open_work(note).is_empty() && note.header().is_some_and(|header| header.field("date").is_none())
        });
        let date = date.map(|date| Edit::set_field(note, "date", &date.to_string(), false));
        let rationale = format!(
            "{} is named for a session, which says nothing about when to read it. It becomes {to}, and every link follows.",
            note.path
        );
        let proposal = Proposal::new(Action::Rename, &[&note.path], to.as_str(), rationale)
            .labelled(to.stem())
            .editing(name.into_iter().chain(date).chain([Edit::Move { path: note.path.clone(), to: to.clone() }]))
            .backed(
                Confidence::Med,
                [Evidence::on(
                    &note.path,
                    format!("about: {}", text::clip(&note.gist().unwrap_or_else(|| note.title().into()), 160)),
                )],
            );
        harvest.mend(finding.suggesting(&to), proposal);
    }
}
