//! Adding entries to `MEMORY.md` for the notes that need one after a change.
//!
//! A note gets an entry only if no index leads to it yet. Lines are only added: what the index holds stays as it is.

use std::collections::BTreeMap;

use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::index::{line_length, links_directly, pointer_within, reached, separator, top};
use super::layout::{is_aside, is_index};
use super::placement::{OTHER_NOTES, Place, Sections};
use crate::analysis::succession;
use crate::dream::IndexEdit;
use crate::kinds::Step;
use crate::note::fact::Form;
use crate::note::{Note, NotePath, text};
use crate::store::{Names, Snapshot};

/// Fewer notes are not worth another thread.
const NOTES_PER_TASK: usize = 64;

/// Gives an entry to each note that was asked for, is new, or would otherwise be cut off from the top index.
pub fn add_missing_entries(step: &mut Step, top_path: &NotePath) {
    let candidates = candidates(step);
    if candidates.is_empty() {
        return;
    }
    let notes = notes_to_list(step.after, candidates, top_path);
    if notes.is_empty() {
        return;
    }
    let text = match top(step.after) {
        Some(top) => with_entries_for(step, top, &notes),
        None => with_entries_for(step, &Note::new(top_path.clone(), "# Memory\n\n"), &notes),
    };
    step.after.put(top_path, text);
}

/// The paths that may need an entry.
fn candidates(step: &Step) -> Vec<NotePath> {
    let mut paths = Vec::new();
    for edit in step.edits {
        if let IndexEdit::List(path) | IndexEdit::ListAs { path, .. } = edit {
            paths.push(path.clone());
        }
    }
    let asked_for = paths.len();
    let changed = step.after.changed_since(step.before);
    for path in &changed {
        // A store that has no index gets one only when a proposal asks for it.
        if !step.before.exists(path) && top(step.before).is_some() {
            paths.push(path.clone());
        }
    }
    let old_names = step.before.names();
    for old_index in changed.iter().filter_map(|path| step.before.get(path)).filter(|note| is_index(note)) {
        paths.extend(unlinked_from(old_index, &old_names, step.after));
    }
    let mut unasked = paths.split_off(asked_for);
    unasked.retain(|path| !step.after.get(path).is_some_and(|note| is_aside(note)));
    paths.into_iter().chain(unasked).unique().collect()
}

/// The notes that are still there, and that `old_index` has lost its link to in the change.
fn unlinked_from(old_index: &Note, old_names: &Names, after: &Snapshot) -> Vec<NotePath> {
    let new_index = after.get(&old_index.path);
    let new_text = match new_index {
        Some(new_index) => new_index.text.as_str(),
        None => "",
    };
    let [changed_lines, _] = text::differing_lines(&old_index.text, new_text);
    let mut unlinked = Vec::new();
    for link in old_index.links_in(&changed_lines) {
        if let Some(path) = old_names.follow(old_index, link)
            && after.get(&path).is_some()
        {
            unlinked.push((old_index.at(&link.target), path));
        }
    }
    // The new index may be large, so its links are parsed only if they can make a difference.
    if !unlinked.is_empty()
        && let Some(new_index) = new_index
    {
        let kept_targets: FxHashSet<_> = new_index.links().iter().map(|link| new_index.at(&link.target)).collect();
        unlinked.retain(|(target, _)| !kept_targets.contains(target));
    }
    unlinked.into_iter().map(|(_, path)| path).collect()
}

/// Those of `candidates` that no index leads to, and that no other note has superseded.
fn notes_to_list<'a>(live: &'a Snapshot, mut candidates: Vec<NotePath>, top_path: &NotePath) -> Vec<&'a Note> {
    // A note mostly comes with its own line, and then the other lines need not be followed.
    if let ([only], Some(top)) = (&candidates[..], top(live))
        && links_directly(live, top, only)
    {
        return Vec::new();
    }
    let mut listed = reached(live, top(live));
    let with_successor = succession::all(live).into_iter().filter(|succession| succession.new.is_some());
    let superseded = with_successor.map(|succession| &succession.old.path).collect_vec();
    candidates.retain(|path| path != top_path && !listed.contains(path) && !superseded.contains(&path));

    // Indexes come first, since an entry for one brings all of its notes within reach.
    let indexes_first = candidates.iter().filter_map(|path| live.get(path)).sorted_by_key(|note| !is_index(note));
    let mut notes = Vec::new();
    for note in indexes_first {
        if listed.contains(&note.path) {
            continue;
        }
        if is_index(note) {
            listed.extend(reached(live, Some(note)));
        }
        notes.push(note.as_ref());
    }
    notes
}

/// The text of `index` with an entry for each of `notes`.
fn with_entries_for(step: &Step, index: &Note, notes: &[&Note]) -> String {
    let (separator, length) = (separator(index), line_length(index));
    let entry_for = |note: &Note, hook: String| {
        pointer_within(length, note.heading().unwrap_or(note.title()), &note.path, separator, &hook)
    };
    let sections = Sections::of(step.after, index);
    let given_hooks: FxHashMap<_, _> = step
        .edits
        .iter()
        .rev()
        .filter_map(|edit| match edit {
            IndexEdit::ListAs { path, hook } => Some((path, hook)),
            _ => None,
        })
        .collect();
    let places: Vec<_> = notes
        .par_iter()
        .with_min_len(NOTES_PER_TASK)
        .map(|note| (sections.place_for(note), entry_for(note, hook_for(note, given_hooks.get(&note.path).copied()))))
        .collect();
    let mut insertions: BTreeMap<usize, String> = BTreeMap::new();
    let mut appended = String::new();
    let mut in_new_section = String::new();
    for (place, entry) in places {
        let lines = match place {
            Place::At(offset) => insertions.entry(offset).or_default(),
            Place::BelowTable(offset) => insertions.entry(offset).or_insert_with(|| "\n".to_owned()),
            Place::EndOfFile => &mut appended,
            Place::NewSection => &mut in_new_section,
        };
        lines.push_str(&entry);
    }
    let insertions = insertions.into_iter().map(|(at, lines)| (at..at, text::with_line_ends_of(&index.text, &lines)));
    let mut text = text::splice(&index.text, insertions.collect());
    if !appended.is_empty() {
        let ends_in_table = text.lines().next_back().is_some_and(|last| last.starts_with('|'));
        text =
            if ends_in_table { text::append_paragraph(&text, &appended) } else { text::append_lines(&text, &appended) };
    }
    if !in_new_section.is_empty() {
        text = text::append_paragraph(&text, &format!("## {OTHER_NOTES}\n{in_new_section}"));
    }
    text
}

fn hook_for(note: &Note, given: Option<&String>) -> String {
    if let Some(hook) = given {
        hook.clone()
    } else if is_index(note) && note.label().is_none() {
        // An index's first line says little about the rest.
        "More pointers to notes".to_owned()
    } else {
        sections_of(note).or_else(|| note.gist()).unwrap_or_default()
    }
}

/// The headings of a note that has no description and no opening words. A sentence under one speaks only for that.
fn sections_of(note: &Note) -> Option<String> {
    if note.label().is_some() {
        return None;
    }
    let sections = note.outline().headings.iter().filter(|heading| heading.level == 2).collect_vec();
    let [first, _, ..] = sections.as_slice() else { return None };
    let has_opening = note.facts().iter().any(|fact| fact.form == Form::Sentence && fact.span.start < first.span.start);
    (!has_opening).then(|| sections.iter().map(|heading| &heading.title).join("; "))
}
