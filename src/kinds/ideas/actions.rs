//! The five things that can be done with an idea, as edits.

use itertools::Itertools;

use super::layout::{self, DONE, SPECS};
use crate::analysis::{merge, secret};
use crate::dream::{Action, Base, Edit, Evidence};
use crate::kinds::Step;
use crate::note::link::{Link, Style, rerouted};
use crate::note::text::{self, clip};
use crate::note::{Note, NotePath};
use crate::store::Snapshot;

pub const ALL: [Action; 5] = [Action::Archive, Action::Merge, Action::Promote, Action::MarkBlog, Action::Keep];
pub const BLOG_MARKER: &str = "<!-- ctx-dream: blog-candidate -->";
const SPEC_SECTIONS: [&str; 4] = ["Problem", "Proposal", "Out of scope", "Acceptance"];

pub fn edits(action: Action, ideas: &[&Note], live: &Snapshot) -> Vec<Edit> {
    match (action, ideas) {
        (Action::Archive, _) => {
            // The parts of one idea keep their folder, since half of them are called `design.md`.
            let keeps_folder = ideas.iter().any(|idea| layout::is_part(&idea.path));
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

pub fn summary(idea: &Note) -> Evidence {
    Evidence::on(
        &idea.path,
        secret::mask(&format!("summary: {}", clip(&idea.gist().unwrap_or_else(|| idea.title().into()), 160))),
    )
}

pub fn spec_path(idea: &NotePath) -> NotePath {
    NotePath::known(&format!("{SPECS}/{}.md", layout::name_of(idea)))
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

/// Says so if a change would carry text from a git-ignored idea to a path that git sees.
pub fn leak(step: &Step) -> Option<String> {
    let changed = step.after.changed_since(step.before);
    let placed = changed
        .iter()
        .filter_map(|path| Some((step.after.get(path), step.project.relative(&path.on_disk(&step.store.root))?)))
        .collect_vec();
    placed.iter().find(|(after, _)| after.is_none())?;
    let project = step.project;
    let ignored = project.ignored(&placed.iter().map(|(_, place)| place.as_str()).collect_vec());
    let is_private = |place: &NotePath| ignored.contains(place.as_str()) && !project.tracks(place.as_str());
    let (_, source) = placed.iter().find(|(after, place)| after.is_none() && is_private(place))?;
    let gains_text =
        |note: &Note| step.before.get(&note.path).is_none_or(|before| before.facts().len() < note.facts().len());
    let (_, public) =
        placed.iter().find(|(after, place)| after.is_some_and(|note| gains_text(note)) && !is_private(place))?;
    Some(format!("git ignores {source} but not {public}, so this would make private text public"))
}
