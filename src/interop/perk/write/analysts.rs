//! The analyst's report on each lane, made from our proposals and findings.
//!
//! A report has one row for every doc in its lane, even for a doc that we have nothing to say about.

use std::collections::HashMap;

use itertools::Itertools;

use super::capped::{Capped, TextLimits};
use super::judgements::{Judgement, Judgements};
use super::lanes::Lane;
use super::root_paths::RootPaths;
use crate::dream::{Evidence, Finding};
use crate::interop::perk::bundle::{AnalystReport, Disposition, DocRow, FollowUp, Overlap, PerkConfidence};
use crate::note::fact::Form;
use crate::note::text::clip;
use crate::note::{Note, NotePath};
use crate::rules::{self, Rule};

// All of these are perk's caps on an analyst's report.
const MAX_OVERLAPS: usize = 8;
const MAX_OVERLAP_NOTE_LENGTH: usize = 250;
const MAX_FOLLOW_UPS: usize = 5;
const MAX_FOLLOW_UP_TITLE_LENGTH: usize = 150;
const MAX_FOLLOW_UP_EVIDENCE_LENGTH: usize = 250;
const MAX_RATIONALE_LENGTH: usize = 500;
const UNCERTAINTIES: TextLimits = TextLimits { max_items: 6, max_length: 300 };
const PRESERVED_PASSAGES: TextLimits = TextLimits { max_items: 4, max_length: 300 };
const EVIDENCE_CHECKED: TextLimits = TextLimits { max_items: 6, max_length: 250 };

/// Writes the reports of one dream.
pub struct Analyst<'a> {
    judgements: &'a Judgements<'a>,
    findings_by_doc: HashMap<&'a NotePath, Vec<&'a Finding>>,
    paths: &'a RootPaths,
}

impl<'a> Analyst<'a> {
    pub fn new(judgements: &'a Judgements<'a>, findings: &'a [Finding], paths: &'a RootPaths) -> Self {
        Self { judgements, findings_by_doc: findings.iter().into_group_map_by(|finding| &finding.path), paths }
    }

    pub fn report(&self, lane: &Lane) -> AnalystReport {
        let duplicates = self.findings_in(lane, &rules::DUPLICATE);
        let overlaps = Capped::new(duplicates.map(|finding| self.overlap(finding)), MAX_OVERLAPS);

        let copied_code = self.findings_in(lane, &rules::SOURCE_CODE_BLOCK);
        let follow_ups = Capped::new(copied_code.map(|finding| self.follow_up(finding)), MAX_FOLLOW_UPS);

        let missing_files = self.findings_in(lane, &rules::CITATION_MISSING);
        let missing_symbols = self.findings_in(lane, &rules::CITATION_SYMBOL);
        let doubts =
            missing_files.chain(missing_symbols).map(|finding| format!("{}: {}", finding.path, finding.message));
        let uncertainties = UNCERTAINTIES.apply(doubts);

        AnalystReport {
            docs: lane.docs.iter().map(|doc| self.row(doc.note)).collect(),
            overlap_signals: overlaps.items,
            overlap_signals_omitted: overlaps.omitted,
            harvest_followups: follow_ups.items,
            harvest_followups_omitted: follow_ups.omitted,
            uncertainties: uncertainties.items,
            uncertainties_omitted: uncertainties.omitted,
        }
    }

    /// The findings of one rule, in the order of the lane's docs.
    fn findings_in(&self, lane: &Lane, rule: &'static Rule) -> impl Iterator<Item = &'a Finding> {
        let of_each_doc = lane.docs.iter().filter_map(|doc| self.findings_by_doc.get(&doc.note.path));
        of_each_doc.flatten().copied().filter(move |finding| finding.rule == rule.name)
    }

    fn overlap(&self, duplicate: &Finding) -> Overlap {
        let counterpart = duplicate.subject.as_deref().and_then(NotePath::new);
        Overlap {
            doc: self.paths.of(&duplicate.path),
            counterpart: counterpart.map(|path| self.paths.of(&path)).unwrap_or_default(),
            note: clip(&duplicate.message, MAX_OVERLAP_NOTE_LENGTH),
        }
    }

    fn follow_up(&self, copied_code: &Finding) -> FollowUp {
        let title = format!("Point to the source instead of copying it in {}", copied_code.path);
        FollowUp {
            title: clip(&title, MAX_FOLLOW_UP_TITLE_LENGTH),
            pointer: self.paths.of(&copied_code.path),
            evidence: clip(&copied_code.message, MAX_FOLLOW_UP_EVIDENCE_LENGTH),
        }
    }

    fn row(&self, doc: &Note) -> DocRow {
        if let Some(judgement) = self.judgements.get(&doc.path) {
            self.row_to_change(doc, judgement)
        } else if self.findings_by_doc.contains_key(&doc.path) {
            self.row_to_keep(doc, "It has findings, and no proposal in this dream.", PerkConfidence::Low)
        } else {
            self.row_to_keep(doc, "No finding.", PerkConfidence::Medium)
        }
    }

    fn row_to_keep(&self, doc: &Note, rationale: &str, confidence: PerkConfidence) -> DocRow {
        let path = self.paths.of(&doc.path);
        DocRow {
            path: path.clone(),
            disposition: Disposition::Keep,
            merge_target: None,
            rationale: rationale.into(),
            preserve: Vec::new(),
            evidence_checked: vec![path],
            confidence,
        }
    }

    fn row_to_change(&self, doc: &Note, judgement: &Judgement) -> DocRow {
        let preserve = if judgement.merge_target.is_some() { largest_sentences(doc) } else { Vec::new() };
        let confidence = match judgement.proposal {
            Some(proposal) => proposal.confidence.into(),
            None => PerkConfidence::Low,
        };
        DocRow {
            path: self.paths.of(&doc.path),
            disposition: judgement.disposition,
            merge_target: judgement.merge_target.map(|target| self.paths.of(target)),
            rationale: clip(judgement.rationale, MAX_RATIONALE_LENGTH),
            preserve,
            evidence_checked: evidence_checked(&doc.path, judgement),
            confidence,
        }
    }
}

/// The passages of a doc that a merge would lose the most by dropping.
fn largest_sentences(doc: &Note) -> Vec<String> {
    let sentences = doc.facts().iter().filter(|fact| fact.form == Form::Sentence);
    let largest = sentences.k_largest_by_key(PRESERVED_PASSAGES.max_items, |fact| fact.size());
    PRESERVED_PASSAGES.apply(largest.map(|fact| doc.at(&fact.span))).items
}

/// All of a merge's evidence bears on the doc. Any other proposal may be a batch, with evidence about other docs.
fn evidence_checked(doc: &NotePath, judgement: &Judgement) -> Vec<String> {
    let Some(proposal) = judgement.proposal else { return Vec::new() };
    let is_merge = judgement.merge_target.is_some();
    let relevant = proposal.evidence.iter().filter(|evidence| is_merge || !is_about_another_doc(evidence, doc));
    EVIDENCE_CHECKED.apply(relevant.map(with_place)).items
}

fn is_about_another_doc(evidence: &Evidence, doc: &NotePath) -> bool {
    evidence.path.as_ref().is_some_and(|path| path != doc)
}

fn with_place(evidence: &Evidence) -> String {
    match evidence.place() {
        Some(place) => format!("{place} {}", evidence.text),
        None => evidence.text.clone(),
    }
}
