//! Raw entries that are not ready to be typed pages. They stay where they are.

use super::raw_entry::{self, RawEntry};
use crate::dream::{Group, Severity};
use crate::rules::{Context, Harm, Output, Ranking, Rule, Stores};

pub static RULE: Rule = Rule {
    name: "raw-incomplete",
    summary: "An entry in `raw/` is not ready to become a typed page.",
    why: "The finding says what it lacks. With a model, `raw-ready` tries to complete it.",
    fix: None,
    example: "`raw/valve-hum.md` has `type: gotcha`, and no section on the fix.",
    stores: Stores::Wiki,
    severity: Severity::Note,
    group: Group::Format,
    ranking: Ranking::single(Harm::Untidy),
    check,
};

fn check(context: &Context, out: &mut Output) {
    for RawEntry { note, schema } in raw_entry::all(context) {
        let why = match schema.map(|schema| (schema, schema.lacks(note))) {
            Ok((_, lacks)) if lacks.is_empty() => continue,
            Ok((schema, lacks)) => format!("as a {} it lacks {}", schema.name, lacks.join(", ")),
            Err(why) => why,
        };
        out.find(RULE.on(&note.path, format!("it stays raw: {why}")));
    }
}
