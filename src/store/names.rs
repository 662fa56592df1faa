//! Following links within one snapshot.
//!
//! The tables of names are built on first use. That of the notes as they were read serves every snapshot made from them.

use std::sync::OnceLock;

use super::name_table::{Table, table_of};
use super::snapshot::Snapshot;
use crate::note::link::{Link, Style, Target};
use crate::note::{Note, NotePath};

pub struct Names<'a> {
    snapshot: &'a Snapshot,
    of_changed: OnceLock<Table>,
    of_all: OnceLock<Table>,
}

impl Snapshot {
    /// A way to follow links in this snapshot. Keep it for many links, since it may build a table of its own.
    pub fn names(&self) -> Names<'_> {
        Names { snapshot: self, of_changed: OnceLock::new(), of_all: OnceLock::new() }
    }
}

impl<'a> Names<'a> {
    pub fn get(&self, path: &NotePath) -> Option<&'a Note> {
        self.snapshot.get(path).map(AsRef::as_ref)
    }

    /// The note with this folded `name`, else with this stem.
    pub fn named(&self, name: &str) -> Option<&NotePath> {
        let snapshot = self.snapshot;
        let as_read = snapshot.names_as_read().get(name);
        let is_new_name = self.of_changed.get_or_init(|| table_of(snapshot.changed_notes())).contains_key(name);
        if is_new_name || as_read.is_some_and(|path| snapshot.has_changed(path)) {
            return self.of_all.get_or_init(|| table_of(snapshot.notes())).get(name);
        }
        as_read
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
