//! The reviewer's changes to a proposal.

use std::collections::BTreeSet;
use std::mem;

use serde::{Deserialize, Serialize};

use super::{Action, Proposal};
use crate::note::NotePath;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Amendment {
    pub rationale: Option<String>,
    /// With `keep`, it picks a [`Choice`].
    pub action: Option<Action>,
    pub keep: Option<NotePath>,
    /// The keys of members that were unticked.
    pub left_out: BTreeSet<String>,
    pub retouches: Vec<ReviewerEdit>,
    pub note: Option<String>,
    /// Edits made to one choice's text mean nothing for another's, so they wait here until it is chosen again.
    pub set_aside: Vec<SetAside>,
}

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

    /// Whether accepting with it is more than accepting the proposal.
    pub fn amends(&self) -> bool {
        !Self { note: None, set_aside: Vec::new(), ..self.clone() }.is_empty()
    }

    pub fn has_edits(&self) -> bool {
        !self.retouches.is_empty() || !self.set_aside.is_empty()
    }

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

    pub fn choose(&mut self, proposal: &Proposal, action: Action, keep: Option<NotePath>) {
        let left = SetAside { action: self.action, keep: self.keep.take(), retouches: mem::take(&mut self.retouches) };
        self.set_aside.extend(Some(left).filter(|left| !left.retouches.is_empty()));
        let action = Some(action).filter(|action| *action != proposal.action);
        let own = self.set_aside.extract_if(.., |aside| (aside.action, &aside.keep) == (action, &keep));
        self.retouches = own.flat_map(|aside| aside.retouches).collect();
        (self.action, self.keep) = (action, keep);
    }

    pub fn retouch(&mut self, path: &NotePath, shown: &str, text: String) {
        match self.retouches.iter_mut().find(|earlier| earlier.path == *path && earlier.text == shown) {
            Some(earlier) => earlier.text = text,
            None => self.retouches.push(ReviewerEdit { path: path.clone(), shown: shown.to_owned(), text }),
        }
        self.retouches.retain(|retouch| retouch.shown != retouch.text);
    }
}
