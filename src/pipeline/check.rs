//! A pass that only reports. It reads every note, whatever earlier passes took up, and writes nothing.

use std::cmp::Ordering;

use anyhow::Result;
use itertools::Itertools;

use super::{baseline, rank, restraint};
use crate::dream::{Finding, Proposal};
use crate::note::NotePath;
use crate::note::text::count;
use crate::provider::Progress;
use crate::rules::{self, Context, Judges, Pass, Results};
use crate::workspace::{Focus, OpenStore, Options};

#[derive(Clone, Copy)]
pub enum CheckFor {
    Findings,
    /// This takes longer, since each proposal is planned and vetted.
    FindingsAndProposals,
}

pub struct Checked {
    /// By group, then by rule, the highest score first.
    pub findings: Vec<Finding>,
    /// What a dream would propose.
    pub proposals: Vec<Proposal>,
    pub remarks: Vec<String>,
    is_of_nothing: bool,
}

impl Checked {
    /// "1 error, 3 warnings"
    pub fn tally(&self) -> String {
        if self.findings.is_empty() {
            return if self.is_of_nothing { "no note was read" } else { "no findings" }.into();
        }
        let counts = self.findings.iter().map(|finding| finding.severity).sorted().dedup_with_count();
        counts.map(|(times, severity)| count(times, severity.noun())).join(", ")
    }
}

pub fn check(open: &OpenStore, options: &Options, wanted: CheckFor, progress: &Progress) -> Result<Checked> {
    let pass = Pass::new(open, options, Focus::default(), Judges::RulesOnly)?;
    let context = Context::prepare(&pass, progress, || baseline::read(open))?;
    let Results { mut findings, drafts, remarks, .. } = rules::run(&context);
    findings.sort_by(report_order);
    let proposals = match wanted {
        CheckFor::Findings => Vec::new(),
        CheckFor::FindingsAndProposals => rank::select(open, &pass, drafts, Vec::new(), None)?.proposals,
    };
    Ok(Checked { findings, proposals, remarks, is_of_nothing: pass.live.notes().next().is_none() })
}

/// All that the rules find, with the default options.
pub fn findings(open: &OpenStore, progress: &Progress) -> Result<Vec<Finding>> {
    Ok(check(open, &Options::default(), CheckFor::Findings, progress)?.findings)
}

fn report_order(a: &Finding, b: &Finding) -> Ordering {
    let by_rule = (a.group, a.rule).cmp(&(b.group, b.rule));
    let by_score = b.score.unwrap_or(0.0).total_cmp(&a.score.unwrap_or(0.0));
    by_rule.then(by_score).then_with(|| (&a.path, a.line).cmp(&(&b.path, b.line)))
}

/// The fix that its rule has for one finding, even where a dream would leave that alone or has been told to.
pub fn fix_for(open: &OpenStore, finding: &Finding) -> Result<Option<Proposal>> {
    let options = Options { rules: vec![finding.rule.to_owned()], strict: true, limit: 0, ..Options::default() };
    let mut pass = Pass::new(open, &options, Focus::default(), Judges::RulesOnly)?;
    pass.declined = Default::default();
    let context = Context::prepare(&pass, &Progress::default(), || baseline::read(open))?;
    let Results { findings, drafts, .. } = rules::run(&context);
    let is_only_finding_in_note = findings.iter().filter(|other| other.path == finding.path).count() <= 1;
    let mut drafts = drafts.into_iter().map(|draft| draft.proposal).collect_vec();
    let is_about_it = |path: &NotePath| *path == finding.path || finding.subject.as_deref() == Some(path.as_str());
    drafts.retain(|draft| draft.targets.iter().any(is_about_it) && restraint::allows(&pass, draft));
    let is_at_its_line = |draft: &&Proposal| {
        draft.evidence.iter().any(|piece| piece.path.as_ref() == Some(&finding.path) && piece.line == finding.line)
    };
    let is_on_its_subject =
        |draft: &&Proposal| finding.subject.as_ref().is_some_and(|subject| draft.rationale.contains(subject));
    let closest = drafts
        .iter()
        .filter(is_at_its_line)
        .max_by_key(is_on_its_subject)
        .or_else(|| drafts.iter().find(is_on_its_subject));
    let only = drafts.first().filter(|_| is_only_finding_in_note);
    Ok(closest.or(only).cloned())
}
