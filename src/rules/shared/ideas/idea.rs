//! The ideas that a pass takes up. An idea is one note, or a whole folder that has a `design.md` or the like.

use std::collections::{BTreeMap, BTreeSet};

use crate::kinds::ideas::actions::BLOG_MARKER;
use crate::kinds::ideas::layout::{is_part, name_of};
use crate::note::Note;
use crate::rules::Pass;
use crate::store::Role;

/// The files that speak for a folder, best first.
const LEADS: [&str; 2] = ["readme", "design"];

pub struct Idea<'a> {
    pub name: String,
    /// Never empty. The one that speaks for the idea is first.
    pub notes: Vec<&'a Note>,
}

impl<'a> Idea<'a> {
    fn of(mut notes: Vec<&'a Note>) -> Self {
        notes.sort_by_key(|note| {
            let lead = LEADS.iter().position(|lead| note.path.stem().eq_ignore_ascii_case(lead));
            (lead.unwrap_or(LEADS.len()), !is_part(&note.path))
        });
        Self { name: name_of(&notes[0].path).to_owned(), notes }
    }

    pub fn lead(&self) -> &'a Note {
        self.notes[0]
    }

    pub fn is_one_note(&self) -> bool {
        self.notes.len() == 1
    }
}

/// The ideas with a note in the pass's focus that is not already marked for a blog.
pub fn due<'a>(pass: &Pass<'a>) -> Vec<Idea<'a>> {
    let notes = pass.notes(&[Role::Note]);
    let folders: BTreeSet<_> = notes.iter().filter(|note| is_part(&note.path)).map(|note| note.path.folder()).collect();
    let mut by_idea = BTreeMap::<&str, Vec<&Note>>::new();
    for note in notes.iter().filter(|note| !note.body().trim().is_empty()) {
        let idea = if folders.contains(note.path.folder()) { note.path.folder() } else { note.path.as_str() };
        by_idea.entry(idea).or_default().push(note);
    }
    by_idea.into_values().filter(|notes| notes.iter().any(|note| is_due(pass, note))).map(Idea::of).collect()
}

fn is_due(pass: &Pass, note: &Note) -> bool {
    pass.focus.has(&note.path) && !note.text.contains(BLOG_MARKER)
}
