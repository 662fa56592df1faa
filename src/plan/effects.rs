//! What a plan does that is easy to miss in its diff.
//!
//! These answers are shown to the reviewer. None of them refuses a plan.

use rustc_hash::FxHashSet;

use super::change::{Change, Op};
use super::outcome::Plan;
use crate::kinds::memory::unloading;
use crate::note::text;
use crate::store::Snapshot;
use crate::workspace::OpenStore;

impl Plan {
    /// A warning for each link that the plan writes into an existing note, and that would lead nowhere.
    pub fn new_dead_links(&self, open: &OpenStore) -> impl Iterator<Item = String> {
        let edited = self.changes.iter().filter(|change| !change.derived && change.op() == Op::Modify);
        edited.flat_map(|change| dead_link_warnings(open, change, &self.after))
    }

    /// The lines of the index of `live` that load now, and that the plan moves to where they do not.
    pub fn lines_that_stop_loading(&self, open: &OpenStore, live: &Snapshot) -> Vec<String> {
        let Some((index, _)) = open.kind.load(live) else { return Vec::new() };
        let lines = unloading::displaced(index, live, &self.after);
        lines.iter().map(|line| text::one_line(index.at(line))).collect()
    }
}

fn dead_link_warnings(open: &OpenStore, change: &Change, store_after: &Snapshot) -> Vec<String> {
    let Some(note) = &change.after else { return Vec::new() };
    let [before, after] = change.texts();
    let [_, new_lines] = text::differing_lines(before, after);
    let old_targets: FxHashSet<_> =
        change.before.iter().flat_map(|old| old.links().iter().map(|link| old.at(&link.target))).collect();
    let mut warnings = Vec::new();
    for link in note.links_in(&new_lines) {
        let is_dead = link.is_markdown() && link.path().is_some_and(|path| store_after.lacks(path));
        let written = note.at(&link.target);
        // Agents also write links from the project's root.
        if is_dead && !old_targets.contains(written) && !open.project.tracks(written) {
            warnings.push(format!("{}: its new link to {written} would lead nowhere", change.path()));
        }
    }
    warnings
}
