//! What a plan does that is easy to miss in its diff.

use rustc_hash::FxHashSet;

use super::{Op, Plan};
use crate::note::{NotePath, text};

impl Plan {
    /// A line for each link to a note that the plan writes, and that would lead nowhere.
    pub fn new_dead_links(&self) -> impl Iterator<Item = String> {
        let is_dead = |path: &NotePath| self.after.lacks(path);
        self.changes.iter().filter(|change| !change.derived && change.op() == Op::Modify).flat_map(move |change| {
            let [before, after] = change.texts();
            let [_, new] = text::differing_lines(before, after);
            let links =
                change.after.iter().flat_map(move |note| note.links_in(&new).iter().map(move |link| (note, link)));
            let dead = links.filter(move |(_, link)| link.is_markdown() && link.path().is_some_and(is_dead));
            let written = dead.map(|(note, link)| note.at(&link.target)).filter(|written| !before.contains(written));
            written.map(|written| format!("{}: its new link to {written} would lead nowhere", change.path()))
        })
    }

    /// How many lines leave the note at `path` for another file, word for word.
    pub fn lines_moved_from(&self, path: &NotePath) -> usize {
        let (own, others): (Vec<_>, Vec<_>) = self.changes.iter().partition(|change| change.path() == path);
        let Some([before, after]) = own.first().map(|change| change.texts()) else { return 0 };
        let gained = others.iter().map(|change| change.texts()).flat_map(|[old, new]| only_in(new, old));
        gained.collect::<FxHashSet<_>>().intersection(&only_in(before, after).collect()).count()
    }
}

/// The lines of `text` that say something and that `other` lacks.
fn only_in<'a>(text: &'a str, other: &'a str) -> impl Iterator<Item = &'a str> {
    let known: FxHashSet<_> = other.lines().collect();
    text.lines().filter(move |line| !line.trim().is_empty() && !known.contains(line))
}
