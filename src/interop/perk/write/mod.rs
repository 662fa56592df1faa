//! Our own dream, written in perk's shapes: a manifest of the docs, and a bundle of reports on them.
//!
//! The files keep every cap that perk sets, count what a cap left out, and hold no secret.

mod analysts;
mod capped;
mod findings;
mod judgements;
mod lanes;
mod reducers;
mod root_paths;

use anyhow::Result;
use serde::Serialize;

use super::bundle::{ANALYSES, Bundle, LaneReport, MANIFEST, Manifest, SCHEMA_VERSION};
use crate::analysis::secret;
use crate::dream::Dream;
use crate::interop::{Outcome, Record};
use crate::kinds::learned::corpus::Corpus;
use crate::note::Hash;
use crate::workspace::OpenStore;
use analysts::Analyst;
use root_paths::RootPaths;

pub fn record(open: &OpenStore, outcome: &Outcome, dream: &Dream) -> Result<Record> {
    let corpus = Corpus::of_any(outcome.live);
    let lanes = lanes::split(&corpus);
    let paths = RootPaths::new(open);

    let registry_mode = if corpus.clusters().is_empty() { "categories" } else { "clusters" };
    let manifest = Manifest {
        schema_version: SCHEMA_VERSION.into(),
        commit_sha: open.project.head(),
        registry_mode: registry_mode.into(),
        doc_count: corpus.docs.len(),
        total_bytes: corpus.docs.iter().map(|doc| doc.note.text.len()).sum(),
        findings: findings::by_family(outcome.findings, &paths),
        lanes: lanes.iter().map(|lane| lane.for_manifest(&paths)).collect(),
    };
    let manifest_text = masked_json(&manifest)?;

    let judgements = judgements::by_doc(dream);
    let analyst = Analyst::new(&judgements, outcome.findings, &paths);
    let bundle = Bundle {
        schema_version: manifest.schema_version,
        commit_sha: manifest.commit_sha,
        registry_mode: manifest.registry_mode,
        doc_count: manifest.doc_count,
        total_bytes: manifest.total_bytes,
        manifest_digest: Some(Hash::of(&manifest_text)),
        lanes: lanes.iter().map(|lane| LaneReport { lane: lane.id.clone(), report: analyst.report(lane) }).collect(),
        reducers: reducers::reports(&lanes, &judgements, &dream.remarks, &paths),
    };
    let files = vec![(MANIFEST.into(), manifest_text), (ANALYSES.into(), masked_json(&bundle)?)];
    Ok(Record { files, ..Record::default() })
}

fn masked_json(content: &impl Serialize) -> Result<String> {
    let json = serde_json::to_string_pretty(content)?;
    Ok(secret::mask(&json).into_owned() + "\n")
}
