//! Clusters with no doc. `clusters.yaml` is the owner's, and is never edited.

use crate::dream::{Group, Severity};
use crate::kinds::learned::corpus::REGISTRY;
use crate::note::NotePath;
use crate::rules::{Context, Harm, Output, Ranking, Rule, Stores};

pub static RULE: Rule = Rule {
    name: "empty-cluster",
    summary: "No doc is in a cluster that `clusters.yaml` lists.",
    why: "Agents are told of a subject on which there is nothing to read.",
    fix: None,
    example: "The last doc of the cluster `export` was deleted.",
    stores: Stores::Perk,
    severity: Severity::Warning,
    group: Group::Format,
    ranking: Ranking::single(Harm::Unloaded),
    check,
};

fn check(context: &Context, out: &mut Output) {
    let Some(corpus) = &context.perk else { return };
    for cluster in corpus.clusters().iter().filter(|cluster| corpus.members(cluster).next().is_none()) {
        let message = format!("no doc is in the cluster `{}`", cluster.id);
        out.find(RULE.on(&NotePath::known(REGISTRY), message).about(&cluster.id));
    }
}
