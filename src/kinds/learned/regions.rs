//! The two regions that `perk learn docs-sync` generates, rendered as it renders them.

use itertools::Itertools;

use super::corpus::{AMBIENT, Corpus, INDEX};
use crate::kinds::Step;
use crate::note::NotePath;
use crate::note::text::{self, Span};

const BEGIN: &str = "<!-- BEGIN perk docs-sync (generated — do not edit between these markers) -->";
const END: &str = "<!-- END perk docs-sync -->";

/// Between the markers.
pub fn region(text: &str) -> Option<Span> {
    let start = text.find(BEGIN)? + BEGIN.len();
    Some(start..start + text[start..].find(END)?)
}

/// Each file with what its region should hold. Nothing is rendered from an invalid registry.
pub fn rendered(corpus: &Corpus) -> Vec<(NotePath, String)> {
    if corpus.clusters.is_err() {
        return Vec::new();
    }
    vec![(NotePath::known(INDEX), catalog(corpus)), (NotePath::known(AMBIENT), ambient(corpus))]
}

pub fn with_region(text: &str, lines: &str) -> Option<String> {
    Some(text::splice(text, vec![(region(text)?, text::with_line_ends_of(text, &format!("\n{lines}\n")))]))
}

fn catalog(corpus: &Corpus) -> String {
    let has_clusters = !corpus.clusters().is_empty();
    let head = match has_clusters {
        true => "| Category | Doc | Cluster | When to read |\n|----------|-----|---------|-------------|",
        false => "| Category | Doc | When to read |\n|----------|-----|-------------|",
    };
    let rows = corpus.docs.iter().map(|doc| {
        let link = format!("[{}]({}/{0})", doc.note.path.file_name(), doc.category());
        let cluster = has_clusters.then(|| doc.cluster.as_deref().unwrap_or_default());
        let cells = [doc.category(), &link].into_iter().chain(cluster).chain([doc.cue.as_deref().unwrap_or_default()]);
        format!("| {} |", cells.map(|cell| cell.replace('|', "\\|")).join(" | "))
    });
    [head.to_owned()].into_iter().chain(rows).join("\n")
}

fn ambient(corpus: &Corpus) -> String {
    let clusters = corpus.clusters().iter().map(|cluster| {
        let members = corpus.members(cluster).map(|doc| doc.name()).join(", ");
        let members = if members.is_empty() { members } else { format!(" ({members})") };
        format!("- **{}** — {}{members}", cluster.id, cluster.rollup.trim())
    });
    let loose = corpus.docs.iter().filter(|doc| !corpus.has_cluster_of(doc));
    clusters
        .chain(loose.map(|doc| {
            format!("- **{}** — {}", doc.name(), doc.cue.as_deref().unwrap_or_default()).trim_end().to_owned()
        }))
        .join("\n")
}

pub fn derive(step: &mut Step) {
    let Some(regions) = Corpus::of(step.after).map(|corpus| rendered(&corpus)) else { return };
    for (path, lines) in regions {
        let Some(file) = step.before.get(&path) else { continue };
        // A file without markers is put back as it was, should a link in it have been forwarded.
        match with_region(&step.after.get(&path).unwrap_or(file).text, &lines) {
            Some(text) => step.after.put(&path, text),
            None => step.after.set(&path, Some(file.clone())),
        }
    }
}
