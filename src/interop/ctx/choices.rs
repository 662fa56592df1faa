//! What amending can do with an idea instead.

use itertools::Itertools;

use crate::dream::{Action, Choice, Edit, Proposal};
use crate::kinds::ideas::actions::{ALL, edits};
use crate::kinds::ideas::layout;
use crate::workspace::OpenStore;

/// Any of the five can take the place of another, as long as the ideas are as they were.
pub fn choices(open: &OpenStore, proposal: &Proposal) -> Vec<Choice> {
    let Ok(live) = open.live() else { return Vec::new() };
    let ideas: Option<Vec<_>> = proposal
        .targets
        .iter()
        .map(|path| live.get(path).map(AsRef::as_ref).filter(|idea| layout::is_idea(&idea.path)))
        .collect();
    let Some(ideas) = ideas.filter(|ideas| !ideas.is_empty() && ALL.contains(&proposal.action)) else {
        return Vec::new();
    };
    let guards = proposal.edits().filter_map(Edit::guard).collect_vec();
    let labels = [
        (Action::Archive, "move it to done/"),
        (Action::Merge, "merge them into the first"),
        (Action::Promote, "draft a public spec from it"),
        (Action::MarkBlog, "mark it as a blog candidate"),
    ];
    let offered = labels
        .into_iter()
        .filter(|(action, _)| *action != proposal.action && (*action != Action::Merge || ideas.len() > 1));
    offered
        .map(|(action, label)| Choice::new(action, label, [guards.clone(), edits(action, &ideas, live)].concat()))
        .collect()
}
