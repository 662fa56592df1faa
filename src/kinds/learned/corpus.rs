//! A store as perk reads it: docs with a title, a cue and a cluster, and a registry of clusters.

use itertools::Itertools;
use rayon::prelude::*;
use serde::Deserialize;
use serde_json::Value;

use super::regions::region;
use crate::note::header::{self, Field, needs_no_quotes};
use crate::note::text::BOM;
use crate::note::{Note, NotePath};
use crate::store::Snapshot;

pub const FOLDER: &str = "docs/learned";
pub const INDEX: &str = "index.md";
pub const AMBIENT: &str = "../../.pi/APPEND_SYSTEM.md";
pub const REGISTRY: &str = "clusters.yaml";

#[derive(Debug, Deserialize)]
pub struct Cluster {
    pub id: String,
    pub rollup: String,
}

pub struct Doc<'a> {
    pub note: &'a Note,
    pub title: Option<&'a str>,
    pub cue: Option<&'a str>,
    pub cluster: Option<&'a str>,
}

pub struct Corpus<'a> {
    /// By category, then slug.
    pub docs: Vec<Doc<'a>>,
    /// Empty without a registry.
    pub clusters: Result<Vec<Cluster>, String>,
}

/// Other tools use `read_when` too, but as a list.
pub fn is_perk(live: &Snapshot) -> bool {
    let has_markers = |path| live.get(&NotePath::known(path)).is_some_and(|note| region(&note.text).is_some());
    let is_cued = |note: &Note| {
        note.header()
            .and_then(|header| header.field("read_when"))
            .is_some_and(|field| !field.value.is_empty() && !field.value.starts_with(['-', '[']))
    };
    let sample = || live.notes().filter(|note| is_doc(&note.path)).take(100);
    live.exists(&NotePath::known(REGISTRY))
        || has_markers(INDEX)
        || has_markers(AMBIENT)
        || sample().filter(|note| is_cued(note)).count() * 2 > sample().count()
}

fn is_doc(path: &NotePath) -> bool {
    path.is_plain_note() && path.as_str() != INDEX
}

impl<'a> Corpus<'a> {
    pub fn of(live: &'a Snapshot) -> Option<Self> {
        is_perk(live).then(|| Self::of_any(live))
    }

    pub fn of_any(live: &'a Snapshot) -> Self {
        let notes = live.notes().filter(|note| is_doc(&note.path)).collect_vec();
        let mut docs: Vec<_> = notes.into_par_iter().map(|note| Doc::read(note)).collect();
        docs.sort_by_cached_key(|doc| (doc.category(), doc.note.path.stem()));
        Self {
            docs,
            clusters: live.get(&NotePath::known(REGISTRY)).map_or(Ok(Vec::new()), |file| registry(&file.text)),
        }
    }

    pub fn clusters(&self) -> &[Cluster] {
        self.clusters.as_deref().unwrap_or_default()
    }

    pub fn members(&self, cluster: &Cluster) -> impl Iterator<Item = &Doc<'a>> {
        self.docs.iter().filter(move |doc| doc.cluster == Some(&cluster.id))
    }

    pub fn has_cluster_of(&self, doc: &Doc) -> bool {
        self.clusters().iter().any(|cluster| doc.cluster == Some(&cluster.id))
    }
}

fn registry(text: &str) -> Result<Vec<Cluster>, String> {
    let yaml = header::strict(text.trim_start_matches(BOM))?;
    let clusters = Vec::<Cluster>::deserialize(&yaml["clusters"])
        .map_err(|cause| format!("`clusters` must list an id and a rollup each: {cause}"))?;
    let is_kebab = |id: &str| {
        id.split('-')
            .all(|word| !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_lowercase() || byte.is_ascii_digit()))
    };
    if clusters.is_empty() {
        Err("it lists no cluster".into())
    } else if let Some(id) = clusters.iter().map(|cluster| &cluster.id).duplicates().next() {
        Err(format!("the id `{id}` is used twice"))
    } else if let Some(bad) =
        clusters.iter().find(|cluster| !is_kebab(&cluster.id) || cluster.rollup.trim().lines().count() != 1)
    {
        Err(format!("`{}` needs a kebab-case id and a rollup of one line", bad.id))
    } else {
        Ok(clusters)
    }
}

impl<'a> Doc<'a> {
    /// Bad YAML, or a value that is no string, makes all three null.
    fn read(note: &'a Note) -> Self {
        const KEYS: [&str; 3] = ["title", "read_when", "cluster"];
        let values = note.header().filter(|header| header.damage.is_none()).and_then(|header| {
            let is_plain = |field: &Field| {
                note.at(&field.raw).trim() == field.value && needs_no_quotes(&field.value) && !field.nested
            };
            if header.fields.iter().all(is_plain) && note.at(&header.inner).lines().count() == header.fields.len() {
                return Some(KEYS.map(|key| header.get(key)));
            }
            let yaml = header
                .strict(&note.text)
                .ok()
                .filter(|yaml| KEYS.iter().all(|key| matches!(yaml[key], Value::Null | Value::String(_))))?;
            Some(KEYS.map(|key| yaml[key].as_str().map(str::trim).filter(|value| !value.is_empty())))
        });
        let [title, cue, cluster] = values.unwrap_or_default();
        Self { note, title, cue, cluster }
    }

    pub fn category(&self) -> &'a str {
        Some(self.note.path.folder()).filter(|folder| !folder.is_empty()).unwrap_or(".")
    }
}
