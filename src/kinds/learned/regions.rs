//! The two regions that `perk learn docs-sync` generates: the catalog of docs, and the summary in the agent's prompt.
//!
//! Both are rendered byte for byte as perk renders them, so that its next run changes nothing.

use std::borrow::Cow;

use itertools::Itertools;

use super::corpus::{AMBIENT, Cluster, Corpus, Doc, INDEX};
pub use super::markers::{region, with_region};
use crate::kinds::Step;
use crate::note::NotePath;

const HEAD_WITH_CLUSTERS: &str =
    "| Category | Doc | Cluster | When to read |\n|----------|-----|---------|-------------|";
const HEAD_WITHOUT_CLUSTERS: &str = "| Category | Doc | When to read |\n|----------|-----|-------------|";

/// Renders the regions again in the files that have them. Neither file is ever created.
pub fn derive(step: &mut Step) {
    let has_either_file = [INDEX, AMBIENT].iter().any(|path| step.before.get(&NotePath::known(path)).is_some());
    if !has_either_file {
        return;
    }
    let Some(corpus) = Corpus::of(step.after) else { return };
    for (path, lines) in rendered(&corpus) {
        let Some(original) = step.before.get(&path) else { continue };
        let planned = step.after.get(&path).unwrap_or(original);
        match with_region(&planned.text, &lines) {
            Some(text) => step.after.put(&path, text),
            // A file without markers is put back as it was, in case a link in it has been forwarded.
            None => step.after.set(&path, Some(original.clone())),
        }
    }
}

/// Each file with what its region should hold. Nothing is rendered from an invalid registry.
pub fn rendered(corpus: &Corpus) -> Vec<(NotePath, String)> {
    if corpus.clusters.is_err() {
        return Vec::new();
    }
    vec![(NotePath::known(INDEX), catalog(corpus)), (NotePath::known(AMBIENT), ambient_summary(corpus))]
}

/// A table with a row for each doc. It is rendered for every plan, so it is built without a string for each row.
fn catalog(corpus: &Corpus) -> String {
    let has_clusters = !corpus.clusters().is_empty();
    let mut table = String::from(if has_clusters { HEAD_WITH_CLUSTERS } else { HEAD_WITHOUT_CLUSTERS });
    for doc in &corpus.docs {
        let category = escape_pipes(doc.category());
        let file = escape_pipes(doc.note.path.file_name());
        table.extend(["\n| ", &category, " | [", &file, "](", &category, "/", &file, ") | "]);
        if has_clusters {
            table.push_str(&escape_pipes(doc.cluster.unwrap_or_default()));
            table.push_str(" | ");
        }
        table.push_str(&escape_pipes(doc.cue.unwrap_or_default()));
        table.push_str(" |");
    }
    table
}

fn escape_pipes(cell: &str) -> Cow<'_, str> {
    if cell.contains('|') { Cow::Owned(cell.replace('|', "\\|")) } else { Cow::Borrowed(cell) }
}

/// A bullet for each cluster, and then one for each doc that is in none.
fn ambient_summary(corpus: &Corpus) -> String {
    let clusters = corpus.clusters().iter().map(|cluster| cluster_bullet(corpus, cluster));
    let loose_docs = corpus.docs.iter().filter(|doc| !corpus.has_cluster_of(doc)).map(doc_bullet);
    clusters.chain(loose_docs).collect_vec().join("\n")
}

fn cluster_bullet(corpus: &Corpus, cluster: &Cluster) -> String {
    let bullet = format!("- **{}** — {}", cluster.id, cluster.rollup.trim());
    let members = corpus.members(cluster).map(|doc| [doc.category(), doc.note.path.stem()].join("/")).join(", ");
    if members.is_empty() { bullet } else { format!("{bullet} ({members})") }
}

fn doc_bullet(doc: &Doc) -> String {
    let category = doc.category();
    let slug = doc.note.path.stem();
    match doc.cue {
        Some(cue) => ["- **", category, "/", slug, "** — ", cue].concat(),
        None => ["- **", category, "/", slug, "** —"].concat(),
    }
}
