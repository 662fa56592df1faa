//! Our own dream, written in perk's shapes, with every cap kept and every omission counted.

use std::collections::HashMap;

use anyhow::Result;
use itertools::Itertools;
use serde_json::{Value, json};

use super::bundle::*;
use crate::analysis::secret;
use crate::dream::{Action, Angle, Confidence, Dream, Finding, Proposal, Stance};
use crate::interop::{Outcome, Record};
use crate::kinds::learned::corpus::{Corpus, Doc};
use crate::note::fact::Form;
use crate::note::text::clip;
use crate::note::{Hash, NotePath};
use crate::rules::{self, Rule};
use crate::workspace::OpenStore;

const LANE_SIZE: usize = 8;

/// What the analysts made of one doc, before the gate.
struct Judgement<'a> {
    disposition: Disposition,
    target: Option<&'a NotePath>,
    rationale: &'a str,
    proposal: Option<&'a Proposal>,
    stances: &'a [Stance],
}

/// At most `most` items, and how many were left out.
fn capped<T>(items: impl IntoIterator<Item = T>, most: usize) -> (Vec<T>, usize) {
    let mut items = items.into_iter();
    (items.by_ref().take(most).collect(), items.count())
}

fn clipped<'a>(items: impl IntoIterator<Item = &'a String>, most: usize, length: usize) -> (Vec<String>, usize) {
    capped(items.into_iter().map(|item| clip(item, length)), most)
}

pub fn record(open: &OpenStore, outcome: &Outcome, dream: &Dream) -> Result<Record> {
    let corpus = Corpus::of_any(outcome.live);
    let prefix = open.project.relative(&open.store.root).map(|store| format!("{store}/")).unwrap_or_default();
    let place = |path: &NotePath| format!("{prefix}{path}");
    let lanes = lanes(&corpus);
    let lane_doc = |doc: &&Doc| LaneDoc {
        path: place(&doc.note.path),
        title: doc.title.map(str::to_owned),
        read_when: doc.cue.map(str::to_owned),
        cluster: doc.cluster.map(str::to_owned),
        bytes: doc.note.text.len(),
    };
    let manifest = Manifest {
        schema_version: SCHEMA_VERSION.into(),
        commit_sha: open.project.head(),
        registry_mode: if corpus.clusters().is_empty() { "categories" } else { "clusters" }.into(),
        doc_count: corpus.docs.len(),
        total_bytes: corpus.docs.iter().map(|doc| doc.note.text.len()).sum(),
        findings: families(outcome.findings, &place),
        lanes: lanes
            .iter()
            .map(|(id, rollup, docs)| Lane {
                id: id.clone(),
                rollup: rollup.cloned(),
                docs: docs.iter().map(lane_doc).collect(),
            })
            .collect(),
    };
    let manifest_text = secret::mask(&serde_json::to_string_pretty(&manifest)?).into_owned() + "\n";

    let judged = judgements(dream);
    let findings = outcome.findings.iter().into_group_map_by(|finding| &finding.path);
    let report = |docs: &[&Doc]| {
        let found = |rule: &'static str| {
            docs.iter()
                .flat_map(|doc| findings.get(&doc.note.path))
                .flatten()
                .filter(move |finding| finding.rule == rule)
        };
        let counterpart = |finding: &Finding| {
            finding.subject.as_deref().and_then(NotePath::new).map(|path| place(&path)).unwrap_or_default()
        };
        let (overlap_signals, overlap_signals_omitted) = capped(
            found(rules::DUPLICATE.name).map(|finding| Overlap {
                doc: place(&finding.path),
                counterpart: counterpart(finding),
                note: clip(&finding.message, 250),
            }),
            8,
        );
        let follow_up = |finding: &&Finding| FollowUp {
            title: clip(&format!("Point to the source instead of copying it in {}", finding.path), 150),
            pointer: place(&finding.path),
            evidence: clip(&finding.message, 250),
        };
        let (harvest_followups, harvest_followups_omitted) =
            capped(found(rules::SOURCE_CODE_BLOCK.name).map(follow_up), 5);
        let doubts = found(rules::CITATION_MISSING.name).chain(found(rules::CITATION_SYMBOL.name));
        let (uncertainties, uncertainties_omitted) =
            capped(doubts.map(|finding| clip(&format!("{}: {}", finding.path, finding.message), 300)), 6);
        let docs = docs
            .iter()
            .map(|doc| row(doc, judged.get(&doc.note.path), findings.contains_key(&doc.note.path), &place))
            .collect();
        AnalystReport {
            docs,
            overlap_signals,
            harvest_followups,
            uncertainties,
            overlap_signals_omitted,
            harvest_followups_omitted,
            uncertainties_omitted,
        }
    };
    let in_order = lanes
        .iter()
        .flat_map(|(.., docs)| docs)
        .filter_map(|doc| Some((place(&doc.note.path), judged.get(&doc.note.path)?)))
        .collect_vec();
    let bundle = Bundle {
        manifest_digest: Some(Hash::of(&manifest_text)),
        lanes: lanes.iter().map(|(id, _, docs)| LaneReport { lane: id.clone(), report: report(docs) }).collect(),
        reducers: Angle::ALL.map(|angle| reducer_report(angle, &in_order, dream)).into(),
        schema_version: manifest.schema_version,
        commit_sha: manifest.commit_sha,
        registry_mode: manifest.registry_mode,
        doc_count: manifest.doc_count,
        total_bytes: manifest.total_bytes,
    };
    let bundle_text = secret::mask(&serde_json::to_string_pretty(&bundle)?).into_owned() + "\n";
    Ok(Record { files: vec![(MANIFEST.into(), manifest_text), (ANALYSES.into(), bundle_text)], ..Record::default() })
}

/// By cluster, else by top folder, cut into eights.
fn lanes<'a>(corpus: &'a Corpus<'a>) -> Vec<(String, Option<&'a String>, Vec<&'a Doc<'a>>)> {
    let clusters = corpus
        .clusters()
        .iter()
        .map(|cluster| (cluster.id.as_str(), Some(&cluster.rollup), corpus.members(cluster).collect_vec()));
    let top_folder =
        |doc: &&'a Doc| doc.note.path.folder().split('/').next().filter(|folder| !folder.is_empty()).unwrap_or("root");
    let loose = corpus.docs.iter().filter(|doc| !corpus.has_cluster_of(doc)).into_group_map_by(top_folder);
    let groups = clusters
        .chain(loose.into_iter().sorted_by_key(|(folder, _)| *folder).map(|(folder, docs)| (folder, None, docs)));
    let mut counts = HashMap::<&str, usize>::new();
    let mut lanes = Vec::new();
    for (group, rollup, mut docs) in groups {
        docs.sort_by_key(|doc| &doc.note.path);
        for docs in docs.chunks(LANE_SIZE) {
            let count = counts.entry(group).and_modify(|count| *count += 1).or_insert(1);
            lanes.push((format!("{group}-{count}"), rollup, docs.to_vec()));
        }
    }
    lanes
}

fn judgements(dream: &Dream) -> HashMap<&NotePath, Judgement<'_>> {
    let kept = dream.proposals.iter().map(|proposal| {
        let action = proposal.lowered.as_ref().map_or(proposal.action, |lowered| lowered.from);
        (action, &proposal.targets, proposal.rationale.as_str(), Some(proposal), &proposal.stances)
    });
    let dropped = dream.dropped.iter().filter(|dropped| dropped.action.is_destructive());
    let dropped =
        dropped.map(|dropped| (dropped.action, &dropped.targets, dropped.reason.as_str(), None, &dropped.stances));
    let mut judged = HashMap::new();
    for (action, targets, rationale, proposal, stances) in
        kept.chain(dropped).sorted_by_key(|(action, ..)| action.is_destructive())
    {
        let (disposition, target, docs) = match (action, targets.split_first()) {
            (Action::Merge, Some((survivor, losers))) => (Disposition::MergeInto, Some(survivor), losers),
            (Action::Prune, _) => (Disposition::Retire, None, &targets[..]),
            _ => (Disposition::Revise, None, &targets[..]),
        };
        judged.extend(docs.iter().map(|doc| (doc, Judgement { disposition, target, rationale, proposal, stances })));
    }
    judged
}

fn row(doc: &Doc, judged: Option<&Judgement>, has_findings: bool, place: &impl Fn(&NotePath) -> String) -> DocRow {
    let path = place(&doc.note.path);
    let Some(judged) = judged else {
        let (rationale, confidence) = if has_findings {
            ("It has findings, and no proposal in this dream.", Sureness::Low)
        } else {
            ("No finding.", Sureness::Medium)
        };
        return DocRow {
            evidence_checked: vec![path.clone()],
            path,
            disposition: Disposition::Keep,
            merge_target: None,
            rationale: rationale.into(),
            preserve: Vec::new(),
            confidence,
        };
    };
    let evidence =
        judged.proposal.iter().flat_map(|proposal| &proposal.evidence).filter(|evidence| {
            judged.target.is_some() || evidence.path.as_ref().is_none_or(|path| *path == doc.note.path)
        });
    let evidence =
        evidence.map(|evidence| evidence.place().into_iter().chain([evidence.text.clone()]).join(" ")).collect_vec();
    let facts = doc.note.facts().iter().filter(|fact| judged.target.is_some() && fact.form == Form::Sentence);
    let confidence = match judged.proposal.map(|proposal| proposal.confidence) {
        Some(Confidence::High) => Sureness::High,
        Some(Confidence::Med) => Sureness::Medium,
        _ => Sureness::Low,
    };
    DocRow {
        path,
        disposition: judged.disposition,
        merge_target: judged.target.map(place),
        rationale: clip(judged.rationale, 500),
        preserve: facts
            .k_largest_by_key(4, |fact| fact.size())
            .map(|fact| clip(doc.note.at(&fact.span), 300))
            .collect(),
        evidence_checked: clipped(&evidence, 6, 250).0,
        confidence,
    }
}

/// Destructive proposals get their stances first; the rows are then stored in the manifest's order.
fn reducer_report(angle: Angle, judged: &[(String, &Judgement)], dream: &Dream) -> ReducerReport {
    let own = |judged: &Judgement<'_>| {
        judged.stances.iter().filter(|stance| stance.angle == angle).max_by_key(|stance| stance.is_challenge()).cloned()
    };
    let by_harm = judged.iter().enumerate().sorted_by_key(|(_, (_, judged))| judged.disposition == Disposition::Revise);
    let (stanced, _) = capped(
        by_harm.filter_map(|(at, (doc, judged))| Some((at, doc, judged.disposition, own(judged)?))),
        MOST_STANCES,
    );
    let challenges = stanced
        .iter()
        .filter(|(.., stance)| stance.is_challenge())
        .map(|(_, doc, _, stance)| format!("{doc}: {}", stance.reason))
        .collect_vec();
    let (angle_findings, angle_findings_omitted) = clipped(&challenges, 8, 400);
    let (uncertainties, uncertainties_omitted) =
        clipped(dream.remarks.iter().filter(|_| angle == Angle::Currency), 6, 300);
    let stances_omitted = judged.len() - stanced.len();
    let stances = stanced.into_iter().sorted_by_key(|(at, ..)| *at).map(|(_, doc, disposition, stance)| StanceRow {
        doc: doc.clone(),
        disposition,
        stance: stance.stance,
        reason: clip(&stance.reason, 300),
        evidence_checked: clipped(&stance.checked, 4, 250).0,
    });
    ReducerReport {
        angle,
        stances: stances.collect(),
        angle_findings,
        uncertainties,
        stances_omitted,
        angle_findings_omitted,
        uncertainties_omitted,
    }
}

fn families(findings: &[Finding], place: &impl Fn(&NotePath) -> String) -> Value {
    let of = |rule: &'static Rule| findings.iter().filter(move |finding| finding.rule == rule.name);
    let rows = |rule, key: &str| {
        of(rule).map(|finding| json!({"doc": place(&finding.path), key: finding.subject})).collect_vec()
    };
    let size = |finding: &Finding| finding.score.map(|size| size as u64);
    let dead = findings
        .iter()
        .filter(|finding| finding.rule.starts_with("citation-") || finding.rule == rules::BROKEN_LINK.name);
    let (links, pointers): (Vec<_>, Vec<_>) = dead.partition(|finding| {
        finding.subject.as_ref().is_some_and(|cited| cited.ends_with(".md") || cited.ends_with(".mdx"))
    });
    let reason =
        |finding: &Finding| if finding.rule == rules::CITATION_SYMBOL.name { "missing-symbol" } else { "missing-file" };
    let cues = of(&rules::DUPLICATE_CUE)
        .into_group_map_by(|finding| &finding.subject)
        .into_iter()
        .sorted_by_key(|(cue, _)| *cue);
    json!({
        "structural": {
            "stale_pointers": pointers.iter().map(|finding| json!({"doc": place(&finding.path), "pointer": finding.subject, "reason": reason(finding)})).collect_vec(),
            "broken_doc_paths": links.iter().map(|finding| json!({"doc": place(&finding.path), "target": finding.subject})).collect_vec(),
            "duplicate_cues": cues.map(|(key, docs)| json!({"key": key, "docs": docs.iter().map(|finding| place(&finding.path)).collect_vec()})).collect_vec(),
            "missing_frontmatter": of(&rules::MISSING_FRONTMATTER).map(|finding| place(&finding.path)).collect_vec(),
        },
        "advisory": {
            "distillation_issues": rows(&rules::DISTILLATION, "problem"),
            "source_code_blocks": of(&rules::SOURCE_CODE_BLOCK).map(|finding| json!({"doc": place(&finding.path), "language": finding.subject, "lines": size(finding)})).collect_vec(),
            "overlong_cues": of(&rules::OVERLONG_CUE).map(|finding| json!({"doc": place(&finding.path), "length": size(finding)})).collect_vec(),
            "cue_hazards": rows(&rules::CUE_HAZARD, "hazard"),
            "empty_clusters": of(&rules::EMPTY_CLUSTER).map(|finding| &finding.subject).collect_vec(),
        },
    })
}
