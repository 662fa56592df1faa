//! Splitting the docs into lanes, as perk does for its analysts.
//!
//! Docs are grouped by cluster, in the registry's order, and the rest by their top folder. A large group is cut into
//! several lanes. Every doc is in exactly one.

use std::collections::{BTreeMap, HashMap};

use super::root_paths::RootPaths;
use crate::interop::perk::bundle::{self, LaneDoc};
use crate::kinds::learned::corpus::{Corpus, Doc};

/// perk's cap on the docs that one analyst reads.
const MAX_DOCS_IN_LANE: usize = 8;

pub struct Lane<'a> {
    pub id: String,
    rollup: Option<&'a str>,
    pub docs: Vec<&'a Doc<'a>>,
}

impl Lane<'_> {
    pub fn for_manifest(&self, paths: &RootPaths) -> bundle::Lane {
        bundle::Lane {
            id: self.id.clone(),
            rollup: self.rollup.map(str::to_owned),
            docs: self.docs.iter().map(|doc| describe(doc, paths)).collect(),
        }
    }
}

fn describe(doc: &Doc, paths: &RootPaths) -> LaneDoc {
    LaneDoc {
        path: paths.of(&doc.note.path),
        title: doc.title.map(str::to_owned),
        read_when: doc.cue.map(str::to_owned),
        cluster: doc.cluster.map(str::to_owned),
        bytes: doc.note.text.len(),
    }
}

/// The docs of one cluster, or those in one top folder that have no cluster.
struct Group<'a> {
    name: &'a str,
    rollup: Option<&'a str>,
    docs: Vec<&'a Doc<'a>>,
}

pub fn split<'a>(corpus: &'a Corpus<'a>) -> Vec<Lane<'a>> {
    // A cluster and a folder may have the same name, so lanes are numbered by name rather than by group.
    let mut lanes_by_name: HashMap<&str, usize> = HashMap::new();
    let mut lanes = Vec::new();
    for mut group in groups(corpus) {
        group.docs.sort_by_key(|doc| &doc.note.path);
        for docs in group.docs.chunks(MAX_DOCS_IN_LANE) {
            let number = lanes_by_name.entry(group.name).or_default();
            *number += 1;
            lanes.push(Lane { id: format!("{}-{number}", group.name), rollup: group.rollup, docs: docs.to_vec() });
        }
    }
    lanes
}

fn groups<'a>(corpus: &'a Corpus<'a>) -> Vec<Group<'a>> {
    let mut groups = Vec::new();
    for cluster in corpus.clusters() {
        groups.push(Group {
            name: &cluster.id,
            rollup: Some(&cluster.rollup),
            docs: corpus.members(cluster).collect(),
        });
    }
    let mut docs_by_folder: BTreeMap<&str, Vec<&Doc>> = BTreeMap::new();
    for doc in corpus.docs.iter().filter(|doc| !corpus.has_cluster_of(doc)) {
        docs_by_folder.entry(top_folder(doc)).or_default().push(doc);
    }
    for (folder, docs) in docs_by_folder {
        groups.push(Group { name: folder, rollup: None, docs });
    }
    groups
}

fn top_folder<'a>(doc: &Doc<'a>) -> &'a str {
    match doc.note.path.folder().split('/').next() {
        None | Some("") => "root",
        Some(folder) => folder,
    }
}
