//! What the reducers are given to judge: a proposal, and what accepting it would do.
//!
//! The plan and the loss must have been worked out from the same `live` snapshot.

use crate::analysis::loss::Loss;
use crate::dream::{Action, Proposal};
use crate::note::Note;
use crate::plan::{Op, Plan};
use crate::project::code;
use crate::store::Snapshot;
use crate::workspace::OpenStore;

pub struct Case<'a> {
    pub open: &'a OpenStore,
    pub live: &'a Snapshot,
    pub proposal: &'a Proposal,
    pub plan: &'a Plan,
    pub loss: &'a Loss,
    /// The other proposals of its dream.
    pub siblings: &'a [Proposal],
}

/// A note that a merge deletes, and the note that it goes into. Both are as they stand before the merge.
pub struct MergedPair<'a> {
    pub loser: &'a Note,
    pub survivor: &'a Note,
    /// The notes that go into the same survivor ahead of this one.
    pub fellows: Vec<&'a Note>,
}

impl Case<'_> {
    pub fn deleted_notes(&self) -> impl Iterator<Item = &Note> {
        let deletions = self.plan.changes.iter().filter(|change| change.op() == Op::Delete);
        deletions.filter_map(|change| change.before.as_deref())
    }

    /// Whether a commit in the evidence took `name` out of the file that it gives. Git is asked, not the evidence's text.
    pub fn shows_removal_of(&self, name: &str) -> bool {
        let evidence = self.proposal.evidence.iter().filter(|piece| piece.text.contains(name));
        let mut places = evidence.filter_map(|piece| piece.commit.as_ref().zip(piece.file.as_ref()));
        places.any(|(commit, file)| {
            let before = self.open.project.contents(&format!("{commit}^"), &[file.as_str()]).pop().flatten();
            before.is_some_and(|text| code::holds(&text, name))
        })
    }

    /// A proposal that is no merge has none.
    pub fn merged_pairs(&self) -> Vec<MergedPair<'_>> {
        if self.proposal.action != Action::Merge {
            return Vec::new();
        }
        let mut pairs: Vec<MergedPair> = Vec::new();
        for (deleted, successor) in self.proposal.deletions() {
            if let Some(loser) = self.live.get(deleted)
                && let Some(survivor) = successor.and_then(|path| self.live.get(path))
            {
                let earlier = pairs.iter().filter(|pair| pair.survivor.path == survivor.path);
                let fellows = earlier.map(|pair| pair.loser).collect();
                pairs.push(MergedPair { loser, survivor, fellows });
            }
        }
        pairs
    }
}
