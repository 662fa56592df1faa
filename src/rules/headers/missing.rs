//! Memory notes without a name, description or type. Every value that is added comes from the owner's own words.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::description::Pointers;
use super::likely_type::{NoteType, type_by_name};
use crate::dream::{Action, Confidence, Edit, Evidence, Group, Proposal, Severity};
use crate::kinds::memory::dialect::Dialect;
use crate::note::header::Placement;
use crate::note::{Note, NotePath, plain};
use crate::rules::shared::headers::is_worth_checking;
use crate::rules::shared::memory::{Memory, is_named_like_a_document};
use crate::rules::{Context, Harm, Output, Pass, Ranking, Rule, Stores};

pub static RULE: Rule = Rule {
    name: "header-missing",
    summary: "A note has no `name`, `description` or `type`.",
    why: "The agent uses these to decide which notes to recall.",
    fix: Some(
        "`repair` adds what is missing, written as the store's other headers are. The description is the note's hook \
        in the index, or else its title or opening sentence; with none of those, nothing is proposed. The type is \
        `project` unless the file's name tells another. The fix is cosmetic if something describes the note already. \
        Without `--strict` or `--rule`, a note that the agent finds well enough is only reported: one that git tracks, \
        one that is read by its path, one whose description would only be its title, and one in a store that is kept without headers.",
    ),
    example: "`frost.md` starts with its text, and has no header at all.",
    stores: Stores::Memory,
    severity: Severity::Error,
    group: Group::Format,
    ranking: Ranking::batched(
        Harm::Unloaded,
        2,
        "note",
        "lack a name, description or type, which the agent uses to decide what to recall. Each description is in \
        the store's own words.",
    ),
    check,
};

/// Fewer notes without a header may be oversights.
const FEWEST_FOR_A_HABIT: usize = 3;

#[derive(Clone, Copy, PartialEq, strum::Display, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
enum Key {
    Name,
    Description,
    Type,
}

fn check(context: &Context, out: &mut Output) {
    let Some(memory) = &context.memory else { return };
    // Most stores lack no header, and their indexes need not be read.
    let lacking = memory.notes.iter().copied().filter(|note| !missing_keys(note).is_empty()).collect_vec();
    if lacking.is_empty() {
        return;
    }
    let pointers = Pointers::of(context.pass);
    let spared = if context.pass.options.asks_for_every_fix() {
        FxHashSet::default()
    } else {
        found_without(context.pass, memory, &pointers, &lacking)
    };
    out.in_parallel(&lacking, |note, out| {
        if is_worth_checking(context.pass, &context.damaged, note) {
            report(note, out);
            if !spared.contains(&note.path) {
                propose(note, memory, &pointers, out);
            }
        }
    });
}

/// The notes that the agent finds another way, by the owner's design: they were committed as they are, it is sent to them
/// by their path, or the store is kept without headers and its index describes them.
fn found_without<'a>(
    pass: &Pass,
    memory: &Memory,
    pointers: &Pointers,
    lacking: &[&'a Note],
) -> FxHashSet<&'a NotePath> {
    let bare = lacking.iter().filter(|note| note.header().is_none()).count();
    let is_habit = bare >= FEWEST_FOR_A_HABIT && bare * 2 > memory.notes.len();
    let unlisted: FxHashSet<_> = memory.listing.unlisted.iter().map(|note| &note.path).collect();
    let is_found = |note: &Note| {
        is_named_like_a_document(note)
            || pass.is_tracked(&note.path)
            || (is_habit && (bare == memory.notes.len() || is_described(note, pointers)))
            || (note.header().is_none() && has_only_a_title(note, pointers) && !unlisted.contains(&note.path))
    };
    let by_design = lacking.iter().filter(|note| is_found(note)).map(|note| &note.path);
    by_design.chain(pass.read_by_path(lacking.iter().map(|note| &note.path))).collect()
}

fn is_described(note: &Note, pointers: &Pointers) -> bool {
    note.field("description").is_some() || pointers.describe(note) || has_only_a_title(note, pointers)
}

/// A description that repeats the title would tell no more than the file's name does.
fn has_only_a_title(note: &Note, pointers: &Pointers) -> bool {
    pointers.description_of(note) == note.heading().map(plain)
}

fn missing_keys(note: &Note) -> Vec<Key> {
    [Key::Name, Key::Description, Key::Type].into_iter().filter(|key| note.field(key.into()).is_none()).collect()
}

/// "name or type"
fn listed(keys: &[Key]) -> String {
    match keys {
        [first, second, last] => format!("{first}, {second} or {last}"),
        fewer => fewer.iter().join(" or "),
    }
}

fn is_empty(note: &Note) -> bool {
    note.header().is_none() && note.body().trim().is_empty()
}

fn message(note: &Note) -> String {
    match note.header() {
        Some(_) => format!("its frontmatter has no {}", listed(&missing_keys(note))),
        None => "it has no frontmatter".into(),
    }
}

fn report(note: &Note, out: &mut Output) {
    out.find(if is_empty(note) { RULE.on(&note.path, "it is empty") } else { RULE.at(note, 0, message(note)) });
}

fn propose(note: &Note, memory: &Memory, pointers: &Pointers, out: &mut Output) {
    let missing = missing_keys(note);
    let keys = listed(&missing);
    if is_empty(note)
        || memory.working_files.contains(&note.path)
        || has_header_further_down(note)
        || has_indented_key(note)
    {
        return;
    }
    let additions: Option<Vec<_>> = missing.iter().map(|key| addition(note, *key, &memory.dialect, pointers)).collect();
    let Some(additions) = additions else { return };
    let rationale = format!(
        "{} has no {keys}, which the agent uses to decide what to recall. The values come from the store's own words.",
        note.path
    );
    // Only the name takes no guess.
    let confidence = if missing == [Key::Name] { Confidence::High } else { Confidence::Med };
    let proposal = Proposal::new(Action::Repair, &[&note.path], &note.text, rationale)
        .editing(additions)
        .backed(confidence, [Evidence::at(note, 0, message(note))]);
    out.propose_ranked(if is_described(note, pointers) { Ranking::COSMETIC } else { RULE.ranking }, proposal);
}

fn has_indented_key(note: &Note) -> bool {
    note.header().is_some_and(|header| header.fields.iter().any(|field| field.swallows_a_key(&note.text)))
}

/// Whether something was written above the header, so that it no longer counts as one. A second would not help.
fn has_header_further_down(note: &Note) -> bool {
    let mut pairs = note.body().lines().tuple_windows();
    note.header().is_none()
        && pairs.any(|(fence, key)| {
            fence.trim_end() == "---" && (key.starts_with("name:") || key.starts_with("description:"))
        })
}

/// `None` if the store has no words for the value.
fn addition(note: &Note, key: Key, dialect: &Dialect, pointers: &Pointers) -> Option<Edit> {
    let value = match key {
        Key::Name => dialect.name(&note.path, note.heading()),
        Key::Description => pointers.description_of(note)?,
        Key::Type => type_by_name(note).unwrap_or(NoteType::Project).to_string(),
    };
    let placement = if key == Key::Type { dialect.type_placement } else { Placement::Top };
    Some(Edit::set_field(note, key.into(), &value, placement))
}
