//! The five things that can be done with an idea, as edits.

use itertools::Itertools;

use super::{DONE, SPECS, triage};
use crate::dream::{Action, Base, Choice, Edit, Proposal};
use crate::evidence::merge;
use crate::kinds::{OpenStore, Step};
use crate::note::link::{Link, Style, rerouted};
use crate::note::{Note, NotePath, text};
use crate::store::Snapshot;

pub const ALL: [Action; 5] = [Action::Archive, Action::Merge, Action::Promote, Action::MarkBlog, Action::Keep];
pub const BLOG_MARKER: &str = "<!-- ctx-dream: blog-candidate -->";
const SPEC_SECTIONS: [&str; 4] = ["Problem", "Proposal", "Out of scope", "Acceptance"];

pub fn edits(action: Action, ideas: &[&Note], live: &Snapshot) -> Vec<Edit> {
    match (action, ideas) {
        (Action::Archive, _) => {
            // The parts of one idea keep their folder, since half of them are called `design.md`.
            let keeps_folder = ideas.iter().any(|idea| triage::is_part(&idea.path));
            let to = |path: &NotePath| {
                NotePath::known(&format!("{DONE}/{}", if keeps_folder { path.as_str() } else { path.file_name() }))
            };
            ideas.iter().map(|idea| Edit::Move { path: idea.path.clone(), to: to(&idea.path) }).collect()
        }
        (Action::MarkBlog, _) => {
            let mark = |idea: &&Note| Edit::Rewrite {
                path: idea.path.clone(),
                base: Base::Known(idea.hash()),
                text: text::append_lines(&idea.text, &format!("{BLOG_MARKER}\n")),
            };
            ideas.iter().filter(|idea| !idea.text.contains(BLOG_MARKER)).map(mark).collect()
        }
        (Action::Merge, [survivor, losers @ ..]) if !losers.is_empty() => {
            merge::edits(survivor, losers, merge::draft(survivor, losers, &[]).text)
        }
        (Action::Merge, _) => vec![Edit::Impossible { reason: "a merge needs two ideas, and this names one".into() }],
        (Action::Promote, [first, ..]) => {
            let path = live.free_path(&spec_path(&first.path));
            vec![Edit::Create { text: spec(ideas, &path), path }]
        }
        _ => Vec::new(),
    }
}

pub fn spec_path(idea: &NotePath) -> NotePath {
    NotePath::known(&format!("{SPECS}/{}.md", triage::name_of(idea)))
}

/// All of the ideas' text, with `___` for what they do not say.
fn spec(ideas: &[&Note], path: &NotePath) -> String {
    let bodies = ideas.iter().map(|idea| without_private_links(idea)).enumerate().map(|(at, idea)| {
        let title = idea.outline().headings.first().filter(|first| {
            at == 0 && first.level == 1 && idea.text[idea.body_start()..first.span.start].trim().is_empty()
        });
        let body = rerouted(&idea, &(title.map_or(idea.body_start(), |title| title.span.end)..idea.text.len()), path);
        let description = idea.field("description").or(idea.field("summary"));
        description.into_iter().chain([body.replace(BLOG_MARKER, "").replace("\r\n", "\n").trim()]).join("\n\n")
    });
    let body = bodies.collect_vec().join("\n\n");
    let lacks = |title: &&str| ideas.iter().all(|idea| idea.outline().section(title).is_none());
    let is_sectioned = ideas.iter().any(|idea| idea.outline().headings.iter().any(|heading| heading.level == 2));
    let sections = SPEC_SECTIONS
        .into_iter()
        .filter(lacks)
        .map(|title| format!("## {title}\n\n{}", if title == "Proposal" && !is_sectioned { &body } else { "___" }));
    let head = [format!("# {}", ideas[0].title()), "Status: draft".into()];
    head.into_iter().chain(is_sectioned.then(|| body.clone())).chain(sections).join("\n\n") + "\n"
}

/// Whoever reads a spec cannot follow a link into the ideas, so only its words stay.
fn without_private_links(idea: &Note) -> Note {
    let is_private = |link: &&Link| link.style == Style::Inline && link.path().is_some_and(|path| !path.is_outside());
    let words =
        idea.links().iter().filter(is_private).map(|link| (link.whole.clone(), idea.at(&link.label).to_owned()));
    Note::new(idea.path.clone(), text::splice(&idea.text, words.collect()))
}

/// Any of the five can take the place of another, as long as the ideas are as they were.
pub fn choices(open: &OpenStore, proposal: &Proposal) -> Vec<Choice> {
    let Ok(live) = open.live() else { return Vec::new() };
    let ideas: Option<Vec<_>> = proposal
        .targets
        .iter()
        .map(|path| live.get(path).map(AsRef::as_ref).filter(|idea| triage::is_idea(&idea.path)))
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

/// Says so if a change would carry text from a git-ignored idea to a path that git sees.
pub fn leak(step: &Step) -> Option<String> {
    let changed = step.after.changed_since(step.before);
    let placed =
        changed.iter().filter_map(|path| Some((step.after.get(path), step.open.place_of(path)?))).collect_vec();
    placed.iter().find(|(after, _)| after.is_none())?;
    let project = &step.open.project;
    let ignored = project.ignored(&placed.iter().map(|(_, place)| place.as_str()).collect_vec());
    let is_private = |place: &NotePath| ignored.contains(place.as_str()) && !project.tracks(place.as_str());
    let (_, source) = placed.iter().find(|(after, place)| after.is_none() && is_private(place))?;
    let gains_text =
        |note: &Note| step.before.get(&note.path).is_none_or(|before| before.facts().len() < note.facts().len());
    let (_, public) =
        placed.iter().find(|(after, place)| after.is_some_and(|note| gains_text(note)) && !is_private(place))?;
    Some(format!("git ignores {source} but not {public}, so this would make private text public"))
}
