//! The lines of an index that a change stops from loading.
//!
//! It compares two states of the store, so what it says holds whoever wrote the change and whenever they did.

use rustc_hash::FxHashSet;

use super::need::{Need, Needs, Reason};
use super::{index, load};
use crate::note::Note;
use crate::note::text::Span;
use crate::store::Snapshot;

/// The lines of `top` that load now, and would be in `after` word for word without loading.
pub fn displaced(top: &Note, before: &Snapshot, after: &Snapshot) -> Vec<Span> {
    let mut lines = no_longer_given(top, after);
    if lines.is_empty() {
        return lines;
    }
    let changed = after.changed_since(before);
    let written = changed.iter().filter_map(|path| after.get(path));
    let kept: FxHashSet<_> = written.flat_map(|note| note.text.lines()).map(str::trim).collect();
    lines.retain(|line| kept.contains(top.at(line).trim()));
    lines
}

/// The lines of `top` that load now and would not in `after`, be they moved, reworded or removed.
pub fn no_longer_given(top: &Note, after: &Snapshot) -> Vec<Span> {
    let Some(new_top) = index::top(after) else { return Vec::new() };
    let still_given: FxHashSet<_> = load::given_lines(new_top).map(|line| new_top.at(&line).trim()).collect();
    let says_something = |line: &Span| top.at(line).contains(char::is_alphanumeric);
    load::given_lines(top).filter(|line| says_something(line) && !still_given.contains(top.at(line).trim())).collect()
}

/// The first of these `lines` of `top` that must stay, and why it must.
pub fn first_that_must_stay(top: &Note, live: &Snapshot, lines: &[Span]) -> Option<(Span, Reason)> {
    if lines.is_empty() {
        return None;
    }
    let needs = Needs::of(live, top);
    let mut text_lines = lines.iter().filter(|line| top.outline().heading_at(line.start).is_none());
    text_lines.find_map(|line| match needs.at(line) {
        Need::Stays(reason) => Some((line.clone(), reason)),
        _ => None,
    })
}
