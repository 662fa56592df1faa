//! Following links within one snapshot.

use std::sync::OnceLock;

use rustc_hash::FxHashMap;

use super::Snapshot;
use crate::note::link::{Link, Style, Target};
use crate::note::text::fold;
use crate::note::{Note, NotePath};

pub struct Names<'a> {
    snapshot: &'a Snapshot,
    by_name: OnceLock<FxHashMap<String, &'a NotePath>>,
}

impl<'a> Names<'a> {
    pub(super) fn of(snapshot: &'a Snapshot) -> Self {
        Self { snapshot, by_name: OnceLock::new() }
    }

    pub fn get(&self, path: &NotePath) -> Option<&'a Note> {
        self.snapshot.get(path).map(AsRef::as_ref)
    }

    /// The note with this folded `name`, else with this stem.
    pub fn named(&self, name: &str) -> Option<&NotePath> {
        let by_name = self.by_name.get_or_init(|| {
            let notes = || self.snapshot.notes().filter(|note| !note.path.is_outside());
            let stems = notes().map(|note| (fold(note.path.stem()), &note.path));
            stems.chain(notes().filter_map(|note| Some((fold(note.field("name")?), &note.path)))).collect()
        });
        by_name.get(name).copied()
    }

    pub fn leads_to(&self, note: &Note, link: &Link, path: &NotePath) -> bool {
        // An index has thousands of links, and their spelling rules out nearly all.
        let is_other = |own: &NotePath| {
            let (own, wanted) = (own.as_str(), path.as_str());
            link.style != Style::Key && own.is_ascii() && wanted.is_ascii() && !own.eq_ignore_ascii_case(wanted)
        };
        !link.path().is_some_and(is_other) && self.follow(note, link).as_ref() == Some(path)
    }

    pub fn follow(&self, note: &Note, link: &Link) -> Option<NotePath> {
        match link.to.as_ref()? {
            Target::Name(name) => self.named(name).cloned(),
            Target::Path(path) => self.snapshot.find(path).or_else(|| {
                let from_top = NotePath::new(note.at(&link.target)).filter(|_| link.style == Style::Key)?;
                self.snapshot.find(&from_top)
            }),
        }
    }
}
