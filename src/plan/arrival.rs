//! Planning what a note brings to the store that it moves to.
//!
//! It is worked out from the note as it is now, so the text that arrives is always the text that leaves.

use super::accept::{Intent, plan};
use super::history::History;
use super::outcome::Plan;
use super::relink;
use crate::analysis::secret;
use crate::dream::{Action, Edit, IndexEdit, Member, Refused, refuse};
use crate::note::entry::entries;
use crate::note::link;
use crate::note::text::{self, capitalised};
use crate::note::{Note, NotePath};
use crate::store::{KindName, Snapshot};
use crate::workspace::OpenStore;

/// Markdown has no deeper heading.
const DEEPEST_HEADING: usize = 6;

/// A note that is leaving its store.
pub struct Departure<'a> {
    pub open: &'a OpenStore,
    pub live: &'a Snapshot,
    pub note: &'a Note,
}

/// The changes to `to`, whose notes are `live`. There are none if the text is there already, as after a crash.
pub fn arrival(
    from: &Departure,
    to: &OpenStore,
    live: &Snapshot,
    history: &History,
    file: Option<&NotePath>,
) -> Result<Plan, Refused> {
    if !secret::find(&from.note.text).is_empty() {
        refuse!("{} holds a secret, which a move would copy; redact it first", from.note.path);
    }
    if let Some(file) = file
        && live.get(file).is_none()
        && to.store.kind == KindName::Instructions
        && file.on_disk(&to.store.root).exists()
    {
        refuse!("{file} is no instruction file that can be read");
    }
    let edits = match file {
        Some(file) if live.get(file).is_some() || to.store.kind == KindName::Instructions => {
            as_a_section(from, to, live, file)
        }
        _ => as_a_note(from, to, live, file.unwrap_or(&from.note.path)),
    };
    let action = if edits.is_empty() { Action::Keep } else { Action::Move };
    plan(
        to,
        live,
        history,
        &Intent { action, members: vec![Member { edits, ..Member::default() }], ..Intent::default() },
    )
}

fn as_a_note(from: &Departure, to: &OpenStore, live: &Snapshot, wanted: &NotePath) -> Vec<Edit> {
    let text = relinked(from, to, live, wanted);
    let mut namesakes = wanted.numbered().map_while(|path| live.get(&path));
    if namesakes.any(|there| there.text == text) {
        return Vec::new();
    }
    let path = live.free_path(wanted);
    let listing = match hook_on(from) {
        Some(hook) => IndexEdit::ListAs { path: path.clone(), hook },
        None => IndexEdit::List(path.clone()),
    };
    let listing = (to.store.kind == KindName::Memory).then(|| listing.into());
    [Edit::Create { path, text }].into_iter().chain(listing).collect()
}

fn hook_on(Departure { open, live, note }: &Departure) -> Option<String> {
    let (index, _) = open.kind.load(live)?;
    let names = live.names();
    let entry = entries(index).into_iter().find(|entry| names.leads_to(index, entry.links[0], &note.path))?;
    Some(entry.hook(index).to_owned()).filter(|hook| !hook.is_empty())
}

fn as_a_section(from: &Departure, to: &OpenStore, live: &Snapshot, file: &NotePath) -> Vec<Edit> {
    let note = Note::new(file.clone(), relinked(from, to, live, file));
    let title = capitalised(&from.note.label().unwrap_or(from.note.path.topic()).replace('_', " "));
    let Some(host) = live.get(file) else {
        return vec![Edit::Create { path: file.clone(), text: section(&note, &title, 1) }];
    };
    let text = section(&note, &title, 2);
    // Only whole lines count, since "Do not…" holds the words of its opposite.
    let lines_of = |text: &str| text.lines().map(text::one_line).filter(|line| !line.is_empty()).collect::<Vec<_>>();
    let in_host = lines_of(&host.text);
    let holds = |lines: Vec<String>| !lines.is_empty() && in_host.windows(lines.len()).any(|there| there == lines);
    let is_there = holds(lines_of(note.body())) || holds(lines_of(&text));
    if is_there { Vec::new() } else { vec![Edit::Append { path: file.clone(), text }] }
}

/// The note's body under one heading of this `level`, which is its own if it opens with one.
fn section(note: &Note, title: &str, level: usize) -> String {
    let headings = &note.outline().headings;
    let has_title = note.body().trim_start().starts_with('#')
        && headings.iter().skip(1).all(|heading| heading.level > headings[0].level);
    let highest = headings.iter().map(|heading| heading.level).min().unwrap_or(level);
    let wanted = if has_title { level } else { level + 1 };
    let deepened = headings.iter().filter(|heading| note.at(&heading.span).starts_with('#')).map(|heading| {
        let marks = heading.span.start - note.body_start()..heading.span.start - note.body_start() + heading.level;
        (marks, "#".repeat((heading.level - highest + wanted).min(DEEPEST_HEADING)))
    });
    let body = text::splice(note.body(), deepened.collect());
    let own_heading = if has_title { String::new() } else { format!("{} {title}\n\n", "#".repeat(level)) };
    text::with_line_ends_of(&note.text, &format!("{own_heading}{}\n", body.trim_matches(['\r', '\n'])))
}

/// The note's text with its links spelled for `path` in `to`. One that could not lead there keeps only its words.
fn relinked(Departure { open, note, .. }: &Departure, to: &OpenStore, live: &Snapshot, path: &NotePath) -> String {
    let mut replacements = Vec::new();
    for link in note.links().iter().filter(|link| link.is_markdown()) {
        let Some(target) = link.path() else { continue };
        let within_project = || {
            let is_one_project = open.project.root == to.project.root;
            Some(to.place_of(path).filter(|_| is_one_project)?.route_to(&open.place_of(target)?))
        };
        let has_moved_too = to.store.kind != KindName::Instructions && live.get(target).is_some();
        match has_moved_too.then(|| path.route_to(target)).or_else(within_project) {
            Some(route) => replacements.push((link.target.clone(), link::encode(&route))),
            None if link.style == link::Style::Definition => {}
            None => replacements.push(relink::unlinked(note, link)),
        }
    }
    text::splice(&note.text, replacements)
}
