//! Schemas that we could not understand. The wiki's owner is told, rather than have a default used in silence.

use crate::dream::{Group, Severity};
use crate::kinds::wiki::index;
use crate::rules::{Context, Harm, Output, Ranking, Rule, Stores};

pub static RULE: Rule = Rule {
    name: "schema-unreadable",
    summary: "No required keys, sections or layout could be read from a file in `schemas/`.",
    why: "That schema is not used, so pages of its type go unchecked.",
    fix: None,
    example: "`schemas/gotcha.md` describes a gotcha in prose, with no list of keys or sections.",
    stores: Stores::Wiki,
    severity: Severity::Warning,
    group: Group::Format,
    ranking: Ranking::single(Harm::Untidy),
    check,
};

fn check(context: &Context, out: &mut Output) {
    let Some(schemas) = &context.schemas else { return };
    for path in schemas.unreadable.iter().chain(&index::unreadable_template(context.pass.live)) {
        out.find(RULE.on(path, "no required keys, sections or layout could be read from it, so it is not used"));
        out.remark(format!("{path} could not be understood, so it is not used"));
    }
}
