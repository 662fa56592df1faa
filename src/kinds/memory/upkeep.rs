//! Keeping `MEMORY.md` true while a change is planned.
//!
//! The order is: drop repeated entries, add missing ones, close gaps, and then make the result fit. An index that was
//! too long before the change is shortened only if the proposal asks for that, so that a small change has a small diff.
//! Nor is one shortened that a revert or an undo makes too long again.

use super::index::{top, top_path};
use super::layout::is_index;
use super::{fit, listing, load};
use crate::dream::IndexEdit;
use crate::kinds::Step;
use crate::note::entry::entries;
use crate::note::{Hash, text};
use crate::store::Snapshot;

pub fn derive(step: &mut Step) {
    let path = top_path(step.after);
    let is_unreadable = step.after.exists(&path) && step.after.get(&path).is_none();
    if is_unreadable {
        return;
    }
    for edit in step.edits {
        if let IndexEdit::Dedupe(line) = edit {
            drop_later_copies(step.after, line);
        }
    }
    listing::add_missing_entries(step, &path);
    close_gaps(step);

    let request = request_to_fit(step.edits);
    let should_fit = request.is_some() || (!step.takes_back && !is_top_cut(step.before));
    if should_fit && is_top_cut(step.after) {
        fit::fit(step.before, step.after, request);
    }
}

fn close_gaps(step: &mut Step) {
    for path in step.after.changed_since(step.before) {
        if let (Some(before), Some(after)) = (step.before.get(&path), step.after.get(&path))
            && is_index(before)
            && let Some(text) = text::with_gaps_closed(&before.text, &after.text)
        {
            step.after.put(&path, text);
        }
    }
}

/// Keeps the first entry that reads `line`. A copy with lines under it is more than a copy, and stays too.
fn drop_later_copies(live: &mut Snapshot, line: &str) {
    let Some(top) = top(live) else { return };
    let copies =
        entries(top).into_iter().filter(|entry| !entry.continued && text::one_line(top.at(&entry.span)) == line);
    let removals = copies.skip(1).map(|entry| (entry.span, String::new())).collect();
    let path = top.path.clone();
    live.put(&path, text::splice(&top.text, removals));
}

/// If an edit asks for the index to fit: the items that other proposals are expected to extract.
fn request_to_fit<'a>(edits: &[&'a IndexEdit]) -> Option<&'a [Hash]> {
    edits.iter().find_map(|edit| match edit {
        IndexEdit::Fit { leaving } => Some(leaving.as_slice()),
        _ => None,
    })
}

fn is_top_cut(live: &Snapshot) -> bool {
    top(live).is_some_and(load::is_cut)
}
