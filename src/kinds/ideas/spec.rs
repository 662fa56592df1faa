//! Drafting a spec from ideas.
//!
//! The draft holds all of the ideas' text and invents none. A section that they do not fill is left as `___`.

use itertools::Itertools;

use super::layout::BLOG_MARKER;
use crate::note::link::{Style, rerouted};
use crate::note::{Note, NotePath, text};

/// The sections that every spec has.
const SECTIONS: [&str; 4] = ["Problem", PROPOSAL, "Out of scope", "Acceptance"];
/// The section that takes the ideas' text if that has no sections of its own.
const PROPOSAL: &str = "Proposal";
const BLANK: &str = "___";

/// The text of the spec at `path`. `title` is that of the first idea.
pub fn draft(title: &str, ideas: &[&Note], path: &NotePath) -> String {
    let body = combined_text(ideas, path);
    let has_own_sections = ideas.iter().any(|idea| idea.outline().headings.iter().any(|heading| heading.level == 2));

    let mut paragraphs = vec![format!("# {title}"), "Status: draft".to_owned()];
    if has_own_sections {
        paragraphs.push(body.clone());
    }
    for section in SECTIONS {
        if ideas.iter().any(|idea| idea.outline().section(section).is_some()) {
            continue;
        }
        let content = if section == PROPOSAL && !has_own_sections { &body } else { BLANK };
        paragraphs.push(format!("## {section}\n\n{content}"));
    }
    paragraphs.join("\n\n") + "\n"
}

/// The description and the body of each idea, with their links written from `path`.
fn combined_text(ideas: &[&Note], path: &NotePath) -> String {
    let mut paragraphs = Vec::new();
    for (position, idea) in ideas.iter().enumerate() {
        let idea = without_private_links(idea);
        if let Some(description) = idea.field("description").or(idea.field("summary")) {
            paragraphs.push(description.to_owned());
        }
        // The first idea's title has become the spec's.
        let start = if position == 0 { start_after_title(&idea) } else { idea.body_start() };
        let body = rerouted(&idea, &(start..idea.text.len()), path);
        paragraphs.push(body.replace(BLOG_MARKER, "").replace("\r\n", "\n").trim().to_owned());
    }
    paragraphs.join("\n\n")
}

/// Where the body goes on after the title that opens it. Without such a title, that is where the body starts.
fn start_after_title(idea: &Note) -> usize {
    let body_start = idea.body_start();
    match idea.outline().headings.first() {
        Some(title) if title.level == 1 && idea.text[body_start..title.span.start].trim().is_empty() => title.span.end,
        _ => body_start,
    }
}

/// Whoever reads a spec cannot follow a link into the ideas, so only its words stay.
fn without_private_links(idea: &Note) -> Note {
    let replacements = idea
        .links()
        .iter()
        .filter(|link| link.style == Style::Inline && link.path().is_some_and(|path| !path.is_outside()))
        .map(|link| (link.whole.clone(), idea.at(&link.label).to_owned()))
        .collect_vec();
    Note::new(idea.path.clone(), text::splice(&idea.text, replacements))
}
