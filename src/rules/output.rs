//! What rules give back.
//!
//! A rule can add to its [`Output`] and cannot read from it. The registry gathers the [`Results`] for the pipeline.

use rayon::prelude::*;

use super::ranking::{Draft, Proposer, Ranking};
use super::request::Request;
use crate::dream::{Finding, Proposal};

#[derive(Default)]
pub struct Results<'a> {
    pub findings: Vec<Finding>,
    /// Those of one rule are best first.
    pub drafts: Vec<Draft>,
    /// Each with the rule that the answer will be proposed under.
    pub requests: Vec<(Proposer, Request<'a>)>,
    /// What is said once about the whole store.
    pub remarks: Vec<String>,
}

impl Results<'_> {
    pub(super) fn append(&mut self, other: Self) {
        self.findings.extend(other.findings);
        self.drafts.extend(other.drafts);
        self.requests.extend(other.requests);
        self.remarks.extend(other.remarks);
    }
}

pub struct Output<'a> {
    proposer: Proposer,
    results: Results<'a>,
}

impl<'a> Output<'a> {
    /// What `rule` adds to a new output.
    pub(super) fn collect(proposer: Proposer, rule: impl FnOnce(&mut Self)) -> Results<'a> {
        let mut output = Self { proposer, results: Results::default() };
        rule(&mut output);
        output.results
    }

    pub fn find(&mut self, finding: Finding) {
        self.results.findings.push(finding);
    }

    pub fn propose(&mut self, proposal: Proposal) {
        self.propose_ranked(self.proposer.ranking, proposal);
    }

    /// For a case that weighs more or less than the rule's others, or that belongs in another batch.
    pub fn propose_ranked(&mut self, ranking: Ranking, proposal: Proposal) {
        self.results.drafts.push(Draft { ranking, ..self.proposer.draft(proposal) });
    }

    /// A finding, and the proposal that mends it.
    pub fn mend(&mut self, finding: Finding, proposal: Proposal) {
        self.find(finding);
        self.propose(proposal);
    }

    /// A question for the model. It is dropped if the pass has none.
    pub fn ask(&mut self, request: Request<'a>) {
        self.results.requests.push((self.proposer.clone(), request));
    }

    pub fn remark(&mut self, remark: impl Into<String>) {
        self.results.remarks.push(remark.into());
    }

    /// Runs `check` on every item, on all cores, and keeps the order.
    pub fn in_parallel<T: Sync>(&mut self, items: &[T], check: impl Fn(&T, &mut Self) + Sync) {
        let empty = || Self { proposer: self.proposer.clone(), results: Results::default() };
        let parts = items.par_iter().fold(empty, |mut part, item| {
            check(item, &mut part);
            part
        });
        for part in parts.collect::<Vec<_>>() {
            self.results.append(part.results);
        }
    }
}
