//! Checking a bundle before anything in it is believed.
//!
//! A fault in the analysts' part spoils the whole bundle. A fault in a reducer's report only silences that reducer,
//! which can stop a proposal at the gate but never let one through.

use anyhow::{Result, ensure};
use itertools::Itertools;

use super::doc_path::doc_path;
use crate::dream::Angle;
use crate::interop::perk::bundle::{
    Bundle, Disposition, DocRow, MANIFEST, MAX_STANCES, Manifest, ReducerReport, SCHEMA_VERSION, StanceRow,
};
use crate::kinds::learned::corpus::FOLDER;
use crate::note::Hash;

/// `manifest_hash` is the hash of the manifest's file.
pub fn ensure_valid(bundle: &Bundle, manifest: &Manifest, manifest_hash: Hash) -> Result<()> {
    let version = &bundle.schema_version;
    ensure!(version == SCHEMA_VERSION, "it has schema version {version}, and only {SCHEMA_VERSION} is known");
    ensure!(describe_same_corpus(bundle, manifest), "it was made for another manifest");
    ensure!(has_right_digest(bundle, manifest_hash), "its manifest_digest does not match {MANIFEST}");
    ensure!(have_same_lanes(bundle, manifest), "its lanes do not hold exactly the manifest's docs");
    for row in bundle.doc_rows() {
        let path = &row.path;
        ensure!(doc_path(path).is_some(), "{path} is not a doc in {FOLDER}");
        let is_merge = row.disposition == Disposition::MergeInto;
        ensure!(has_merge_target(row, manifest) == is_merge, "the merge target of {path} does not fit its disposition");
    }
    Ok(())
}

fn describe_same_corpus(bundle: &Bundle, manifest: &Manifest) -> bool {
    bundle.commit_sha == manifest.commit_sha
        && bundle.registry_mode == manifest.registry_mode
        && bundle.doc_count == manifest.doc_count
        && bundle.total_bytes == manifest.total_bytes
}

/// Only a bundle that has no reducers' reports yet may lack the digest.
fn has_right_digest(bundle: &Bundle, manifest_hash: Hash) -> bool {
    match bundle.manifest_digest {
        Some(digest) => digest == manifest_hash,
        None => bundle.reducers.is_empty(),
    }
}

/// Whether each lane reports on exactly the docs that the manifest gave it, in any order.
fn have_same_lanes(bundle: &Bundle, manifest: &Manifest) -> bool {
    let reported = bundle.lanes.iter().flat_map(|lane| lane.report.docs.iter().map(|row| (&lane.lane, &row.path)));
    let assigned = manifest.lanes.iter().flat_map(|lane| lane.docs.iter().map(|doc| (&lane.id, &doc.path)));
    reported.sorted().eq(assigned.sorted())
}

/// Whether the row names another of the manifest's docs to merge into.
fn has_merge_target(row: &DocRow, manifest: &Manifest) -> bool {
    let Some(target) = &row.merge_target else { return false };
    *target != row.path && manifest.docs().any(|doc| doc.path == *target)
}

/// Gives the angles of the reports that it removed.
pub fn remove_bad_reducer_reports(bundle: &mut Bundle) -> Vec<Angle> {
    let mut removed = Vec::new();
    for report in std::mem::take(&mut bundle.reducers) {
        if is_valid_report(&report, bundle) {
            bundle.reducers.push(report);
        } else {
            removed.push(report.angle);
        }
    }
    removed
}

fn is_valid_report(report: &ReducerReport, bundle: &Bundle) -> bool {
    report.stances.len() <= MAX_STANCES
        && report.stances.iter().all(|stance| is_valid_stance(stance, bundle))
        && report.stances.iter().map(|stance| &stance.doc).all_unique()
}

/// A stance has to give a reason, and be about a change that an analyst did propose.
fn is_valid_stance(stance: &StanceRow, bundle: &Bundle) -> bool {
    !stance.reason.is_empty()
        && bundle.rows_to_change().any(|row| row.path == stance.doc && row.disposition == stance.disposition)
}
