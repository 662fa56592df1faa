//! Following links within one snapshot.
//!
//! The table of names is built on first use. It borrows its snapshot, so no change can put it out of date.

use std::borrow::Cow;
use std::sync::OnceLock;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::snapshot::Snapshot;
use crate::note::link::{Link, Style, Target};
use crate::note::text::fold;
use crate::note::{Note, NotePath};

pub struct Names<'a> {
    snapshot: &'a Snapshot,
    by_name: OnceLock<FxHashMap<Cow<'a, str>, &'a NotePath>>,
}

impl Snapshot {
    /// A way to follow links in this snapshot. Keep it for many links, since each builds its own table.
    pub fn names(&self) -> Names<'_> {
        Names { snapshot: self, by_name: OnceLock::new() }
    }
}

impl<'a> Names<'a> {
    pub fn get(&self, path: &NotePath) -> Option<&'a Note> {
        self.snapshot.get(path).map(AsRef::as_ref)
    }

    /// The note with this folded `name`, else with this stem.
    pub fn named(&self, name: &str) -> Option<&NotePath> {
        self.by_name.get_or_init(|| index_names(self.snapshot)).get(name).copied()
    }

    /// Whether `link`, which stands in `note`, leads to `path`.
    pub fn leads_to(&self, note: &Note, link: &Link, path: &NotePath) -> bool {
        // An index has thousands of links, and their spelling rules out nearly all.
        !clearly_leads_elsewhere(link, path) && self.follow(note, link).as_ref() == Some(path)
    }

    /// The file or folder to which `link`, which stands in `note`, leads.
    pub fn follow(&self, note: &Note, link: &Link) -> Option<NotePath> {
        let path = match link.to.as_ref()? {
            Target::Name(name) => return self.named(name).cloned(),
            Target::Path(path) => path,
        };
        let found = self.snapshot.find(path);
        if found.is_none() && link.style == Style::Key {
            // A path in a header may as well start at the top of the store.
            return self.snapshot.find(&NotePath::new(note.at(&link.target))?);
        }
        found
    }
}

fn index_names(snapshot: &Snapshot) -> FxHashMap<Cow<'_, str>, &NotePath> {
    let notes = notes_inside(snapshot).collect_vec();
    let mut by_name = FxHashMap::with_capacity_and_hasher(notes.len() * 2, Default::default());
    by_name.extend(notes.iter().map(|note| (folded(note.path.stem()), &note.path)));
    // The names come last, so that a name wins over another note's stem.
    by_name.extend(notes.iter().filter_map(|note| Some((folded(note.field("name")?), &note.path))));
    by_name
}

/// Most names are written as they are folded, and need no copy.
fn folded(name: &str) -> Cow<'_, str> {
    if name.bytes().all(|byte| byte.is_ascii() && !byte.is_ascii_uppercase()) { name.into() } else { fold(name).into() }
}

fn notes_inside(snapshot: &Snapshot) -> impl Iterator<Item = &Note> {
    snapshot.notes().map(AsRef::as_ref).filter(|note| !note.path.is_outside())
}

/// Whether the spelling alone shows that `link` does not lead to `path`. It cannot show that for a name, for a path in
/// a header, which has two readings, or beyond ASCII, where one path has several spellings.
fn clearly_leads_elsewhere(link: &Link, path: &NotePath) -> bool {
    let Some(spelled) = link.path() else {
        return false;
    };
    let spelled = spelled.as_str();
    let path = path.as_str();
    link.style != Style::Key && spelled.is_ascii() && path.is_ascii() && !spelled.eq_ignore_ascii_case(path)
}
