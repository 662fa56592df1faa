//! The shapes of perk's dream manifest, analyst bundle and reducer reports. We read and write the same ones.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::dream::{Angle, Verdict};
use crate::note::Hash;

pub const MANIFEST: &str = "dream-manifest.json";
pub const ANALYSES: &str = "dream-analyses.json";
pub const SCHEMA_VERSION: &str = "1";
pub const MOST_STANCES: usize = 120;

#[derive(Serialize, Deserialize)]
pub struct Manifest {
    pub schema_version: String,
    pub commit_sha: Option<String>,
    pub registry_mode: String,
    pub doc_count: usize,
    pub total_bytes: usize,
    #[serde(default)]
    pub findings: Value,
    pub lanes: Vec<Lane>,
}

#[derive(Serialize, Deserialize)]
pub struct Lane {
    pub id: String,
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

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Bundle {
    pub schema_version: String,
    pub commit_sha: Option<String>,
    pub registry_mode: String,
    pub doc_count: usize,
    pub total_bytes: usize,
    /// Absent, like the reducers, until the bundle is final.
    pub manifest_digest: Option<Hash>,
    pub lanes: Vec<LaneReport>,
    #[serde(default)]
    pub reducers: Vec<ReducerReport>,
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

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Disposition {
    Keep,
    Revise,
    MergeInto,
    Retire,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Sureness {
    Low,
    Medium,
    High,
}

#[derive(Serialize, Deserialize)]
pub struct DocRow {
    pub path: String,
    pub disposition: Disposition,
    pub merge_target: Option<String>,
    pub rationale: String,
    pub preserve: Vec<String>,
    pub evidence_checked: Vec<String>,
    pub confidence: Sureness,
}

#[derive(Serialize, Deserialize)]
pub struct Overlap {
    pub doc: String,
    pub counterpart: String,
    pub note: String,
}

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

#[derive(Serialize, Deserialize)]
pub struct StanceRow {
    pub doc: String,
    pub disposition: Disposition,
    pub stance: Verdict,
    pub reason: String,
    pub evidence_checked: Vec<String>,
}
