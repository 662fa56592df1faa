//! A `clusters.yaml` that perk would refuse. While it is invalid, no index is rendered from it.

use crate::dream::{Group, Severity};
use crate::kinds::learned::corpus::{Corpus, REGISTRY};
use crate::note::NotePath;
use crate::rules::{Context, Harm, Output, Ranking, Rule, Stores};

pub static RULE: Rule = Rule {
    name: "registry-error",
    summary: "`clusters.yaml` is invalid.",
    why: "Neither perk nor dreamwalk can render the indexes until it is mended.",
    fix: None,
    example: "Two clusters have the same `id`.",
    stores: Stores::Perk,
    severity: Severity::Error,
    group: Group::Format,
    ranking: Ranking::single(Harm::Unloaded),
    check,
};

fn check(context: &Context, out: &mut Output) {
    let Some(Corpus { clusters: Err(cause), .. }) = &context.perk else { return };
    out.find(RULE.on(&NotePath::known(REGISTRY), format!("it is invalid, so no index is rendered: {cause}")));
}
