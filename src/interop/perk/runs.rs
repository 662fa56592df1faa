//! perk's own dreams, which end in a report. We gate them and give them edits; their files are only read.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use itertools::Itertools;

use super::bundle::*;
use crate::analysis::merge;
use crate::dream::{Action, Base, Confidence, Dream, Edit, Evidence, Generator, Origin, Proposal, Stance};
use crate::kinds::learned::corpus::FOLDER;
use crate::note::{Hash, NotePath};
use crate::notebook::folders_in;
use crate::store::{Problem, Snapshot, ensure_no_symlink, json_from, name_of, read_bytes};
use crate::vet::gate;
use crate::workspace::OpenStore;

const RUNS: &str = "../../.perk/workflow/scratch/runs";

pub fn read_all(open: &OpenStore, problems: &mut Vec<Problem>) -> Vec<Dream> {
    let runs = NotePath::known(RUNS).on_disk(&open.store.root);
    if !open.store.root.ends_with(FOLDER) || ensure_no_symlink(&open.store.root, &runs).is_err() {
        return Vec::new();
    }
    let read = |folder: PathBuf| {
        let mut faults = Vec::new();
        let dream = read(open, &folder, &mut faults).map_err(|cause| faults.push(format!("not read: {cause:#}"))).ok();
        problems.extend(
            faults.into_iter().map(|fault| Problem::new(format!("{RUNS}/{}/{ANALYSES}", name_of(&folder)), fault)),
        );
        dream
    };
    folders_in(&runs).into_iter().filter(|folder| folder.join(ANALYSES).exists()).filter_map(read).collect()
}

fn doc(path: &str) -> Option<NotePath> {
    NotePath::new(NotePath::new(path)?.as_str().strip_prefix(FOLDER)?.strip_prefix('/')?)
        .filter(NotePath::is_plain_note)
}

fn validate(bundle: &Bundle, manifest: &Manifest, digest: Hash) -> Result<()> {
    ensure!(
        bundle.schema_version == SCHEMA_VERSION,
        "it has schema version {}, and only {SCHEMA_VERSION} is known",
        bundle.schema_version
    );
    let identity = (&bundle.commit_sha, &bundle.registry_mode, bundle.doc_count, bundle.total_bytes);
    ensure!(
        identity == (&manifest.commit_sha, &manifest.registry_mode, manifest.doc_count, manifest.total_bytes),
        "it was made for another manifest"
    );
    ensure!(
        bundle.manifest_digest.map_or(bundle.reducers.is_empty(), |own| own == digest),
        "its manifest_digest does not match {MANIFEST}"
    );
    let reported =
        bundle.lanes.iter().flat_map(|lane| lane.report.docs.iter().map(|row| (&lane.lane, &row.path))).sorted();
    let listed =
        manifest.lanes.iter().flat_map(|lane| lane.docs.iter().map(|doc| (&lane.id, &doc.path))).sorted().collect_vec();
    ensure!(reported.eq(listed.iter().copied()), "its lanes do not hold exactly the manifest's docs");
    for row in bundle.lanes.iter().flat_map(|lane| &lane.report.docs) {
        ensure!(doc(&row.path).is_some(), "{} is not a doc in {FOLDER}", row.path);
        let has_target = row
            .merge_target
            .as_ref()
            .is_some_and(|target| *target != row.path && listed.iter().any(|(_, path)| *path == target));
        ensure!(
            has_target == (row.disposition == Disposition::MergeInto),
            "the merge target of {} does not fit its disposition",
            row.path
        );
    }
    Ok(())
}

fn read(open: &OpenStore, folder: &Path, faults: &mut Vec<String>) -> Result<Dream> {
    let manifest: Manifest = json_from(&folder.join(MANIFEST)).with_context(|| format!("cannot read {MANIFEST}"))?;
    let mut bundle: Bundle = json_from(&folder.join(ANALYSES))?;
    validate(&bundle, &manifest, Hash::of(read_bytes(&folder.join(MANIFEST))?))?;
    let rows = bundle
        .lanes
        .iter()
        .flat_map(|lane| &lane.report.docs)
        .filter(|row| row.disposition != Disposition::Keep)
        .collect_vec();
    bundle.reducers.retain(|report| {
        let echoes = |stance: &StanceRow| {
            !stance.reason.is_empty()
                && rows.iter().any(|row| row.path == stance.doc && row.disposition == stance.disposition)
        };
        let is_valid = report.stances.len() <= MOST_STANCES
            && report.stances.iter().all(echoes)
            && report.stances.iter().map(|stance| &stance.doc).all_unique();
        faults
            .extend((!is_valid).then(|| format!("the {} report has a bad row, so it counts as silent", report.angle)));
        is_valid
    });

    let (id, live) = (name_of(folder), open.live()?);
    let bases = bases(open, live, &manifest, &rows);
    let stanced =
        rows.iter().filter_map(|row| proposal(&id, row, &bundle, &bases)).map(|proposal| {
            match gate::objection(&proposal.stances) {
                Some(objection) if proposal.action.is_destructive() => lower(proposal, objection),
                _ => proposal,
            }
        });
    let stanced = stanced.collect_vec();
    let gated = stanced.iter().map(|proposal| {
        gate::doomed_target(proposal, stanced.iter()).map_or(proposal.clone(), |why| lower(proposal.clone(), why))
    });
    let (merges, mut proposals): (Vec<_>, Vec<_>) = gated.partition(|proposal| proposal.action == Action::Merge);
    let by_survivor = merges
        .into_iter()
        .sorted_by_key(|proposal| proposal.targets[0].clone())
        .chunk_by(|proposal| proposal.targets[0].clone());
    proposals.extend(by_survivor.into_iter().filter_map(|(_, merges)| drafted(merges, live)));
    proposals.sort_by_key(|proposal| !proposal.action.is_destructive());

    let created_at = folder.join(ANALYSES).metadata()?.modified()?.try_into()?;
    let summary = format!("perk's analysts read {} docs and would change {}.", bundle.doc_count, rows.len());
    Ok(Dream {
        id,
        generator: Generator::Perk,
        created_at,
        summary,
        proposals,
        remarks: remarks(&bundle),
        folder: folder.to_owned(),
        ..Dream::default()
    })
}

/// What each doc held at the bundle's commit. Without that commit, its size has to do.
fn bases(open: &OpenStore, live: &Snapshot, manifest: &Manifest, rows: &[&DocRow]) -> HashMap<NotePath, Base> {
    let paths = rows
        .iter()
        .flat_map(|row| [&row.path].into_iter().chain(&row.merge_target))
        .map(String::as_str)
        .unique()
        .collect_vec();
    let commit =
        manifest.commit_sha.as_deref().filter(|sha| sha.bytes().all(|byte| byte.is_ascii_hexdigit())).unwrap_or("none");
    let sizes: HashMap<_, _> =
        manifest.lanes.iter().flat_map(|lane| &lane.docs).map(|doc| (doc.path.as_str(), doc.bytes)).collect();
    let base = |(path, committed): (&&str, Option<String>)| {
        let doc = doc(path)?;
        let relinked =
            open.ledger.standing().flat_map(|(_, entry)| &entry.files).find(|file| file.path == doc && file.derived);
        let texts = live
            .get(&doc)
            .map(|note| note.text.clone())
            .into_iter()
            .chain(relinked.and_then(|file| open.notebook.copy(file.before?)));
        let is_judged = |text: &String| {
            committed
                .as_ref()
                .map_or(Some(&text.len()) == sizes.get(path), |committed| committed.lines().eq(text.lines()))
        };
        Some((doc, texts.into_iter().find(is_judged).map_or(Base::Overtaken, |text| Base::Known(Hash::of(text)))))
    };
    paths.iter().zip(open.project.contents(commit, &paths)).filter_map(base).collect()
}

fn proposal(run: &str, row: &DocRow, bundle: &Bundle, bases: &HashMap<NotePath, Base>) -> Option<Proposal> {
    let (path, successor) = (doc(&row.path)?, row.merge_target.as_deref().and_then(doc));
    let expect = |path: &NotePath| Some(Edit::Expect { path: path.clone(), base: *bases.get(path)? });
    let delete = Edit::Delete { path: path.clone(), base: *bases.get(&path)?, successor: successor.clone() };
    let (action, edits) = match row.disposition {
        Disposition::MergeInto => (Action::Merge, vec![expect(successor.as_ref()?)?, delete]),
        Disposition::Retire => (Action::Prune, vec![delete]),
        Disposition::Revise | Disposition::Keep => (Action::Revise, vec![expect(&path)?]),
    };
    let checked = row.evidence_checked.iter().map(|checked| {
        let file = checked.split([' ', ':']).next().filter(|file| file.contains('.')).unwrap_or_default();
        doc(file).map_or_else(
            || Evidence::in_file(file, None, format!("checked: {checked}")),
            |path| Evidence::on(&path, "checked by the analyst"),
        )
    });
    let overlaps =
        bundle.lanes.iter().flat_map(|lane| &lane.report.overlap_signals).filter(|overlap| overlap.doc == row.path);
    let overlaps = overlaps
        .filter_map(|overlap| Some(Evidence::on(&doc(&overlap.counterpart)?, format!("overlap: {}", overlap.note))));
    let stances = bundle.reducers.iter().filter_map(|report| {
        let row = report.stances.iter().find(|stance| stance.doc == row.path)?;
        Some(Stance {
            angle: report.angle,
            stance: row.stance,
            reason: row.reason.clone(),
            checked: row.evidence_checked.clone(),
            by: Some("perk".into()),
        })
    });
    let confidence = match row.confidence {
        Sureness::Low => Confidence::Low,
        Sureness::Medium => Confidence::Med,
        Sureness::High => Confidence::High,
    };
    let proposal = Proposal::new(action, &successor.iter().chain([&path]).collect_vec(), run, &row.rationale)
        .labelled(path.stem())
        .editing(edits)
        .backed(confidence, checked.chain(overlaps));
    Some(Proposal {
        origin: Origin::Perk,
        stances: stances.collect(),
        preserve: row.preserve.clone(),
        author: Some("perk".into()),
        ..proposal
    })
}

/// Advice about the doc that was to go.
fn lower(proposal: Proposal, reason: String) -> Proposal {
    let guard = proposal.edits().find(|edit| matches!(edit, Edit::Delete { .. })).and_then(Edit::guard);
    let mut lowered = gate::lower(proposal, reason).editing(guard);
    lowered.targets.drain(..lowered.targets.len().saturating_sub(1));
    lowered
}

/// The merges into one doc as one proposal, with the merged text.
fn drafted(merges: impl Iterator<Item = Proposal>, live: &Snapshot) -> Option<Proposal> {
    let mut all = merges.reduce(|mut all, next| {
        all.rationale = format!("{} {}", all.rationale, next.rationale);
        all.targets.extend(next.targets.into_iter().skip(1));
        all.members[0].edits.extend(next.members.into_iter().flat_map(|member| member.edits));
        all.evidence.extend(next.evidence);
        all.stances.extend(next.stances);
        all.preserve.extend(next.preserve);
        all
    })?;
    let notes = all.targets.iter().filter_map(|path| live.get(path).map(AsRef::as_ref)).collect_vec();
    if let Some((survivor, losers)) = notes.split_first().filter(|_| notes.len() == all.targets.len()) {
        let text = merge::draft(survivor, losers, &[]).text;
        all.members[0].edits.push(Edit::Rewrite {
            path: survivor.path.clone(),
            base: Base::Known(survivor.hash()),
            text,
        });
    }
    Some(all)
}

fn remarks(bundle: &Bundle) -> Vec<String> {
    let mut remarks = Vec::from_iter(
        bundle
            .reducers
            .is_empty()
            .then(|| "The bundle has no reducer reports, so nothing in it is endorsed.".to_owned()),
    );
    for report in bundle.lanes.iter().map(|lane| &lane.report) {
        remarks.extend(
            report
                .overlap_signals
                .iter()
                .map(|overlap| format!("Overlap: {} and {}. {}", overlap.doc, overlap.counterpart, overlap.note)),
        );
        remarks.extend(
            report
                .harvest_followups
                .iter()
                .map(|next| format!("Harvest follow-up: {} ({}). {}", next.title, next.pointer, next.evidence)),
        );
        remarks.extend(report.uncertainties.iter().map(|doubt| format!("Uncertain: {doubt}")));
    }
    for report in &bundle.reducers {
        remarks.extend(report.angle_findings.iter().map(|finding| format!("Finding ({}): {finding}", report.angle)));
        remarks.extend(report.uncertainties.iter().map(|doubt| format!("Uncertain ({}): {doubt}", report.angle)));
    }
    remarks
}
