//! Memory notes of a type that Claude Code does not have. A type that the store uses widely is the owner's own.

use strum::VariantNames;

use super::likely_type::{NoteType, type_by_name, type_meant_by};
use crate::dream::{Action, Confidence, Edit, Evidence, Group, Proposal, Severity};
use crate::rules::shared::headers::CheckedHeader;
use crate::rules::{Context, Output, Ranking, Rule, Stores};

pub static RULE: Rule = Rule {
    name: "header-type",
    summary: "A note's `type` is none of `user`, `feedback`, `project` and `reference`.",
    why: "Claude Code knows only these four. A type that the store uses widely is taken to be deliberate, and is \
        left alone.",
    fix: Some("`repair` sets the type that the written one is another word for, or else that the file's name tells."),
    example: "One note has `type: preference`, and becomes `feedback`.",
    stores: Stores::Memory,
    severity: Severity::Warning,
    group: Group::Format,
    ranking: Ranking::COSMETIC,
    check,
};

fn check(context: &Context, out: &mut Output) {
    let Some(memory) = &context.memory else { return };
    for CheckedHeader { note, header, .. } in &context.headers {
        let Some(field) = header.field("type") else { continue };
        let written = &field.value;
        if written.is_empty()
            || NoteType::VARIANTS.contains(&written.as_str())
            || memory.dialect.own_types.contains(written)
        {
            continue;
        }
        let message = format!("its type `{written}` is not one of {}", NoteType::VARIANTS.join(", "));
        let Some(likely) = type_meant_by(written).or_else(|| type_by_name(note)) else {
            out.find(RULE.at(note, field.raw.start, message));
            continue;
        };
        let likely = likely.to_string();
        let rationale = format!("In {}, {message}. It reads most like `{likely}`.", note.path);
        let proposal = Proposal::new(Action::Repair, &[&note.path], written, rationale)
            .editing([Edit::set_field(note, "type", &likely, field.placement())])
            .backed(Confidence::Med, [Evidence::at(note, field.raw.start, format!("type: {written}"))]);
        out.mend(RULE.at(note, field.raw.start, message).suggesting(likely), proposal);
    }
}
