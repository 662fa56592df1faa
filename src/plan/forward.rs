//! Making links follow the notes that move, merge or go.
//!
//! Only a link that leads nowhere is ever touched, so forwarding twice changes nothing.

use std::collections::BTreeSet;
use std::sync::Arc;

use rayon::prelude::*;

use super::compare::Move;
use super::{relink, tidy};
use crate::dream::{Action, Forwarding};
use crate::note::entry::entry_at;
use crate::note::link::{Link, Style, Target};
use crate::note::text::{self, Span, fold};
use crate::note::{Note, NotePath};
use crate::store::{Names, Role, Snapshot};
use crate::workspace::OpenStore;

/// Fewer notes are not worth another thread.
const NOTES_PER_TASK: usize = 64;

/// Comparing a link with this many forwardings is quicker than following it.
const FEW_FORWARDINGS: usize = 8;

/// A hook is what an index line says after its link. One with more characters than this is an account of its own.
const LONGEST_HOOK: usize = 60;

/// How to treat the lines of a note whose links are forwarded.
#[derive(Clone, Copy, PartialEq)]
pub enum Treatment {
    /// A line whose only job was to point at the note goes, unless it now points at a note that is not listed yet.
    Index,
    /// The words around a link stay.
    Prose,
}

/// The notes that may hold a link for `forwardings` to follow.
pub fn linkers(live: &Snapshot, forwardings: &[Forwarding]) -> BTreeSet<NotePath> {
    let mut names = Vec::new();
    for forwarding in forwardings {
        names.extend_from_slice(&forwarding.names);
        names.push(fold(forwarding.from.stem()));
    }
    live.linking_by(&names)
}

/// Forwards the links in those of the notes at `paths` that may be written.
pub fn in_notes<'a>(
    open: &OpenStore,
    live: &mut Snapshot,
    forwardings: &[Forwarding],
    paths: impl IntoIterator<Item = &'a NotePath>,
) {
    if forwardings.is_empty() {
        return;
    }
    let names = live.names();
    let relink = |note: &&Arc<Note>| {
        let role = open.role(note);
        if role == Role::Generated || !open.may_write(&note.path, Action::Relink) {
            return None;
        }
        let treatment = if lists_notes(note, role) { Treatment::Index } else { Treatment::Prose };
        Some((note.path.clone(), in_note(note, &names, forwardings, treatment)?))
    };
    let notes: Vec<_> = paths.into_iter().filter_map(|path| live.get(path)).collect();
    let relinked: Vec<_> = notes.par_iter().with_min_len(NOTES_PER_TASK).filter_map(relink).collect();
    for (path, text) in relinked {
        live.put(&path, text);
    }
}

/// Whether `note`, which has this role, is an index that people or agents write.
pub fn lists_notes(note: &Note, role: Role) -> bool {
    role == Role::Index || (role != Role::Generated && note.path.stem().eq_ignore_ascii_case("index"))
}

/// Makes the links that each moved note has to itself follow it. A mention of its old name may tell of the move.
pub fn in_moved_notes(live: &mut Snapshot, moves: &[Move], forwardings: &[Forwarding]) {
    let names = live.names();
    let mut relinked = Vec::new();
    for Move { from, to } in moves {
        let Some(note) = names.get(to) else { continue };
        let mut replacements = Vec::new();
        for link in note.links().iter().filter(|link| link.style != Style::Mention) {
            if forwarding_if_dead(note, link, &names, forwardings).is_some_and(|found| found.from == *from) {
                replacements.extend(relink::repointed(note, link, note, &names));
            }
        }
        if !replacements.is_empty() {
            relinked.push((to, text::splice(&note.text, replacements)));
        }
    }
    for (path, text) in relinked {
        live.put(path, text);
    }
}

/// A note's text with its links forwarded, or `None` if no link needs that.
pub fn in_note(note: &Note, names: &Names, forwardings: &[Forwarding], treatment: Treatment) -> Option<String> {
    if forwardings.is_empty() {
        return None;
    }
    let mut replacements = Vec::new();
    let mut dropped_lines = Vec::new();
    let mut dropped_values = Vec::new();
    for link in note.links() {
        let Some(forwarding) = forwarding_if_dead(note, link, names, forwardings) else { continue };
        if treatment == Treatment::Prose && may_mean_another_file(link, forwarding) {
            continue;
        }
        let successor = forwarding.to.as_ref().and_then(|to| destination(to, forwardings, names));
        // A note that has absorbed another does not link to itself, unless it is to one of its sections.
        let successor = successor.filter(|successor| successor.path != note.path || names_a_section(note, link));

        let line = text::whole_lines(&note.text, link.whole.clone());
        let is_line_useless = treatment == Treatment::Index
            && is_only_a_pointer(note, &line, link, forwarding)
            && successor.is_none_or(|successor| links_to(note, successor, names));
        match (link.style, successor) {
            _ if is_line_useless => dropped_lines.push(line),
            (Style::Key, None) => dropped_values.push(link),
            (Style::Key, Some(successor)) if key_names(note, link, successor, names) => dropped_values.push(link),
            (_, Some(successor)) => replacements.extend(relink::repointed(note, link, successor, names)),
            (Style::Mention, None) => {}
            (Style::Definition, None) => dropped_lines.push(line),
            (_, None) => replacements.push(relink::unlinked(note, link)),
        }
    }
    replacements.extend(tidy::removals(&note.text, dropped_lines));
    if !dropped_values.is_empty() {
        let cuts = relink::cuts_from_header(note, &dropped_values);
        replacements.extend(cuts.into_iter().map(|cut| (cut, String::new())));
    }
    if replacements.is_empty() { None } else { Some(text::splice(&note.text, replacements)) }
}

fn names_a_section(note: &Note, link: &Link) -> bool {
    !matches!(link.style, Style::Key | Style::Mention) && note.text[link.target.end..].starts_with('#')
}

/// Whether the key of which `link` is a value has `target` as another.
fn key_names(note: &Note, link: &Link, target: &Note, names: &Names) -> bool {
    let mut fields = note.header().into_iter().flat_map(|header| &header.fields);
    let Some(field) = fields.rfind(|field| field.raw.contains(&link.whole.start)) else { return false };
    note.links_in(&field.raw).iter().any(|other| names.leads_to(note, other, &target.path))
}

/// The note at `path`, or else the one that a chain of `forwardings` leads to. `None` if the chain ends in a deletion.
pub fn destination<'a>(path: &NotePath, forwardings: &[Forwarding], names: &Names<'a>) -> Option<&'a Note> {
    let mut path = path;
    // A chain with more steps than there are forwardings runs in a circle.
    for _ in 0..=forwardings.len() {
        if let Some(note) = names.get(path) {
            return Some(note);
        }
        let latest = forwardings.iter().rfind(|forwarding| forwarding.from == *path)?;
        path = latest.to.as_ref()?;
    }
    None
}

/// The forwarding that `link` is to follow, if it leads nowhere.
fn forwarding_if_dead<'a>(
    note: &Note,
    link: &Link,
    names: &Names,
    forwardings: &'a [Forwarding],
) -> Option<&'a Forwarding> {
    let is_dead = || names.follow(note, link).is_none();
    // An index has thousands of links, so the cheaper question comes first.
    if forwardings.len() <= FEW_FORWARDINGS {
        let forwarding = forwarding_for(note, link, forwardings)?;
        return is_dead().then_some(forwarding);
    }
    if is_dead() { forwarding_for(note, link, forwardings) } else { None }
}

/// The latest forwarding from the note that `link` names.
fn forwarding_for<'a>(note: &Note, link: &Link, forwardings: &'a [Forwarding]) -> Option<&'a Forwarding> {
    let target = link.to.as_ref()?;
    forwardings.iter().rfind(|forwarding| match target {
        Target::Name(name) => forwarding.names.contains(name),
        Target::Path(path) => {
            // A path in a header may be written from the store's root instead of from its note.
            is_spelling_of(&forwarding.from, path.as_str())
                || (link.style == Style::Key && is_spelling_of(&forwarding.from, note.at(&link.target)))
        }
    })
}

/// Whether `written` is `path`, allowing for another case or accent encoding.
fn is_spelling_of(path: &NotePath, written: &str) -> bool {
    path.as_str().eq_ignore_ascii_case(written) || (!written.is_ascii() && fold(path.as_str()) == fold(written))
}

/// A mention of a one-word name, such as `notes.md`, may well be about some other file.
fn may_mean_another_file(link: &Link, forwarding: &Forwarding) -> bool {
    link.style == Style::Mention && !forwarding.from.stem().contains(['-', '_'])
}

/// Whether `line` of an index does nothing but point through `link`, so that it can go without loss.
fn is_only_a_pointer(index: &Note, line: &Span, link: &Link, forwarding: &Forwarding) -> bool {
    let Some(entry) = entry_at(index, line.clone()) else { return false };
    let has_no_other_link = entry.links.len() == 1 && entry.links[0].whole == link.whole;
    if !has_no_other_link || entry.continued || is_definition_in_use(index, link) {
        return false;
    }
    // Of a note that vanished before we could read it, a long hook is all that is left.
    let is_last_trace = forwarding.went_unseen() && entry.hook(index).chars().count() > LONGEST_HOOK;
    !is_last_trace
}

/// Such a definition goes only when its references do.
fn is_definition_in_use(note: &Note, link: &Link) -> bool {
    link.style == Style::Definition
        && note.links().iter().any(|other| other.style == Style::Reference && other.target == link.target)
}

/// Whether `note` has a real link to `target`. A mention of its file name does not count.
fn links_to(note: &Note, target: &Note, names: &Names) -> bool {
    note.links().iter().any(|link| link.style != Style::Mention && names.leads_to(note, link, &target.path))
}
