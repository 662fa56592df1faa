//! perk docs that name no known cluster. One is only proposed if the rest of the doc's folder agrees on it.

use itertools::Itertools;

use crate::dream::{Action, Confidence, Edit, Evidence, Group, Proposal, Severity};
use crate::kinds::learned::corpus::{Corpus, Doc};
use crate::note::header::Placement;
use crate::rules::{Context, Harm, Output, Ranking, Rule, Stores};

pub static RULE: Rule = Rule {
    name: "cluster-issue",
    summary: "A doc names no cluster, or one that `clusters.yaml` does not list.",
    why: "perk groups the docs by cluster when it tells an agent what there is to read.",
    fix: Some("`repair` sets the cluster that every other doc in its folder has, if they agree."),
    example: "`hardware/relay.md` has no `cluster`, and the other docs in `hardware/` are in `irrigation`.",
    stores: Stores::Perk,
    severity: Severity::Warning,
    group: Group::Format,
    ranking: Ranking::batched(
        Harm::Unloaded,
        2,
        "doc",
        "name no known cluster. Each takes the one that the rest of its folder has.",
    ),
    check,
};

fn check(context: &Context, out: &mut Output) {
    let Some(corpus) = &context.perk else { return };
    if !corpus.clusters().is_empty() {
        out.in_parallel(&corpus.docs, |doc, out| check_doc(corpus, doc, out));
    }
}

fn check_doc(corpus: &Corpus, doc: &Doc, out: &mut Output) {
    if corpus.has_cluster_of(doc) {
        return;
    }
    let note = doc.note;
    let problem = if doc.cluster.is_some() { "unknown" } else { "missing" };
    let finding = RULE.at(note, 0, format!("its cluster is {problem}")).about(problem);
    // If the doc has that cluster already, perk fails to read its header for some other reason.
    let Some(id) = cluster_of_folder(corpus, doc).filter(|id| note.field("cluster") != Some(id)) else {
        return out.find(finding);
    };
    let rationale = format!("The cluster of {} is {problem}, and the rest of its folder is in `{id}`.", note.path);
    let evidence = Evidence::at(note, 0, format!("every other doc in {}/ is in `{id}`", doc.category()));
    let proposal = Proposal::new(Action::Repair, &[&note.path], id, rationale)
        .editing([Edit::set_field(note, "cluster", id, Placement::Top)])
        .backed(Confidence::Med, [evidence]);
    out.mend(finding.suggesting(id), proposal);
}

fn cluster_of_folder<'a>(corpus: &Corpus<'a>, doc: &Doc) -> Option<&'a str> {
    let neighbours =
        corpus.docs.iter().filter(|other| other.category() == doc.category() && corpus.has_cluster_of(other));
    neighbours.filter_map(|other| other.cluster).all_equal_value().ok()
}
