//! Sharing out the changed lines of an index among the changed notes that they point to.

use std::sync::Arc;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::diff::{self, Comparison};
use crate::note::link::Target;
use crate::note::{Note, NotePath};
use crate::plan::Change;

/// The changed lines of an index that are about one note. A thousand notes may share the index, so none copies it.
#[derive(Clone)]
pub struct IndexLines {
    index: Change,
    /// From the index as it is to the index as it was seen.
    way_back: Arc<Comparison>,
    /// Without their line ends.
    lines: Vec<String>,
    /// How many of the index's changed lines come before the first of these.
    pub place: usize,
}

impl IndexLines {
    pub fn path(&self) -> &NotePath {
        self.index.path()
    }

    /// A change to the index in which only these lines differ.
    pub fn change(&self) -> Change {
        let before = self.way_back.with_lines(|line| self.lines.iter().any(|own| own == without_line_end(line)));
        Change { derived: true, ..starting_from(before, &self.index) }
    }
}

impl PartialEq for IndexLines {
    fn eq(&self, other: &Self) -> bool {
        // Working out the two changes goes over the whole index, so it is the last resort.
        self.lines == other.lines && (self.index == other.index || self.change() == other.change())
    }
}

/// The change to an index, in parts.
pub struct Shares {
    /// For each of the changed notes, in their order.
    pub of_notes: Vec<Option<IndexLines>>,
    /// The change to the lines that are about none of them.
    pub rest: Option<Change>,
}

pub fn share_out(index: &Change, notes: &[&Change]) -> Shares {
    let [seen, live] = index.texts();
    let hunks = diff::hunks(seen, live);
    let changed_lines = hunks.iter().flat_map(|hunk| hunk.removed.lines().chain(hunk.added.lines())).unique();
    let by_name = places_by_name(notes);
    let owner_of = |line: &str| {
        let mut candidates = by_name.get(&first_target(&index.path, line)?.name())?.iter().copied();
        candidates.find(|candidate| is_line_of(notes[*candidate], &index.path, line))
    };

    let way_back = Arc::new(Comparison::of(live, seen));
    let mut of_notes = vec![None; notes.len()];
    let mut owned = FxHashSet::default();
    for (place, line) in changed_lines.enumerate() {
        let Some(owner) = owner_of(line) else { continue };
        let no_lines = || IndexLines { index: index.clone(), way_back: way_back.clone(), lines: Vec::new(), place };
        of_notes[owner].get_or_insert_with(no_lines).lines.push(line.to_owned());
        owned.insert(line);
    }
    let with_owned = diff::with_lines(seen, live, |line| owned.contains(without_line_end(line)));
    let rest = if with_owned == live { None } else { Some(starting_from(with_owned, index)) };
    Shares { of_notes, rest }
}

/// For each name by which a link may reach some of `notes`, their places in the list.
fn places_by_name(notes: &[&Change]) -> FxHashMap<String, Vec<usize>> {
    let mut places: FxHashMap<_, Vec<_>> = FxHashMap::default();
    for (place, change) in notes.iter().enumerate() {
        for name in change.before.iter().chain(&change.after).flat_map(|note| note.names()) {
            places.entry(name).or_default().push(place);
        }
    }
    places
}

/// Whether a `line` of the index at `index` points first to the note that `change` is about.
pub fn is_line_of(change: &Change, index: &NotePath, line: &str) -> bool {
    // Parsing a line is slow, so it is only tried if the line could name the note.
    let has_its_name = change.moved_from().into_iter().chain([change.path()]).any(|path| line.contains(path.stem()));
    if !has_its_name && !line.contains("[[") && !line.contains('%') {
        return false;
    }
    let Some(target) = first_target(index, line) else { return false };
    change.before.iter().chain(&change.after).any(|note| match &target {
        Target::Path(path) => *path == note.path,
        Target::Name(name) => note.names().contains(name),
    })
}

fn first_target(index: &NotePath, line: &str) -> Option<Target> {
    Note::new(index.clone(), line).links().first()?.to.clone()
}

/// The change from `text` to the index as it is.
fn starting_from(text: String, index: &Change) -> Change {
    Change { before: Some(Arc::new(Note::new(index.path.clone(), text))), ..index.clone() }
}

fn without_line_end(line: &str) -> &str {
    line.trim_end_matches(['\r', '\n'])
}
