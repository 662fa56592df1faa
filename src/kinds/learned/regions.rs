//! The two regions that `perk learn docs-sync` generates, rendered as it renders them.

use std::borrow::Cow;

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

fn catalog<'a>(corpus: &Corpus<'a>) -> String {
    let has_clusters = !corpus.clusters().is_empty();
    let mut table = String::from(match has_clusters {
        true => "| Category | Doc | Cluster | When to read |\n|----------|-----|---------|-------------|",
        false => "| Category | Doc | When to read |\n|----------|-----|-------------|",
    });
    let escaped = |cell: &'a str| if cell.contains('|') { Cow::Owned(cell.replace('|', "\\|")) } else { cell.into() };
    for doc in &corpus.docs {
        let [category, file, cluster, cue] =
            [doc.category(), doc.note.path.file_name(), doc.cluster.unwrap_or_default(), doc.cue.unwrap_or_default()]
                .map(escaped);
        table.extend(["\n| ", &category, " | [", &file, "](", &category, "/", &file, ") | "]);
        table.extend(has_clusters.then_some([&cluster, " | "]).into_iter().flatten().chain([&cue, " |"]));
    }
    table
}

fn ambient(corpus: &Corpus) -> String {
    let clusters = corpus.clusters().iter().map(|cluster| {
        let members = corpus.members(cluster).map(|doc| [doc.category(), doc.note.path.stem()].join("/")).join(", ");
        let members = if members.is_empty() { members } else { format!(" ({members})") };
        format!("- **{}** — {}{members}", cluster.id, cluster.rollup.trim())
    });
    let loose = corpus.docs.iter().filter(|doc| !corpus.has_cluster_of(doc)).map(|doc| {
        let gap = if doc.cue.is_some() { " " } else { "" };
        ["- **", doc.category(), "/", doc.note.path.stem(), "** —", gap, doc.cue.unwrap_or_default()].concat()
    });
    clusters.chain(loose).collect_vec().join("\n")
}

pub fn derive(step: &mut Step) {
    if [INDEX, AMBIENT].iter().all(|path| step.before.get(&NotePath::known(path)).is_none()) {
        return;
    }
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
