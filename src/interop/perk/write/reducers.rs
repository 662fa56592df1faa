//! The three reducers' reports, made from the stances on our proposals.
//!
//! A report lists its stances in the manifest's order. If there are more than perk allows, those on deletions are the
//! ones that are kept, since a deletion needs them to pass the gate.

use itertools::Itertools;

use super::capped::TextLimits;
use super::judgements::{Judgement, Judgements};
use super::lanes::Lane;
use super::root_paths::RootPaths;
use crate::dream::{Angle, Stance};
use crate::interop::perk::bundle::{Disposition, MAX_STANCES, ReducerReport, StanceRow};
use crate::note::text::clip;

// All of these are perk's caps on a reducer's report.
const MAX_REASON_LENGTH: usize = 300;
const EVIDENCE_CHECKED: TextLimits = TextLimits { max_items: 4, max_length: 250 };
const ANGLE_FINDINGS: TextLimits = TextLimits { max_items: 8, max_length: 400 };
const UNCERTAINTIES: TextLimits = TextLimits { max_items: 6, max_length: 300 };

/// A doc that is not simply to be kept.
struct JudgedDoc<'a> {
    /// Its place in the manifest's order.
    position: usize,
    path: String,
    judgement: &'a Judgement<'a>,
}

/// One reducer's stance on one doc.
struct DocStance<'a> {
    doc: &'a JudgedDoc<'a>,
    stance: &'a Stance,
}

/// `remarks` are the dream's. They go into the currency report, as its uncertainties.
pub fn reports(lanes: &[Lane], judgements: &Judgements, remarks: &[String], paths: &RootPaths) -> Vec<ReducerReport> {
    let mut docs = Vec::new();
    for (position, doc) in lanes.iter().flat_map(|lane| &lane.docs).enumerate() {
        if let Some(judgement) = judgements.get(&doc.note.path) {
            docs.push(JudgedDoc { position, path: paths.of(&doc.note.path), judgement });
        }
    }
    docs.sort_by_key(|doc| doc.judgement.disposition == Disposition::Revise);
    Angle::ALL.into_iter().map(|angle| report(angle, &docs, remarks)).collect()
}

fn report(angle: Angle, deletions_first: &[JudgedDoc], remarks: &[String]) -> ReducerReport {
    let mut stances = deletions_first.iter().filter_map(|doc| stance_on(doc, angle)).take(MAX_STANCES).collect_vec();

    let challenges = stances.iter().filter(|found| found.stance.is_challenge());
    let angle_findings =
        ANGLE_FINDINGS.apply(challenges.map(|DocStance { doc, stance }| format!("{}: {}", doc.path, stance.reason)));
    let uncertainties = UNCERTAINTIES.apply(if angle == Angle::Currency { remarks } else { &[] });

    stances.sort_by_key(|found| found.doc.position);
    ReducerReport {
        angle,
        stances: stances.iter().map(DocStance::row).collect(),
        stances_omitted: deletions_first.len() - stances.len(),
        angle_findings: angle_findings.items,
        angle_findings_omitted: angle_findings.omitted,
        uncertainties: uncertainties.items,
        uncertainties_omitted: uncertainties.omitted,
    }
}

/// Both the offline engine and a model may have taken a stance from one angle. A challenge outweighs an endorsement.
fn stance_on<'a>(doc: &'a JudgedDoc<'a>, angle: Angle) -> Option<DocStance<'a>> {
    let from_angle = doc.judgement.stances.iter().filter(|stance| stance.angle == angle);
    let stance = from_angle.max_by_key(|stance| stance.is_challenge())?;
    Some(DocStance { doc, stance })
}

impl DocStance<'_> {
    fn row(&self) -> StanceRow {
        StanceRow {
            doc: self.doc.path.clone(),
            disposition: self.doc.judgement.disposition,
            stance: self.stance.stance,
            reason: clip(&self.stance.reason, MAX_REASON_LENGTH),
            evidence_checked: EVIDENCE_CHECKED.apply(&self.stance.checked).items,
        }
    }
}
