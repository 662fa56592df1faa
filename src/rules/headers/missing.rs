//! Memory notes without a name, description or type. Every value that is added comes from the note's own words.

use itertools::Itertools;

use super::likely_type::likely_type;
use crate::dream::{Action, Confidence, Edit, Evidence, Group, Proposal, Severity};
use crate::kinds::memory::dialect::Dialect;
use crate::note::fact::Form;
use crate::note::header::Placement;
use crate::note::outline::Heading;
use crate::note::text::clip;
use crate::note::{Note, plain};
use crate::rules::{Context, Harm, Output, Ranking, Rule, Stores};

pub static RULE: Rule = Rule {
    name: "header-missing",
    summary: "A note has no `name`, `description` or `type`.",
    why: "The agent uses these to decide which notes to recall.",
    fix: Some(
        "`repair` adds what is missing, from the note's own words, and written as the store's other headers are.",
    ),
    example: "`frost.md` starts with its text, and has no header at all.",
    stores: Stores::Memory,
    severity: Severity::Error,
    group: Group::Format,
    ranking: Ranking::batched(
        Harm::Unloaded,
        2,
        "note",
        "lack a name, description or type, which the agent uses to decide what to recall. The values come from each \
        note's own words.",
    ),
    check,
};

/// In characters, as for an index line.
const LONGEST_DESCRIPTION: usize = 150;
/// A note of this many sections is better told by their titles than by whichever sentence comes first.
const MANY_SECTIONS: usize = 3;

#[derive(Clone, Copy, PartialEq, strum::Display, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
enum Key {
    Name,
    Description,
    Type,
}

fn check(context: &Context, out: &mut Output) {
    let Some(memory) = &context.memory else { return };
    out.in_parallel(&memory.notes, |note, out| check_note(note, &memory.dialect, out));
}

fn check_note(note: &Note, dialect: &Dialect, out: &mut Output) {
    if note.header().is_none() && note.body().trim().is_empty() {
        return out.find(RULE.on(&note.path, "it is empty"));
    }
    let missing = [Key::Name, Key::Description, Key::Type]
        .into_iter()
        .filter(|key| note.field(key.into()).is_none())
        .collect_vec();
    if missing.is_empty() {
        return;
    }
    let keys = missing.iter().join(" or ");
    let message = match note.header() {
        Some(_) => format!("its frontmatter has no {keys}"),
        None => "it has no frontmatter".into(),
    };
    let rationale = format!(
        "{} has no {keys}, which the agent uses to decide what to recall. The values come from its own words.",
        note.path
    );
    // Only the name takes no guess.
    let confidence = if missing == [Key::Name] { Confidence::High } else { Confidence::Med };
    let proposal = Proposal::new(Action::Repair, &[&note.path], &note.text, rationale)
        .editing(missing.iter().map(|key| addition(note, *key, dialect)))
        .backed(confidence, [Evidence::at(note, 0, &message)]);
    out.mend(RULE.at(note, 0, message), proposal);
}

fn addition(note: &Note, key: Key, dialect: &Dialect) -> Edit {
    let value = match key {
        Key::Name => dialect.name(&note.path, note.heading()),
        Key::Description => clip(&description(note), LONGEST_DESCRIPTION),
        Key::Type => likely_type(note).to_string(),
    };
    let placement = if key == Key::Type { dialect.type_placement } else { Placement::Top };
    Edit::set_field(note, key.into(), &value, placement)
}

fn description(note: &Note) -> String {
    let sections = note.outline().headings.iter().filter(|heading| heading.level == 2).collect_vec();
    let has_lead = sections.first().is_some_and(|first| has_sentence_before(note, first));
    match note.gist() {
        Some(gist) if has_lead || sections.len() < MANY_SECTIONS => gist,
        _ if sections.is_empty() => plain(note.title()),
        _ => plain(&format!("{}: {}", note.title(), sections.iter().map(|section| &section.title).join(", "))),
    }
}

fn has_sentence_before(note: &Note, heading: &Heading) -> bool {
    note.facts().iter().any(|fact| fact.form == Form::Sentence && fact.span.start < heading.span.start)
}
