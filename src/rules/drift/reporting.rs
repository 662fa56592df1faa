//! Turning what the shared analyses found into the findings and proposals of one rule.

use crate::analysis::citation::Citation;
use crate::dream::{Evidence, Finding, Severity};
use crate::rules::shared::citations::Cited;
use crate::rules::shared::drift::{Claim, Fault, Standing};
use crate::rules::{Context, Output, Ranking, Rule};

/// One finding for each place. It is a minor one if the note may be right as it stands.
pub fn findings<'a>(rule: &'a Rule, cited: &'a Cited, message: String) -> impl Iterator<Item = Finding> + 'a {
    let severity = if cited.doubt.is_some() { Severity::Note } else { rule.severity };
    let at = move |citation: &Citation| rule.at(cited.note, citation.outer.start, &message).about(cited.written());
    let proof = || cited.status.commit().map(|commit| Evidence::said(&commit.subject).by_commit(&commit.id));
    cited.all.iter().map(at).map(move |finding| finding.rated(severity).unfixed_since(cited.doubt).proved_by(proof()))
}

/// Reports each claim that has this `fault`, and proposes its fix.
pub fn report_and_fix(rule: &Rule, fault: Fault, context: &Context, out: &mut Output) {
    let claims = context.drift.claims.iter().filter(|claim| claim.fault == fault);
    for finding in claims.filter_map(|claim| finding(rule, claim)) {
        out.find(finding);
    }
    fix(fault, context, out);
}

pub fn fix(fault: Fault, context: &Context, out: &mut Output) {
    for fix in context.drift.fixes.iter().filter(|fix| fix.fault == fault) {
        out.propose_ranked(Ranking::by_note(fix.exposure), fix.proposal.clone());
    }
}

fn finding(rule: &Rule, claim: &Claim) -> Option<Finding> {
    let (severity, doubt) = match claim.standing {
        Standing::Stale(_) => (rule.severity, None),
        Standing::Doubted(doubt) if doubt.makes_it_no_claim() => return None,
        Standing::Doubted(doubt) => (Severity::Note, Some(doubt)),
        Standing::Minor => (Severity::Note, None),
    };
    let finding = rule.at(claim.note, claim.mention.span.start, claim.statement()).unfixed_since(doubt);
    let finding = finding.proved_by(claim.proof.iter().cloned());
    Some(Finding { suggestion: claim.suggestion.clone(), ..finding.about(&claim.subject).rated(severity) })
}
