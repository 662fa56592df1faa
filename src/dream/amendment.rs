//! The reviewer's changes to a proposal.
//!
//! An amendment is kept apart from its proposal, which it never alters. Text that the reviewer wrote for one choice is
//! set aside when another is picked, and is never dropped.

use std::collections::BTreeSet;
use std::mem;

use serde::{Deserialize, Serialize};

use super::{Action, Proposal};
use crate::note::NotePath;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Amendment {
    /// The reviewer's wording, in place of the proposal's.
    pub rationale: Option<String>,
    /// With `keep`, it picks one of the proposal's choices. `None` stands for the proposal's own action.
    pub action: Option<Action>,
    /// The side that wins, in a `resolve`.
    pub keep: Option<NotePath>,
    /// The keys of members that were unticked.
    pub left_out: BTreeSet<String>,
    /// The keys of hunks that were unticked.
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub hunks_left_out: BTreeSet<String>,
    /// The reviewer's edits to the text that the picked choice would write, oldest first.
    pub retouches: Vec<ReviewerEdit>,
    /// A remark to go with the decision.
    pub note: Option<String>,
    /// Edits made to one choice's text mean nothing for another's, so they wait here until it is chosen again.
    pub set_aside: Vec<SetAside>,
    /// On disk only: how many entries the ledger had when it was saved. No earlier decision can have used it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ledger_length: Option<usize>,
}

/// The reviewer's edits for a choice that is not the picked one.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SetAside {
    action: Option<Action>,
    keep: Option<NotePath>,
    retouches: Vec<ReviewerEdit>,
}

/// The reviewer was shown `shown` as a file's new text, and made it `text`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ReviewerEdit {
    pub path: NotePath,
    pub shown: String,
    pub text: String,
}

impl Amendment {
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// The action that was picked from the proposal's own and its choices.
    pub fn chosen(&self, proposal: &Proposal) -> Action {
        self.action.unwrap_or(proposal.action)
    }

    /// What accepting does. `keep` changes no note, so with an edit of the reviewer's it is a `revise`.
    pub fn outcome(&self, proposal: &Proposal) -> Action {
        match self.chosen(proposal) {
            Action::Keep if !self.retouches.is_empty() => Action::Revise,
            action => action,
        }
    }

    /// Whether accepting with it differs from accepting the proposal. A remark and edits set aside make no difference.
    pub fn amends(&self) -> bool {
        let Self {
            rationale,
            action,
            keep,
            retouches,
            left_out: _,
            hunks_left_out: _,
            note: _,
            set_aside: _,
            ledger_length: _,
        } = self;
        rationale.is_some() || action.is_some() || keep.is_some() || self.is_partial() || !retouches.is_empty()
    }

    /// Whether only a part of the proposal would be accepted.
    pub fn is_partial(&self) -> bool {
        !self.left_out.is_empty() || !self.hunks_left_out.is_empty()
    }

    /// Whether the reviewer has edited the text of any choice.
    pub fn has_edits(&self) -> bool {
        !self.retouches.is_empty() || !self.set_aside.is_empty()
    }

    /// The reviewer's edits for the picked choice, and then those that were set aside.
    pub fn into_edits(self) -> Vec<ReviewerEdit> {
        self.retouches.into_iter().chain(self.set_aside.into_iter().flat_map(|aside| aside.retouches)).collect()
    }

    /// Names the choices that have edits set aside.
    pub fn edited_choices(&self, proposal: &Proposal) -> impl Iterator<Item = String> {
        self.set_aside.iter().map(|aside| match &aside.keep {
            Some(path) => format!("“{path} is right”"),
            None => aside.action.unwrap_or(proposal.action).to_string(),
        })
    }

    /// Picks a choice. The edits for the previous one are set aside, and those for this one are taken up again.
    pub fn choose(&mut self, proposal: &Proposal, action: Action, keep: Option<NotePath>) {
        if !self.retouches.is_empty() {
            let retouches = mem::take(&mut self.retouches);
            self.set_aside.push(SetAside { action: self.action, keep: self.keep.take(), retouches });
        }
        self.action = if action == proposal.action { None } else { Some(action) };
        self.keep = keep;
        let taken_up = self.set_aside.extract_if(.., |aside| aside.action == self.action && aside.keep == self.keep);
        self.retouches = taken_up.flat_map(|aside| aside.retouches).collect();
    }

    /// Records that the reviewer changed `shown` into `text`.
    ///
    /// An edit of an earlier edit's result is folded into that edit. One that ends where it began is forgotten.
    pub fn retouch(&mut self, path: &NotePath, shown: &str, text: String) {
        match self.retouches.iter_mut().find(|earlier| earlier.path == *path && earlier.text == shown) {
            Some(earlier) => earlier.text = text,
            None => self.retouches.push(ReviewerEdit { path: path.clone(), shown: shown.to_owned(), text }),
        }
        self.retouches.retain(|retouch| retouch.shown != retouch.text);
    }
}
