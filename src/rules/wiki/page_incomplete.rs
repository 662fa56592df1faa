//! Typed pages that fall short of their schema. What is missing is never made up.

use crate::dream::{Group, Severity};
use crate::rules::{Context, Harm, Output, Ranking, Rule, Stores};
use crate::store::Role;

pub static RULE: Rule = Rule {
    name: "page-incomplete",
    summary: "A page lacks a key or a section that its schema requires.",
    why: "Agents and tools count on every page of one type having the same parts.",
    fix: None,
    example: "A page in `decisions/` has no \"Consequences\" section.",
    stores: Stores::Wiki,
    severity: Severity::Note,
    group: Group::Format,
    ranking: Ranking::single(Harm::Untidy),
    check,
};

fn check(context: &Context, out: &mut Output) {
    let Some(schemas) = &context.schemas else { return };
    for page in context.pass.notes(&[Role::Note]) {
        if let Some(shortfall) = schemas.lint(page) {
            out.find(RULE.on(&page.path, shortfall));
        }
    }
}
