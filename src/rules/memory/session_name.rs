//! Notes that are named for a session instead of a topic. No two are given the same new name.

use std::sync::LazyLock;

use itertools::Itertools;
use regex::Regex;

use crate::dream::{Action, Confidence, Edit, Evidence, Group, Proposal, Severity};
use crate::note::header::Placement;
use crate::note::text::{self, clip, pattern};
use crate::note::{Note, NotePath};
use crate::rules::shared::memory::{Memory, open_work};
use crate::rules::{Context, Harm, Output, Ranking, Rule, Stores};
use crate::store::Snapshot;
use crate::words::work::{EMPTY_NAMES, NOT_A_TOPIC};

pub static RULE: Rule = Rule {
    name: "session-name",
    summary: "A note is named for a session, not for a topic.",
    why: "Such a name says nothing about when to read the note. The notes of a store that is kept as a log are left \
        alone.",
    fix: Some(
        "`rename` gives it its topic's name, and every link follows. One in a folder for sessions is only reported.",
    ),
    example: "`session-2026-02-17-pump-relay.md` becomes `pump-relay.md`.",
    stores: Stores::Memory,
    severity: Severity::Warning,
    group: Group::Renames,
    ranking: Ranking::batched(
        Harm::Untidy,
        5,
        "note",
        "are named for a session, which says nothing about when to read them. Each gets its topic's name, and every \
        link follows.",
    ),
    check,
};

/// A name with fewer letters is a counter, such as `2` or `b`.
const FEWEST_LETTERS: usize = 2;

/// The group is what follows the date.
static SESSION_NAME: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?i)^session[-_][0-9]{4}[-_][0-9]{2}[-_][0-9]{2}[-_]?(.*)$"));

fn check(context: &Context, out: &mut Output) {
    let Some(Memory { dated, keeps_log: false, .. }) = &context.memory else { return };
    let mut taken = context.pass.live.clone();
    for note in dated {
        let Some(name) = SESSION_NAME.captures(note.path.stem()) else { continue };
        let finding = RULE.on(&note.path, "it is named for a session, not a topic");
        let is_filed_as_a_session = note.path.folder().to_lowercase().contains("session");
        let to = if is_filed_as_a_session { None } else { free_topic_path(note, &name[1], &taken) };
        let Some(to) = to else {
            out.find(finding);
            continue;
        };
        taken.put(&to, "");
        out.mend(finding.suggesting(&to), renaming(note, &to));
    }
}

/// From what follows the date in its file name, else from its heading, its `name` or its first words.
fn free_topic_path(note: &Note, after_date: &str, taken: &Snapshot) -> Option<NotePath> {
    let gist = note.gist();
    let own_words = [note.heading(), note.field("name"), gist.as_deref()].into_iter().flatten();
    let slugs = own_words.map(|words| text::slug(&NOT_A_TOPIC.replace_all(&words.replace('_', "-"), "")));
    let topics = [after_date.to_owned()].into_iter().chain(slugs).filter(|topic| is_topic(topic));
    let paths = topics.filter_map(|topic| note.path.resolve(&format!("{topic}.md"))).collect_vec();
    match paths.iter().find(|path| taken.find(path).is_none()) {
        Some(free) => Some(free.clone()),
        None => Some(taken.free_path(paths.first()?)),
    }
}

fn is_topic(name: &str) -> bool {
    name.trim_start_matches("session").chars().filter(|c| c.is_alphabetic()).count() >= FEWEST_LETTERS
        && !EMPTY_NAMES.contains(&name)
}

fn renaming(note: &Note, to: &NotePath) -> Proposal {
    let mut edits = Vec::new();
    if note.field("name").is_some_and(|name| SESSION_NAME.is_match(name)) {
        edits.push(Edit::set_field(note, "name", to.stem(), Placement::Top));
    }
    // Open work is judged by its age, which only the old name knew.
    if let Some(date) = note.log_date()
        && note.header().is_some_and(|header| header.field("date").is_none())
        && !open_work::in_note(note).is_empty()
    {
        edits.push(Edit::set_field(note, "date", &date.to_string(), Placement::Top));
    }
    edits.push(Edit::Move { path: note.path.clone(), to: to.clone() });
    let rationale = format!(
        "{} is named for a session, which says nothing about when to read it. It becomes {to}, and every link follows.",
        note.path
    );
    let gist = note.gist().unwrap_or_else(|| note.title().into());
    Proposal::new(Action::Rename, &[&note.path], to.as_str(), rationale)
        .labelled(to.stem())
        .editing(edits)
        .backed(Confidence::Med, [Evidence::on(&note.path, format!("about: {}", clip(&gist, 160)))])
}
