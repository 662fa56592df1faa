//! The files and folders that a note cites, and what has become of them.
//!
//! [`scan()`] finds the citations in a note's text, and [`check()`] asks the project about them. A citation is only
//! called stale if git shows the commit that moved or deleted its file. It may only be edited if [`doubts()`]
//! then finds no sign that the note is right as it stands.

mod check;
mod cited;
mod repointing;
mod scan;
mod status;
mod subject;
mod symbols;
mod trees;
mod weighing;

use crate::note::{Note, NotePath, is_markdown};
use crate::project::Project;
use crate::store::Snapshot;
pub use check::check;
pub use cited::{Citation, Shape, Spelling};
pub use repointing::repointed;
pub use scan::scan;
pub use status::{Deletion, Status, Why};
pub use subject::{beyond_the_deleted, names_in};
pub use symbols::{code_named_in, quoted_in, symbols_in, symbols_of, symbols_placed_in};
pub use weighing::doubts;

/// What a note cites beyond the store's own notes. `place` is where the note lies in the project, if it does.
pub fn beyond_store(note: &Note, place: Option<&NotePath>, project: &Project, live: &Snapshot) -> Vec<Citation> {
    let mut citations = scan(note, place, project);
    citations.retain(|citation| !names_a_note(note, citation, live));
    citations
}

/// A link is read from its note's folder. A path in prose may also be written from the store's root.
fn names_a_note(note: &Note, citation: &Citation, live: &Snapshot) -> bool {
    let written = note.at(&citation.span);
    if !is_markdown(written) {
        return false;
    }
    let from_folder = note.path.resolve(written);
    let from_root = if citation.is_link() { None } else { NotePath::new(written) };
    [from_folder, from_root].iter().flatten().any(|path| live.find(path).is_some())
}
