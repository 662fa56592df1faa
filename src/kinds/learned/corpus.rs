//! A store as perk reads it: docs with a title, a cue and a cluster, and a registry of clusters.
//!
//! Perk parses headers as strict YAML, so this does too, although the rest of dreamwalk is lenient. A value that perk
//! cannot see is missing here as well.

use std::path::Path;
use std::sync::LazyLock;

use itertools::Itertools;
use rayon::prelude::*;
use regex::Regex;
use serde::Deserialize;
use serde_json::Value;
use walkdir::WalkDir;

use super::markers::region;
use crate::note::header::{self, Field, Header, needs_no_quotes};
use crate::note::text::{BOM, pattern};
use crate::note::{Note, NotePath};
use crate::store::{Snapshot, is_never_read};

/// Where perk keeps the store, from the project's root. The other paths here start at the store's root.
pub const FOLDER: &str = "docs/learned";
/// The catalog of all docs.
pub const INDEX: &str = "index.md";
/// The file that is added to the agent's prompt in every session.
pub const AMBIENT: &str = "../../.pi/APPEND_SYSTEM.md";
/// The list of clusters.
pub const REGISTRY: &str = "clusters.yaml";

/// The keys of a doc's title, cue and cluster.
const KEYS: [&str; 3] = ["title", "read_when", "cluster"];
/// This many docs show whether a store is perk's, and a store may have thousands.
const DOCS_TO_SAMPLE: usize = 100;

/// Perk's parser takes this for a date, and so for no string.
static YAML_DATE: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?-u)^\s*\d{4}-\d\d-\d\d(?:[Tt ]\d\d?:\d\d:\d\d[0-9.:+Z -]*)?\s*$"));

/// A group of docs that the agent's prompt sums up together.
#[derive(Debug, Deserialize)]
pub struct Cluster {
    pub id: String,
    /// One line on what its docs are about.
    pub rollup: String,
}

pub struct Doc<'a> {
    pub note: &'a Note,
    pub title: Option<&'a str>,
    /// The header's `read_when`, which tells an agent when to open the doc.
    pub cue: Option<&'a str>,
    /// The id of a cluster, which the registry may lack.
    pub cluster: Option<&'a str>,
}

pub struct Corpus<'a> {
    /// Sorted by category, and then by file stem.
    pub docs: Vec<Doc<'a>>,
    /// Empty without a registry. The error says why the registry is invalid.
    pub clusters: Result<Vec<Cluster>, String>,
}

/// Whether the store shows a sign of being kept by perk.
pub fn is_perk(live: &Snapshot) -> bool {
    live.exists(&NotePath::known(REGISTRY))
        || has_markers(live, INDEX)
        || has_markers(live, AMBIENT)
        || most_docs_have_a_cue(live)
}

fn has_markers(live: &Snapshot, path: &str) -> bool {
    live.get(&NotePath::known(path)).is_some_and(|note| region(&note.text).is_some())
}

fn most_docs_have_a_cue(live: &Snapshot) -> bool {
    let mut sampled = 0;
    let mut with_cue = 0;
    for note in live.notes().filter(|note| is_doc(&note.path)).take(DOCS_TO_SAMPLE) {
        sampled += 1;
        if has_cue(note) {
            with_cue += 1;
        }
    }
    with_cue * 2 > sampled
}

/// Other tools use `read_when` too, but as a list.
fn has_cue(note: &Note) -> bool {
    let Some(field) = note.header_field("read_when") else { return false };
    !field.value.is_empty() && !field.value.starts_with(['-', '['])
}

fn is_doc(path: &NotePath) -> bool {
    !path.is_outside() && path.as_str().ends_with(".md") && path.as_str() != INDEX
}

/// Perk also lists the docs that we pass over: those whose names start with a dot, and those in such folders or in
/// `node_modules`.
pub fn hidden_docs(root: &Path) -> Vec<NotePath> {
    let entries = WalkDir::new(root).into_iter().flatten().filter(|entry| entry.file_type().is_file());
    let paths = entries.filter_map(|entry| NotePath::under(root, entry.path()));
    paths.filter(|path| is_doc(path) && is_hidden(path)).collect()
}

pub fn is_hidden(path: &NotePath) -> bool {
    path.as_str().split('/').any(is_never_read)
}

impl<'a> Corpus<'a> {
    /// The store's corpus, if perk keeps it.
    pub fn of(live: &'a Snapshot) -> Option<Self> {
        if is_perk(live) { Some(Self::of_any(live)) } else { None }
    }

    /// The store as perk would read it, whether or not perk keeps it.
    pub fn of_any(live: &'a Snapshot) -> Self {
        let notes = live.notes().filter(|note| is_doc(&note.path)).collect_vec();
        let mut docs: Vec<_> = notes.into_par_iter().map(|note| Doc::read(note)).collect();
        docs.sort_by_cached_key(|doc| (doc.category(), doc.note.path.stem()));
        let clusters = match live.get(&NotePath::known(REGISTRY)) {
            Some(registry) => parse_registry(&registry.text),
            None => Ok(Vec::new()),
        };
        Self { docs, clusters }
    }

    /// The clusters, of which an invalid registry has none.
    pub fn clusters(&self) -> &[Cluster] {
        self.clusters.as_deref().unwrap_or_default()
    }

    pub fn members(&self, cluster: &Cluster) -> impl Iterator<Item = &Doc<'a>> {
        self.docs.iter().filter(move |doc| doc.is_in(cluster))
    }

    /// Whether `doc` names a cluster that the registry has.
    pub fn has_cluster_of(&self, doc: &Doc) -> bool {
        self.clusters().iter().any(|cluster| doc.is_in(cluster))
    }
}

fn parse_registry(text: &str) -> Result<Vec<Cluster>, String> {
    let yaml = header::strict(text.trim_start_matches(BOM))?;
    let clusters = Vec::<Cluster>::deserialize(&yaml["clusters"])
        .map_err(|cause| format!("`clusters` must list an id and a rollup each: {cause}"))?;
    if clusters.is_empty() {
        return Err("it lists no cluster".into());
    }
    if let Some(id) = clusters.iter().map(|cluster| &cluster.id).duplicates().next() {
        return Err(format!("the id `{id}` is used twice"));
    }
    for cluster in &clusters {
        if !is_kebab_case(&cluster.id) || cluster.rollup.trim().lines().count() != 1 {
            return Err(format!("`{}` needs a kebab-case id and a rollup of one line", cluster.id));
        }
    }
    Ok(clusters)
}

fn is_kebab_case(id: &str) -> bool {
    id.split('-').all(is_lower_case_word)
}

fn is_lower_case_word(word: &str) -> bool {
    !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_lowercase() || byte.is_ascii_digit())
}

impl<'a> Doc<'a> {
    fn read(note: &'a Note) -> Self {
        let [title, cue, cluster] = values_of_keys(note).unwrap_or_default();
        Self { note, title, cue, cluster }
    }

    /// The doc's folder, or `.` at the store's root.
    pub fn category(&self) -> &'a str {
        let folder = self.note.path.folder();
        if folder.is_empty() { "." } else { folder }
    }

    fn is_in(&self, cluster: &Cluster) -> bool {
        self.cluster == Some(&cluster.id)
    }
}

/// The value of each of [`KEYS`]. Perk sees none of them if the YAML is bad, or if one of them is no string.
fn values_of_keys(note: &Note) -> Option<[Option<&str>; 3]> {
    let header = note.header()?;
    let has_exact_fences = ["---\n", "---\r\n"].iter().any(|fence| note.text.starts_with(fence))
        && note.text[header.inner.end..].lines().next() == Some("---");
    if header.damage.is_some() || !has_exact_fences {
        return None;
    }
    // Of two equal keys, perk takes the last.
    let field = |key: &str| header.fields.iter().rfind(|field| field.key == key && !field.nested);
    let as_written = || Some(KEYS.map(|key| field(key).map(|field| field.value.as_str())));
    // Most headers mean the same to any parser, and the strict one is slow.
    if is_plain_header(note, header) {
        return as_written();
    }
    if KEYS.into_iter().filter_map(field).any(|field| YAML_DATE.is_match(note.at(&field.raw))) {
        return None;
    }
    let Ok(yaml) = header.strict(&note.text) else {
        return as_written().filter(|_| header::is_valid_but_for_equal_keys(note.at(&header.inner)));
    };
    if !KEYS.iter().all(|key| matches!(yaml[key], Value::Null | Value::String(_))) {
        return None;
    }
    Some(KEYS.map(|key| yaml[key].as_str().map(str::trim).filter(|value| !value.is_empty())))
}

/// Whether every line of the header is a key with a bare string after it.
fn is_plain_header(note: &Note, header: &Header) -> bool {
    header.fields.iter().all(|field| is_plain_field(note, field))
        && note.at(&header.inner).lines().count() == header.fields.len()
}

fn is_plain_field(note: &Note, field: &Field) -> bool {
    note.at(&field.raw).trim() == field.value && needs_no_quotes(&field.value) && !field.nested
}
