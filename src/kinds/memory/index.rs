//! Which notes the index reaches, and keeping that true while a change is planned.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::layout::{INDEX, is_index};
use super::{fit, load};
use crate::analysis::succession;
use crate::dream::IndexEdit;
use crate::kinds::Step;
use crate::note::entry::{entries, entry_at};
use crate::note::text::{self, clip};
use crate::note::{Note, NotePath, link, plain};
use crate::store::Snapshot;

const LINE_LENGTH: usize = 150;
const SEPARATORS: [&str; 6] = [" — ", " -- ", " - ", " – ", ": ", " · "];

pub fn top_path(live: &Snapshot) -> NotePath {
    let path = NotePath::known(INDEX);
    live.find(&path).unwrap_or(path)
}

pub fn top(live: &Snapshot) -> Option<&Note> {
    live.get(&top_path(live)).map(AsRef::as_ref)
}

/// The notes that `from` links to, directly or through other indexes.
pub fn reached(live: &Snapshot, from: Option<&Note>) -> FxHashSet<NotePath> {
    let names = live.names();
    let mut reached: FxHashSet<_> = from.iter().map(|index| index.path.clone()).collect();
    let mut indexes = from.into_iter().collect_vec();
    while let Some(index) = indexes.pop() {
        let links = index.links().iter().filter(|link| !index.outline().in_comment(link.whole.start));
        for path in links.filter_map(|link| names.follow(index, link)) {
            if reached.insert(path.clone()) {
                indexes.extend(live.get(&path).map(AsRef::as_ref).filter(|note| is_index(note)));
            }
        }
    }
    reached
}

/// How this index separates a link from its hook.
pub fn separator(index: &Note) -> &'static str {
    let used = text::lines(&index.text).filter_map(|(span, _)| entry_at(index, span)).take(200).filter_map(|entry| {
        SEPARATORS.into_iter().find(|separator| index.text[entry.links[0].whole.end..].starts_with(separator))
    });
    let counts = used.counts();
    SEPARATORS.into_iter().rev().max_by_key(|separator| counts.get(separator)).unwrap_or(SEPARATORS[0])
}

/// One index line, with its line end.
pub fn pointer(title: &str, path: &NotePath, separator: &str, hook: &str) -> String {
    let link = format!("- {}", link::markdown(&clip(&plain(title), 60), path.as_str()));
    let hook = clip(&plain(hook), LINE_LENGTH.saturating_sub(link.chars().count() + separator.chars().count()).max(40));
    // A cut may leave a code span open, which would swallow the next line's link.
    let hook = if hook.matches('`').count() % 2 == 1 { hook.replace('`', "") } else { hook };
    if hook.is_empty() { format!("{link}\n") } else { format!("{link}{separator}{hook}\n") }
}

pub fn derive(step: &mut Step) {
    let path = top_path(step.after);
    if step.after.exists(&path) && step.after.get(&path).is_none() {
        return;
    }
    for edit in step.edits {
        if let (IndexEdit::Dedupe(line), Some(top)) = (edit, top(step.after)) {
            let copies = entries(top)
                .into_iter()
                .filter(|entry| text::one_line(top.at(&entry.span)) == *line && !entry.continued);
            step.after
                .put(&path, text::splice(&top.text, copies.skip(1).map(|entry| (entry.span, String::new())).collect()));
        }
    }
    list(step, &path);
    let is_over = |live| top(live).is_some_and(load::is_cut);
    let asked = step
        .edits
        .iter()
        .find_map(|edit| if let IndexEdit::Fit { leaving } = edit { Some(leaving.as_slice()) } else { None });
    if (asked.is_some() || !is_over(step.before)) && is_over(step.after) {
        fit::fit(step.after, asked.unwrap_or_default());
    }
}

/// Gives a line to each note that was asked for, is new, or would otherwise be cut off from the index.
fn list(step: &mut Step, index: &NotePath) {
    let asked =
        step.edits.iter().filter_map(|edit| if let IndexEdit::List(path) = edit { Some(path.clone()) } else { None });
    let new = step
        .after
        .changed_since(step.before)
        .into_iter()
        .filter(|path| !step.before.exists(path) && top(step.before).is_some());
    let mut wanted = asked.chain(new).chain(unlinked(step)).unique().collect_vec();
    if wanted.is_empty() {
        return;
    }
    let mut listed = reached(step.after, top(step.after));
    let superseded = succession::all(step.after)
        .into_iter()
        .filter(|found| found.new.is_some())
        .map(|found| &found.old.path)
        .collect_vec();
    wanted.retain(|path| path != index && !listed.contains(path) && !superseded.contains(&path));
    let notes = wanted.iter().filter_map(|path| step.after.get(path)).sorted_by_key(|note| !is_index(note));
    let empty = Note::new(index.clone(), "# Memory\n\n");
    let current = top(step.after).unwrap_or(&empty);
    let (separator, entries) = (separator(current), entries(current));
    let (mut inserted, mut appended) = (Vec::new(), String::new());
    for note in notes {
        if listed.contains(&note.path) {
            continue;
        }
        listed.extend(is_index(note).then(|| reached(step.after, Some(note))).into_iter().flatten());
        // An index's first line says little about the rest.
        let hook =
            if is_index(note) && note.label().is_none() { Some("More pointers to notes".into()) } else { note.gist() };
        let line = pointer(note.heading().unwrap_or(note.title()), &note.path, separator, &hook.unwrap_or_default());
        let is_its_type =
            |title: &str| note.field("type").is_some_and(|kind| title.to_lowercase().starts_with(&kind.to_lowercase()));
        let section =
            current.outline().headings.iter().find(|heading| heading.level > 1 && is_its_type(&heading.title));
        let last = section
            .and_then(|section| entries.iter().rfind(|entry| section.content().contains(&entry.span.start)))
            .or(entries.last());
        match last.filter(|last| {
            !last.continued && last.span.end < current.text.len() && !current.at(&last.span).starts_with('|')
        }) {
            Some(last) => inserted.push((last.span.end..last.span.end, text::with_line_ends_of(&current.text, &line))),
            None => appended.push_str(&line),
        }
    }
    if inserted.is_empty() && appended.is_empty() {
        return;
    }
    let text = text::splice(&current.text, inserted);
    let ends_in_table = text.lines().next_back().is_some_and(|last| last.starts_with('|'));
    let append = if ends_in_table { text::append_paragraph } else { text::append_lines };
    step.after.put(index, if appended.is_empty() { text } else { append(&text, &appended) });
}

/// The notes that are still there, and that a line removed from an index led to.
fn unlinked(step: &Step) -> Vec<NotePath> {
    let names = step.before.names();
    let indexes = step
        .after
        .changed_since(step.before)
        .into_iter()
        .filter_map(|path| step.before.get(&path))
        .filter(|note| is_index(note));
    let cut_off = |old: &Note| {
        let new = step.after.get(&old.path);
        let [changed, _] = text::differing_lines(&old.text, new.map_or("", |new| &new.text));
        let led_to = old.links_in(&changed).iter().filter_map(|link| Some((link, names.follow(old, link)?)));
        let mut living = led_to.filter(|(_, path)| step.after.get(path).is_some()).collect_vec();
        if let Some(new) = new.filter(|_| !living.is_empty()) {
            let kept: FxHashSet<_> = new.links().iter().map(|link| new.at(&link.target)).collect();
            living.retain(|(link, _)| !kept.contains(old.at(&link.target)));
        }
        living.into_iter().map(|(_, path)| path).collect_vec()
    };
    indexes.flat_map(|old| cut_off(old)).collect()
}
