//! Summaries of clusters that are over perk's limit. `clusters.yaml` is the owner's, and is never edited.

use super::limits::LONGEST_ROLLUP;
use crate::dream::{Group, Severity};
use crate::kinds::learned::corpus::REGISTRY;
use crate::note::NotePath;
use crate::rules::{Context, Harm, Output, Ranking, Rule, Stores};

pub static RULE: Rule = Rule {
    name: "overlong-rollup",
    summary: "A cluster's `rollup`, its summary of one line, is over 160 characters long.",
    why: "Rollups are given to the agent in every session, and perk's check fails on a longer one.",
    fix: None,
    example: "A rollup in `clusters.yaml` names every doc of its cluster.",
    stores: Stores::Perk,
    severity: Severity::Warning,
    group: Group::Format,
    ranking: Ranking::single(Harm::Unloaded),
    check,
};

fn check(context: &Context, out: &mut Output) {
    let Some(corpus) = &context.perk else { return };
    for cluster in corpus.clusters().iter().filter(|cluster| cluster.rollup.chars().count() > LONGEST_ROLLUP) {
        let message = format!("the rollup of `{}` has over {LONGEST_ROLLUP} characters", cluster.id);
        out.find(RULE.on(&NotePath::known(REGISTRY), message).about(&cluster.id));
    }
}
