//! The shapes of perk's dream manifest, analyst bundle and reducer reports.
//!
//! We read and write the same types, so what we write is also what we accept. The names of the fields are perk's. A
//! field that ends in `_omitted` counts the items that were cut from the list of that name.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::dream::{Angle, Confidence, Verdict};
use crate::note::Hash;

pub const MANIFEST: &str = "dream-manifest.json";
pub const ANALYSES: &str = "dream-analyses.json";
pub const SCHEMA_VERSION: &str = "1";
/// perk's cap on the stances in one reducer's report.
pub const MAX_STANCES: usize = 120;

/// The docs that a dream set out to read.
#[derive(Serialize, Deserialize)]
pub struct Manifest {
    pub schema_version: String,
    pub commit_sha: Option<String>,
    /// `clusters` if the store has a registry of clusters, or else `categories`.
    pub registry_mode: String,
    pub doc_count: usize,
    pub total_bytes: usize,
    #[serde(default)]
    pub findings: Value,
    pub lanes: Vec<Lane>,
}

impl Manifest {
    pub fn docs(&self) -> impl Iterator<Item = &LaneDoc> {
        self.lanes.iter().flat_map(|lane| &lane.docs)
    }
}

/// The docs that one analyst reads.
#[derive(Serialize, Deserialize)]
pub struct Lane {
    pub id: String,
    /// The one-line summary of the lane's cluster.
    pub rollup: Option<String>,
    pub docs: Vec<LaneDoc>,
}

#[derive(Serialize, Deserialize)]
pub struct LaneDoc {
    pub path: String,
    pub title: Option<String>,
    pub read_when: Option<String>,
    pub cluster: Option<String>,
    pub bytes: usize,
}

/// All the reports of one dream. Its first fields repeat those of its [`Manifest`].
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Bundle {
    pub schema_version: String,
    pub commit_sha: Option<String>,
    pub registry_mode: String,
    pub doc_count: usize,
    pub total_bytes: usize,
    /// The hash of the manifest's file. It is absent, like the reducers, until the bundle is final.
    pub manifest_digest: Option<Hash>,
    pub lanes: Vec<LaneReport>,
    #[serde(default)]
    pub reducers: Vec<ReducerReport>,
}

impl Bundle {
    pub fn analyst_reports(&self) -> impl Iterator<Item = &AnalystReport> {
        self.lanes.iter().map(|lane| &lane.report)
    }

    pub fn doc_rows(&self) -> impl Iterator<Item = &DocRow> {
        self.analyst_reports().flat_map(|report| &report.docs)
    }

    /// The rows of the docs that are not simply to be kept.
    pub fn rows_to_change(&self) -> impl Iterator<Item = &DocRow> {
        self.doc_rows().filter(|row| row.disposition != Disposition::Keep)
    }
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct LaneReport {
    pub lane: String,
    pub report: AnalystReport,
}

#[derive(Default, Serialize, Deserialize)]
pub struct AnalystReport {
    pub docs: Vec<DocRow>,
    pub overlap_signals: Vec<Overlap>,
    pub harvest_followups: Vec<FollowUp>,
    pub uncertainties: Vec<String>,
    pub overlap_signals_omitted: usize,
    pub harvest_followups_omitted: usize,
    pub uncertainties_omitted: usize,
}

/// What an analyst would do with a doc.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Disposition {
    Keep,
    Revise,
    MergeInto,
    Retire,
}

/// A [`Confidence`], as perk spells it.
#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum PerkConfidence {
    Low,
    Medium,
    High,
}

impl From<Confidence> for PerkConfidence {
    fn from(confidence: Confidence) -> Self {
        match confidence {
            Confidence::Low => Self::Low,
            Confidence::Med => Self::Medium,
            Confidence::High => Self::High,
        }
    }
}

impl From<PerkConfidence> for Confidence {
    fn from(confidence: PerkConfidence) -> Self {
        match confidence {
            PerkConfidence::Low => Self::Low,
            PerkConfidence::Medium => Self::Med,
            PerkConfidence::High => Self::High,
        }
    }
}

/// An analyst's judgement of one doc.
#[derive(Serialize, Deserialize)]
pub struct DocRow {
    pub path: String,
    pub disposition: Disposition,
    pub merge_target: Option<String>,
    pub rationale: String,
    /// The passages that must survive the change.
    pub preserve: Vec<String>,
    pub evidence_checked: Vec<String>,
    pub confidence: PerkConfidence,
}

/// Two docs that cover the same ground.
#[derive(Serialize, Deserialize)]
pub struct Overlap {
    pub doc: String,
    pub counterpart: String,
    pub note: String,
}

/// Work that an analyst suggests for later.
#[derive(Serialize, Deserialize)]
pub struct FollowUp {
    pub title: String,
    pub pointer: String,
    pub evidence: String,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ReducerReport {
    pub angle: Angle,
    pub stances: Vec<StanceRow>,
    pub angle_findings: Vec<String>,
    pub uncertainties: Vec<String>,
    pub stances_omitted: usize,
    pub angle_findings_omitted: usize,
    pub uncertainties_omitted: usize,
}

/// A reducer's stance on one [`DocRow`], whose path and disposition it repeats.
#[derive(Serialize, Deserialize)]
pub struct StanceRow {
    pub doc: String,
    pub disposition: Disposition,
    pub stance: Verdict,
    pub reason: String,
    pub evidence_checked: Vec<String>,
}
