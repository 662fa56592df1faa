//! A verdict on each idea that is new or has changed.
//!
//! Every such idea gets exactly one, so exactly one of the rules for ideas makes a proposal about it.

mod ground;
mod idea;
mod verdict;

use std::cmp::Reverse;

use itertools::Itertools;

use crate::dream::{Edit, Evidence, Proposal};
use crate::kinds::ideas::actions;
use crate::note::text;
use crate::rules::Pass;
use ground::Ground;
use idea::Idea;
pub use verdict::Verdict;

pub struct Triaged<'a> {
    pub idea: Idea<'a>,
    pub ground: Ground<'a>,
    pub verdict: Verdict,
}

/// The surest verdict first.
pub fn triage<'a>(pass: &Pass<'a>) -> Vec<Triaged<'a>> {
    let ideas = idea::due(pass);
    if ideas.is_empty() {
        return Vec::new();
    }
    let grounds = ground::of_all(pass, &ideas);
    let with_grounds = ideas.into_iter().zip(grounds);
    let triaged = with_grounds.map(|(idea, ground)| Triaged { verdict: Verdict::on(&idea, &ground), idea, ground });
    triaged.sorted_by_key(|triaged| Reverse(triaged.verdict.confidence)).collect()
}

impl Triaged<'_> {
    /// The proposal that carries out our own verdict.
    pub fn proposal(&self, pass: &Pass) -> Proposal {
        self.proposal_for(pass, &self.verdict, None)
    }

    /// `spec` is a model's text for the spec, should the verdict be to promote the idea.
    pub fn proposal_for(&self, pass: &Pass, verdict: &Verdict, spec: Option<&str>) -> Proposal {
        let notes = &self.idea.notes;
        let mut edits = actions::edits(verdict.action, notes, pass.live);
        if let (Some(Edit::Create { text, .. }), Some(spec)) = (edits.first_mut(), spec) {
            *text = text::append_lines(spec, "");
        }
        let why_now = if pass.focus.taken_up_before.contains(&self.idea.lead().path) {
            "why now: it has changed since it was last triaged"
        } else {
            "why now: it is new since the last pass"
        };
        let targets = notes.iter().map(|note| &note.path).collect_vec();
        let whole_text = notes.iter().map(|note| &note.text).join("");
        let evidence =
            verdict.evidence.iter().cloned().chain([actions::summary(self.idea.lead()), Evidence::said(why_now)]);
        let proposal = Proposal::new(verdict.action, &targets, &whole_text, &verdict.rationale)
            .labelled(&self.idea.name)
            .editing(notes.iter().map(|note| Edit::expect(note)).chain(edits))
            .backed(verdict.confidence, evidence);
        Proposal { class: Some(verdict.class), ..proposal }
    }
}
