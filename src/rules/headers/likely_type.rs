//! Which of Claude Code's four types a note most likely is. With no sign of another, it is `project`.

use itertools::Itertools;

use crate::note::Note;
use crate::words::WordList;
use crate::words::note_types::{
    NAMES_FEEDBACK, NAMES_REFERENCE, NAMES_USER, READS_AS_FEEDBACK, READS_AS_REFERENCE, READS_AS_USER,
};

#[derive(Clone, Copy, strum::Display, strum::VariantNames)]
#[strum(serialize_all = "lowercase")]
pub enum NoteType {
    User,
    Feedback,
    Project,
    Reference,
}

type Signs = [(NoteType, &'static WordList); 3];

static BY_NAME: Signs =
    [(NoteType::User, &NAMES_USER), (NoteType::Feedback, &NAMES_FEEDBACK), (NoteType::Reference, &NAMES_REFERENCE)];
static BY_TEXT: Signs = [
    (NoteType::User, &READS_AS_USER),
    (NoteType::Feedback, &READS_AS_FEEDBACK),
    (NoteType::Reference, &READS_AS_REFERENCE),
];

/// By its present type, else its file name, else its words.
pub fn likely_type(note: &Note) -> NoteType {
    let names = note.field("type").into_iter().chain([note.path.stem()]).collect_vec();
    if names.iter().any(|name| name.to_lowercase().starts_with("project")) {
        return NoteType::Project;
    }
    let by_name = names.iter().find_map(|name| first_match(&BY_NAME, name));
    by_name.or_else(|| first_match(&BY_TEXT, note.body())).unwrap_or(NoteType::Project)
}

fn first_match(signs: &Signs, text: &str) -> Option<NoteType> {
    signs.iter().find(|(_, words)| words.is_match(text)).map(|(note_type, _)| *note_type)
}
