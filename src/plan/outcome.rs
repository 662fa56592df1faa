//! What planning gives: the changed files, and the store as it would be afterwards.

use super::change::{Change, Op};
use crate::dream::Forwarding;
use crate::note::NotePath;
use crate::store::Snapshot;

#[derive(Clone, Debug)]
pub struct Plan {
    /// In the order in which a reviewer should read them.
    pub changes: Vec<Change>,
    /// The whole store with the changes made.
    pub after: Snapshot,
    /// Where the links go to each note that the plan moves or deletes.
    pub forwardings: Vec<Forwarding>,
    /// The members of a batch that no longer apply: each label, and why.
    pub left_out: Vec<(String, String)>,
    /// Notes that a foreign dream replaces without saying which text it saw.
    pub unverified: Vec<NotePath>,
    /// The store before the plan, but with its pointers corrected and its secrets redacted. The loss check starts
    /// from this, since neither a wrong pointer nor a secret is a fact to keep.
    pub(super) corrected: Snapshot,
}

impl Plan {
    /// `changes` that someone has made already, and that left the store as `after`. It serves the loss check.
    pub fn carried_out(changes: Vec<Change>, after: &Snapshot) -> Self {
        let mut before = after.clone();
        let mut forwardings = Vec::new();
        for change in &changes {
            change.take_back_in(&mut before);
            if let Some(old) = change.before.as_ref().filter(|_| matches!(change.op(), Op::Move | Op::Delete)) {
                forwardings.push(Forwarding::of(old, change.after.as_ref().map(|new| new.path.clone())));
            }
        }
        let after = after.clone();
        Self { changes, after, forwardings, left_out: Vec::new(), unverified: Vec::new(), corrected: before }
    }
}
