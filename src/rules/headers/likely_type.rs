//! Which of Claude Code's four types a note is.
//!
//! `user` and `feedback` say that the user spoke, which gives a note weight and keeps it from being pruned. So the
//! words of a text never earn it those types alone, and nor does a file name such as `user-login.md`.

use crate::note::Note;
use crate::words::note_types::{
    MEANS_FEEDBACK, MEANS_PROJECT, MEANS_REFERENCE, MEANS_USER, NAMES_FEEDBACK, NAMES_REFERENCE, NAMES_THE_USER,
    READS_AS_FEEDBACK, READS_AS_USER,
};

#[derive(Clone, Copy, strum::Display, strum::VariantNames)]
#[strum(serialize_all = "lowercase")]
pub enum NoteType {
    User,
    Feedback,
    Project,
    Reference,
}

/// The type for which `written` is another word.
pub fn type_meant_by(written: &str) -> Option<NoteType> {
    let meanings = [
        (NoteType::User, &MEANS_USER),
        (NoteType::Feedback, &MEANS_FEEDBACK),
        (NoteType::Project, &MEANS_PROJECT),
        (NoteType::Reference, &MEANS_REFERENCE),
    ];
    meanings.into_iter().find(|(_, words)| words.is_match(written)).map(|(note_type, _)| note_type)
}

/// The type that the note's file name tells. Claude Code starts a name with the type and `_`.
pub fn type_by_name(note: &Note) -> Option<NoteType> {
    let stem = note.path.stem().to_lowercase();
    if stem.starts_with("feedback_") || (NAMES_FEEDBACK.is_match(&stem) && READS_AS_FEEDBACK.is_match(note.body())) {
        Some(NoteType::Feedback)
    } else if NAMES_THE_USER.is_match(&stem) || (stem.starts_with("user") && READS_AS_USER.is_match(note.body())) {
        Some(NoteType::User)
    } else if NAMES_REFERENCE.is_match(&stem) {
        Some(NoteType::Reference)
    } else if stem.starts_with("project") {
        Some(NoteType::Project)
    } else {
        None
    }
}
