//! What a plan does that is easy to miss in its diff.
//!
//! These answers are shown to the reviewer. None of them refuses a plan.

use rustc_hash::FxHashSet;

use super::change::{Change, Op};
use super::outcome::Plan;
use crate::note::{NotePath, text};
use crate::store::Snapshot;

impl Plan {
    /// A warning for each link that the plan writes into an existing note, and that would lead nowhere.
    pub fn new_dead_links(&self) -> impl Iterator<Item = String> {
        let edited = self.changes.iter().filter(|change| !change.derived && change.op() == Op::Modify);
        edited.flat_map(|change| dead_link_warnings(change, &self.after))
    }

    /// How many lines leave the note at `path` for another file, word for word.
    pub fn lines_moved_from(&self, path: &NotePath) -> usize {
        let Some(own) = self.changes.iter().find(|change| change.path() == path) else { return 0 };
        let [before, after] = own.texts();
        let removed: FxHashSet<_> = lines_only_in(before, after).collect();

        let mut added_elsewhere = FxHashSet::default();
        for other in self.changes.iter().filter(|change| change.path() != path) {
            let [before, after] = other.texts();
            added_elsewhere.extend(lines_only_in(after, before));
        }
        removed.intersection(&added_elsewhere).count()
    }
}

fn dead_link_warnings(change: &Change, store_after: &Snapshot) -> Vec<String> {
    let Some(note) = &change.after else { return Vec::new() };
    let [before, after] = change.texts();
    let [_, new_lines] = text::differing_lines(before, after);
    let mut warnings = Vec::new();
    for link in note.links_in(&new_lines) {
        let is_dead = link.is_markdown() && link.path().is_some_and(|path| store_after.lacks(path));
        let written = note.at(&link.target);
        if is_dead && !before.contains(written) {
            warnings.push(format!("{}: its new link to {written} would lead nowhere", change.path()));
        }
    }
    warnings
}

/// The lines of `text` that are not blank and that `other` lacks.
fn lines_only_in<'a>(text: &'a str, other: &'a str) -> impl Iterator<Item = &'a str> {
    let known: FxHashSet<_> = other.lines().collect();
    text.lines().filter(move |line| !line.trim().is_empty() && !known.contains(line))
}
