//! Keeping the parts of a secret out of what the other rules make of its note.
//!
//! A quote is masked. A fix that would copy a part, into an index or into the dream, is not proposed: the dream after
//! the redaction makes it from clean text.

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::analysis::secret::Traces;
use crate::dream::{Action, Edit, Finding, IndexEdit, Proposal};
use crate::note::{Note, NotePath};
use crate::rules::{Pass, Results};
use crate::store::Role;

/// A note that holds a secret.
struct Holder {
    traces: Traces,
    /// Whether the secret is in the words from which an index makes the note's line.
    is_in_summary: bool,
}

struct Holders<'a> {
    by_path: FxHashMap<&'a NotePath, Holder>,
    is_any_in_summary: bool,
    /// The indexes among them. A fix to any note may take words from its hook.
    indexes: Vec<&'a NotePath>,
}

pub fn withhold_secrets(pass: &Pass, results: &mut Results) {
    if pass.with_secrets.is_empty() {
        return;
    }
    let holders = Holders::of(pass);
    for finding in results.findings.iter_mut().filter(|finding| finding.rule != super::secret::RULE.name) {
        holders.mask_finding(finding);
    }
    results.drafts.retain_mut(|draft| draft.proposal.action == Action::Redact || holders.clean(&mut draft.proposal));
}

impl Holder {
    fn of(note: &Note) -> Self {
        let traces = Traces::of(note);
        let gist = note.gist().unwrap_or_default();
        let headings = note.outline().headings.iter().map(|heading| heading.title.as_str());
        let mut summary = [note.title(), &gist].into_iter().chain(headings);
        Self { is_in_summary: summary.any(|text| traces.are_in(text)), traces }
    }

    fn is_copied_by(&self, edits: &[Edit]) -> bool {
        let is_listed = edits.iter().any(|edit| matches!(edit, Edit::Index { change: IndexEdit::List(_) }));
        (is_listed && self.is_in_summary) || self.is_quoted_in(edits)
    }

    fn is_quoted_in(&self, edits: &[Edit]) -> bool {
        serde_json::to_string(edits).is_ok_and(|json| self.traces.are_in(&json))
    }
}

impl<'a> Holders<'a> {
    fn of(pass: &Pass<'a>) -> Self {
        let by_path: FxHashMap<_, _> =
            pass.with_secrets.par_iter().map(|&note| (&note.path, Holder::of(note))).collect();
        let indexes = pass.with_secrets.iter().filter(|note| pass.is(note, Role::Index));
        Self {
            is_any_in_summary: by_path.values().any(|holder| holder.is_in_summary),
            indexes: indexes.map(|&note| &note.path).collect(),
            by_path,
        }
    }

    fn mask_finding(&self, finding: &mut Finding) {
        let Some(holder) = self.by_path.get(&finding.path) else { return };
        for text in [&mut finding.message].into_iter().chain(&mut finding.subject).chain(&mut finding.suggestion) {
            holder.traces.mask(text);
        }
    }

    /// Takes the members that must wait out of `proposal`, and masks its words. Says whether it can still be made.
    fn clean(&self, proposal: &mut Proposal) -> bool {
        proposal.members.retain(|member| {
            let mut holders = member.paths().filter_map(|path| self.by_path.get(path));
            !holders.any(|holder| holder.is_copied_by(&member.edits)) && !self.is_copied_from_afar(&member.edits)
        });
        let cited = proposal.evidence.iter().filter_map(|evidence| evidence.path.as_ref());
        let holders: FxHashMap<_, _> =
            proposal.targets.iter().chain(cited).filter_map(|path| self.by_path.get_key_value(path)).collect();
        for holder in holders.values() {
            if proposal.choices.iter().any(|choice| holder.is_copied_by(&choice.edits)) {
                return false;
            }
            for text in words_of(proposal) {
                holder.traces.mask(text);
            }
        }
        !proposal.members.is_empty()
    }

    /// Whether `edits` would copy a secret from a note that they do not name.
    fn is_copied_from_afar(&self, edits: &[Edit]) -> bool {
        if self.indexes.iter().filter_map(|path| self.by_path.get(path)).any(|index| index.is_quoted_in(edits)) {
            return true;
        }
        edits.iter().any(|edit| match edit {
            Edit::Index { change: IndexEdit::Refresh } => self.is_any_in_summary,
            Edit::Index { change: IndexEdit::Fit { .. } } => !self.indexes.is_empty(),
            _ => false,
        })
    }
}

/// All that a proposal says to the reviewer.
fn words_of(proposal: &mut Proposal) -> Vec<&mut String> {
    let mut words = vec![&mut proposal.label, &mut proposal.rationale];
    words.extend(proposal.evidence.iter_mut().map(|evidence| &mut evidence.text));
    words.extend(proposal.members.iter_mut().map(|member| &mut member.label));
    words.extend(proposal.choices.iter_mut().map(|choice| &mut choice.label));
    words.extend(&mut proposal.notices);
    words
}
