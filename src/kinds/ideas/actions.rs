//! The five things that can be done with an idea, as edits.
//!
//! None of them drops what an idea says: it is moved, merged, copied into a spec, marked, or left alone.

use super::layout::{self, DONE, SPECS};
use super::spec;
use crate::analysis::{merge, secret};
use crate::dream::{Action, Base, Edit, Evidence};
use crate::note::text::{self, clip};
use crate::note::{Note, NotePath};
use crate::store::Snapshot;

pub use super::layout::BLOG_MARKER;

pub const ALL: [Action; 5] = [Action::Archive, Action::Merge, Action::Promote, Action::MarkBlog, Action::Keep];

/// A summary is clipped at this many characters, which is about two lines on a screen.
const LONGEST_SUMMARY: usize = 160;

/// The edits that carry out `action` on `ideas`. The first idea survives a merge, and gives a spec its name.
pub fn edits(action: Action, ideas: &[&Note], live: &Snapshot) -> Vec<Edit> {
    match action {
        Action::Archive => archive(ideas),
        Action::Merge => merge_into_first(ideas),
        Action::Promote => promote(ideas, live),
        Action::MarkBlog => mark_for_blog(ideas),
        _ => Vec::new(),
    }
}

fn archive(ideas: &[&Note]) -> Vec<Edit> {
    // The parts of an idea keep their folder, since a name such as `design.md` says nothing without it.
    let keeps_folder = ideas.iter().any(|idea| layout::is_part(&idea.path));
    let mut edits = Vec::new();
    for idea in ideas {
        let within_done = if keeps_folder { idea.path.as_str() } else { idea.path.file_name() };
        edits.push(Edit::Move { path: idea.path.clone(), to: NotePath::known(&format!("{DONE}/{within_done}")) });
    }
    edits
}

fn merge_into_first(ideas: &[&Note]) -> Vec<Edit> {
    match ideas {
        [survivor, others @ ..] if !others.is_empty() => {
            let draft = merge::draft(survivor, others, &[]);
            merge::edits(survivor, others, draft.text)
        }
        _ => vec![Edit::Impossible { reason: "a merge needs two ideas, and this names one".into() }],
    }
}

fn promote(ideas: &[&Note], live: &Snapshot) -> Vec<Edit> {
    let Some(first) = ideas.first() else { return Vec::new() };
    let path = live.free_path(&spec_path(&first.path));
    let text = spec::draft(first.title(), ideas, &path);
    vec![Edit::Create { path, text }]
}

fn mark_for_blog(ideas: &[&Note]) -> Vec<Edit> {
    let mut edits = Vec::new();
    for idea in ideas.iter().filter(|idea| !idea.text.contains(BLOG_MARKER)) {
        let text = text::append_lines(&idea.text, &format!("{BLOG_MARKER}\n"));
        edits.push(Edit::Rewrite { path: idea.path.clone(), base: Base::Known(idea.hash()), text });
    }
    edits
}

/// What an idea is about, as evidence for a proposal.
pub fn summary(idea: &Note) -> Evidence {
    let gist = idea.gist().unwrap_or_else(|| idea.title().to_owned());
    let summary = format!("summary: {}", clip(&gist, LONGEST_SUMMARY));
    Evidence::on(&idea.path, secret::mask(&summary))
}

/// Where the spec for `idea` goes, if that path is free.
pub fn spec_path(idea: &NotePath) -> NotePath {
    NotePath::known(&format!("{SPECS}/{}.md", layout::name_of(idea)))
}
