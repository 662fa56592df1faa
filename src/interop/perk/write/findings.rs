//! The `findings` of a manifest: ours, sorted into perk's families, each with its own shape of row.
//!
//! A finding of a rule that perk has no family for is left out. A family that several of our rules feed is ordered by
//! path and line, so it does not depend on the order in which the rules ran.

use std::collections::BTreeMap;

use itertools::Itertools;
use serde_json::{Value, json};

use super::root_paths::RootPaths;
use crate::dream::Finding;
use crate::rules::{self, Rule};

pub fn by_family(findings: &[Finding], paths: &RootPaths) -> Value {
    let families = Families { findings, paths };
    json!({
        "structural": {
            "stale_pointers": families.stale_pointers(),
            "broken_doc_paths": families.broken_doc_paths(),
            "duplicate_cues": families.duplicate_cues(),
            "missing_frontmatter": families.missing_frontmatter(),
        },
        "advisory": {
            "distillation_issues": families.distillation_issues(),
            "source_code_blocks": families.source_code_blocks(),
            "overlong_cues": families.overlong_cues(),
            "cue_hazards": families.cue_hazards(),
            "empty_clusters": families.empty_clusters(),
        },
    })
}

/// Has a method for each family, which gives its list of rows.
struct Families<'a> {
    findings: &'a [Finding],
    paths: &'a RootPaths,
}

impl Families<'_> {
    fn stale_pointers(&self) -> Value {
        self.dead_references()
            .filter(|finding| !refers_to_doc(finding))
            .map(|finding| json!({"doc": self.doc(finding), "pointer": finding.subject, "reason": why_stale(finding)}))
            .collect()
    }

    fn broken_doc_paths(&self) -> Value {
        self.dead_references()
            .filter(|finding| refers_to_doc(finding))
            .map(|finding| json!({"doc": self.doc(finding), "target": finding.subject}))
            .collect()
    }

    fn duplicate_cues(&self) -> Value {
        let mut docs_by_cue: BTreeMap<Option<&str>, Vec<String>> = BTreeMap::new();
        for finding in self.of_rule(&rules::DUPLICATE_CUE) {
            docs_by_cue.entry(finding.subject.as_deref()).or_default().push(self.doc(finding));
        }
        docs_by_cue.into_iter().map(|(cue, docs)| json!({"key": cue, "docs": docs})).collect()
    }

    fn missing_frontmatter(&self) -> Value {
        self.of_rule(&rules::MISSING_FRONTMATTER).map(|finding| self.doc(finding)).collect()
    }

    fn distillation_issues(&self) -> Value {
        self.of_rule(&rules::DISTILLATION)
            .map(|finding| json!({"doc": self.doc(finding), "problem": finding.subject}))
            .collect()
    }

    fn source_code_blocks(&self) -> Value {
        self.of_rule(&rules::SOURCE_CODE_BLOCK)
            .map(|finding| json!({"doc": self.doc(finding), "language": finding.subject, "lines": size(finding)}))
            .collect()
    }

    fn overlong_cues(&self) -> Value {
        self.of_rule(&rules::OVERLONG_CUE)
            .map(|finding| json!({"doc": self.doc(finding), "length": size(finding)}))
            .collect()
    }

    fn cue_hazards(&self) -> Value {
        self.of_rule(&rules::CUE_HAZARD)
            .map(|finding| json!({"doc": self.doc(finding), "hazard": finding.subject}))
            .collect()
    }

    fn empty_clusters(&self) -> Value {
        self.of_rule(&rules::EMPTY_CLUSTER).map(|finding| json!(finding.subject)).collect()
    }

    fn of_rule(&self, rule: &'static Rule) -> impl Iterator<Item = &Finding> {
        self.findings.iter().filter(move |finding| finding.rule == rule.name)
    }

    /// The citations and links that lead nowhere, by path and line.
    fn dead_references(&self) -> impl Iterator<Item = &Finding> {
        self.findings
            .iter()
            .filter(|finding| finding.rule.starts_with("citation-") || finding.rule == rules::BROKEN_LINK.name)
            .sorted_by_key(|finding| (&finding.path, finding.line))
    }

    fn doc(&self, finding: &Finding) -> String {
        self.paths.of(&finding.path)
    }
}

fn refers_to_doc(finding: &Finding) -> bool {
    finding.subject.as_ref().is_some_and(|target| target.ends_with(".md") || target.ends_with(".mdx"))
}

fn why_stale(finding: &Finding) -> &'static str {
    if finding.rule == rules::CITATION_SYMBOL.name { "missing-symbol" } else { "missing-file" }
}

/// A rule that measures something, such as the lines of a code block, puts the size in its finding's score.
fn size(finding: &Finding) -> Option<u64> {
    finding.score.map(|score| score as u64)
}
