//! What the analysts give back.

use rayon::prelude::*;

use super::request::Request;
use crate::dream::{Finding, Proposal, Rule};

/// A proposal that the reducers have not seen yet.
pub struct Draft {
    pub rule: &'static Rule,
    pub proposal: Proposal,
}

#[derive(Default)]
pub struct Harvest<'a> {
    pub findings: Vec<Finding>,
    /// Within a rule, best first.
    pub drafts: Vec<Draft>,
    pub requests: Vec<Request<'a>>,
    /// Said once about the whole store.
    pub remarks: Vec<String>,
}

impl Harvest<'_> {
    pub fn find(&mut self, finding: Finding) {
        self.findings.push(finding);
    }

    pub fn propose(&mut self, rule: &'static Rule, proposal: Proposal) {
        self.drafts.push(Draft { rule, proposal: Proposal { origin: rule.name.into(), ..proposal } });
    }

    /// A finding, and the proposal that mends it.
    pub fn mend(&mut self, finding: Finding, proposal: Proposal) {
        self.propose(finding.old, proposal);
        self.find(finding);
    }

    /// Runs `audit` on every item, on all cores, and keeps the order.
    pub fn add_each<T: Sync>(&mut self, items: &[T], audit: impl Fn(&T, &mut Self) + Sync) {
        let parts = items.par_iter().fold(Self::default, |mut part, item| {
            audit(item, &mut part);
            part
        });
        *self = std::mem::take(self).and(parts.reduce(Self::default, Self::and));
    }

    pub fn and(mut self, other: Self) -> Self {
        self.findings.extend(other.findings);
        self.drafts.extend(other.drafts);
        self.requests.extend(other.requests);
        self.remarks.extend(other.remarks);
        self
    }
}
