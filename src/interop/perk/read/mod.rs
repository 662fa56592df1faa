//! perk's own dreams, read as dreams of ours.
//!
//! They end in a report, with no edits. We check the report, give each of its rows the edits that it stands for, and
//! put those through the same gate as our own proposals.

mod bases;
mod doc_path;
mod gating;
mod proposals;
mod validate;

use std::path::Path;

use anyhow::{Context, Result};
use itertools::Itertools;

use super::bundle::{ANALYSES, Bundle, MANIFEST, Manifest};
use crate::dream::{Dream, Generator, Proposal};
use crate::kinds::learned::corpus::FOLDER;
use crate::note::{Hash, NotePath};
use crate::notebook::folders_in;
use crate::store::{Problem, ensure_no_symlink, json_from, name_of, read_bytes};
use crate::workspace::OpenStore;

/// Where perk keeps its runs, from `docs/learned`.
const RUNS: &str = "../../.perk/workflow/scratch/runs";

/// The runs that have got as far as a bundle of analyses.
pub fn all_runs(open: &OpenStore, problems: &mut Vec<Problem>) -> Vec<Dream> {
    let store_root = &open.store.root;
    let runs_folder = NotePath::known(RUNS).on_disk(store_root);
    if !store_root.ends_with(FOLDER) || ensure_no_symlink(store_root, &runs_folder).is_err() {
        return Vec::new();
    }
    let mut dreams = Vec::new();
    for folder in folders_in(&runs_folder) {
        if !folder.join(ANALYSES).exists() {
            continue;
        }
        let mut faults = Vec::new();
        match read_run(open, &folder, &mut faults) {
            Ok(dream) => dreams.push(dream),
            Err(cause) => faults.push(format!("not read: {cause:#}")),
        }
        let bundle_path = format!("{RUNS}/{}/{ANALYSES}", name_of(&folder));
        problems.extend(faults.into_iter().map(|fault| Problem::new(&bundle_path, fault)));
    }
    dreams
}

/// Adds a line to `faults` for each reducer's report that has to be left out.
fn read_run(open: &OpenStore, folder: &Path, faults: &mut Vec<String>) -> Result<Dream> {
    let manifest_file = folder.join(MANIFEST);
    let bundle_file = folder.join(ANALYSES);
    let manifest: Manifest = json_from(&manifest_file).with_context(|| format!("cannot read {MANIFEST}"))?;
    let mut bundle: Bundle = json_from(&bundle_file)?;
    validate::ensure_valid(&bundle, &manifest, Hash::of(read_bytes(&manifest_file)?))?;
    for angle in validate::remove_bad_reducer_reports(&mut bundle) {
        faults.push(format!("the {angle} report has a bad row, so it counts as silent"));
    }

    let id = name_of(folder);
    let changes = bundle.rows_to_change().count();
    Ok(Dream {
        proposals: proposals_of(open, &id, &manifest, &bundle)?,
        id,
        generator: Generator::Perk,
        created_at: bundle_file.metadata()?.modified()?.try_into()?,
        summary: format!("perk's analysts read {} docs and would change {changes}.", bundle.doc_count),
        remarks: remarks(&bundle),
        folder: folder.to_owned(),
        ..Dream::default()
    })
}

/// The destructive proposals come first.
fn proposals_of(open: &OpenStore, run_id: &str, manifest: &Manifest, bundle: &Bundle) -> Result<Vec<Proposal>> {
    let live = open.live()?;
    let bases = bases::of_judged_docs(open, live, manifest, bundle);
    let one_for_each_row =
        bundle.rows_to_change().filter_map(|row| proposals::for_row(run_id, row, bundle, &bases)).collect_vec();
    let gated = gating::lower_those_stopped(one_for_each_row);
    let mut proposals = proposals::join_merges(gated, live);
    proposals.sort_by_key(|proposal| !proposal.action.is_destructive());
    Ok(proposals)
}

/// All that the bundle says besides its dispositions and stances.
fn remarks(bundle: &Bundle) -> Vec<String> {
    let mut remarks = Vec::new();
    if bundle.reducers.is_empty() {
        remarks.push("The bundle has no reducer reports, so nothing in it is endorsed.".to_owned());
    }
    for report in bundle.analyst_reports() {
        for overlap in &report.overlap_signals {
            remarks.push(format!("Overlap: {} and {}. {}", overlap.doc, overlap.counterpart, overlap.note));
        }
        for task in &report.harvest_followups {
            remarks.push(format!("Harvest follow-up: {} ({}). {}", task.title, task.pointer, task.evidence));
        }
        for uncertainty in &report.uncertainties {
            remarks.push(format!("Uncertain: {uncertainty}"));
        }
    }
    for report in &bundle.reducers {
        for finding in &report.angle_findings {
            remarks.push(format!("Finding ({}): {finding}", report.angle));
        }
        for uncertainty in &report.uncertainties {
            remarks.push(format!("Uncertain ({}): {uncertainty}", report.angle));
        }
    }
    remarks
}
