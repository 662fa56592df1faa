//! The other things that the reviewer can do with an idea, when amending a proposal about it.
//!
//! Any of ctx's actions can take the place of another. Each choice keeps the proposal's checks on the ideas, so it is
//! outdated if they have changed since they were judged.

use itertools::Itertools;

use crate::dream::{Action, Choice, Edit, Proposal};
use crate::kinds::ideas::{actions, layout};
use crate::note::Note;
use crate::store::Snapshot;
use crate::workspace::OpenStore;

const LABELS: [(Action, &str); 4] = [
    (Action::Archive, "move it to done/"),
    (Action::Merge, "merge them into the first"),
    (Action::Promote, "draft a public spec from it"),
    (Action::MarkBlog, "mark it as a blog candidate"),
];

pub fn other_actions(open: &OpenStore, proposal: &Proposal) -> Vec<Choice> {
    let Ok(live) = open.live() else { return Vec::new() };
    let Some(ideas) = target_ideas(proposal, live) else { return Vec::new() };
    if ideas.is_empty() || !actions::ALL.contains(&proposal.action) {
        return Vec::new();
    }
    let guards = proposal.edits().filter_map(Edit::guard).collect_vec();
    let mut choices = Vec::new();
    for (action, label) in LABELS {
        let has_nothing_to_merge = action == Action::Merge && ideas.len() == 1;
        if action == proposal.action || has_nothing_to_merge {
            continue;
        }
        let mut edits = guards.clone();
        edits.extend(actions::edits(action, &ideas, live));
        choices.push(Choice::new(action, label, edits));
    }
    choices
}

/// The proposal's targets, or `None` if any of them is gone or is no idea.
fn target_ideas<'a>(proposal: &Proposal, live: &'a Snapshot) -> Option<Vec<&'a Note>> {
    let mut ideas = Vec::new();
    for path in &proposal.targets {
        let note = live.get(path)?;
        if !layout::is_idea(&note.path) {
            return None;
        }
        ideas.push(note.as_ref());
    }
    Some(ideas)
}
