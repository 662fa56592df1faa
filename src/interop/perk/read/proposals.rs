//! The proposals that the rows of a bundle stand for.
//!
//! `retire` becomes a prune, `merge-into` a merge whose text we draft, and `revise` advice with no edit. In a merge the
//! first target is the doc that survives.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::bases::Bases;
use super::doc_path::doc_path;
use crate::analysis::merge;
use crate::dream::{Action, Base, Edit, Evidence, Origin, Proposal, Stance};
use crate::interop::perk::bundle::{Bundle, Disposition, DocRow};
use crate::note::{Note, NotePath};
use crate::store::Snapshot;

const AUTHOR: &str = "perk";

/// A merge does not have its merged text yet; [`join_merges`] adds that.
pub fn for_row(run_id: &str, row: &DocRow, bundle: &Bundle, bases: &Bases) -> Option<Proposal> {
    let doc = doc_path(&row.path)?;
    let survivor = row.merge_target.as_deref().and_then(doc_path);
    let edits = edits_for(row.disposition, &doc, survivor.as_ref(), bases)?;
    let targets = survivor.iter().chain([&doc]).collect_vec();
    let proposal = Proposal::new(action_for(row.disposition), &targets, run_id, &row.rationale)
        .labelled(doc.stem())
        .editing(edits)
        .backed(row.confidence.into(), evidence_for(row, bundle));
    Some(Proposal {
        origin: Origin::Perk,
        stances: stances_on(row, bundle),
        preserve: row.preserve.clone(),
        author: Some(AUTHOR.into()),
        ..proposal
    })
}

fn action_for(disposition: Disposition) -> Action {
    match disposition {
        Disposition::MergeInto => Action::Merge,
        Disposition::Retire => Action::Prune,
        Disposition::Revise | Disposition::Keep => Action::Revise,
    }
}

fn edits_for(
    disposition: Disposition,
    doc: &NotePath,
    survivor: Option<&NotePath>,
    bases: &Bases,
) -> Option<Vec<Edit>> {
    let path = doc.clone();
    let base = *bases.get(doc)?;
    Some(match disposition {
        Disposition::MergeInto => {
            let survivor = survivor?;
            vec![
                Edit::Expect { path: survivor.clone(), base: *bases.get(survivor)? },
                Edit::Delete { path, base, successor: Some(survivor.clone()) },
            ]
        }
        Disposition::Retire => vec![Edit::Delete { path, base, successor: survivor.cloned() }],
        Disposition::Revise | Disposition::Keep => vec![Edit::Expect { path, base }],
    })
}

/// What the analyst checked, and then the doc's overlaps with others.
fn evidence_for(row: &DocRow, bundle: &Bundle) -> Vec<Evidence> {
    let mut evidence = row.evidence_checked.iter().map(|checked| evidence_from_check(checked)).collect_vec();
    for overlap in bundle.analyst_reports().flat_map(|report| &report.overlap_signals) {
        if overlap.doc == row.path
            && let Some(counterpart) = doc_path(&overlap.counterpart)
        {
            evidence.push(Evidence::on(&counterpart, format!("overlap: {}", overlap.note)));
        }
    }
    evidence
}

/// `checked` is free text. If it starts with a file's path, the reviewer can open that file.
fn evidence_from_check(checked: &str) -> Evidence {
    let first_word = checked.split([' ', ':']).next().unwrap_or_default();
    let file = if first_word.contains('.') { first_word } else { "" };
    match doc_path(file) {
        Some(doc) => Evidence::on(&doc, "checked by the analyst"),
        None => Evidence::in_file(file, None, format!("checked: {checked}")),
    }
}

fn stances_on(row: &DocRow, bundle: &Bundle) -> Vec<Stance> {
    let mut stances = Vec::new();
    for report in &bundle.reducers {
        let Some(written) = report.stances.iter().find(|stance| stance.doc == row.path) else { continue };
        stances.push(Stance {
            angle: report.angle,
            stance: written.stance,
            reason: written.reason.clone(),
            checked: written.evidence_checked.clone(),
            by: Some(AUTHOR.into()),
            nothing_at_stake: false,
        });
    }
    stances
}

/// Makes one proposal of all the merges into the same doc, and gives it the merged text. The merges end up last.
pub fn join_merges(proposals: Vec<Proposal>, live: &Snapshot) -> Vec<Proposal> {
    let mut joined = Vec::new();
    let mut merges_by_survivor: BTreeMap<NotePath, Proposal> = BTreeMap::new();
    for proposal in proposals {
        if proposal.action != Action::Merge {
            joined.push(proposal);
        } else if let Some(earlier) = merges_by_survivor.get_mut(&proposal.targets[0]) {
            add_to_merge(earlier, proposal);
        } else {
            merges_by_survivor.insert(proposal.targets[0].clone(), proposal);
        }
    }
    for mut merge in merges_by_survivor.into_values() {
        if let Some(rewrite) = rewrite_of_survivor(&merge.targets, live) {
            merge.members[0].edits.push(rewrite);
        }
        joined.push(merge);
    }
    joined
}

fn add_to_merge(merge: &mut Proposal, other: Proposal) {
    merge.rationale = format!("{} {}", merge.rationale, other.rationale);
    // The first target of both is the survivor.
    merge.targets.extend(other.targets.into_iter().skip(1));
    merge.members[0].edits.extend(other.members.into_iter().flat_map(|member| member.edits));
    merge.evidence.extend(other.evidence);
    merge.stances.extend(other.stances);
    merge.preserve.extend(other.preserve);
}

/// `None` if one of the docs is gone, in which case the merge is outdated anyway.
fn rewrite_of_survivor(targets: &[NotePath], live: &Snapshot) -> Option<Edit> {
    let docs: Vec<&Note> = targets.iter().map(|path| live.get(path).map(AsRef::as_ref)).collect::<Option<_>>()?;
    let (survivor, merged_away) = docs.split_first()?;
    let text = merge::draft(survivor, merged_away, &[]).text;
    Some(Edit::Rewrite { path: survivor.path.clone(), base: Base::Known(survivor.hash()), text })
}
