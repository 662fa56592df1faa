//! What the words around a citation say of it.
//!
//! These tests rest on word lists, so they only ever serve to leave a citation alone.

use super::cited::Citation;
use crate::note::{Note, NotePath};
use crate::words::citations::{FOR_EXAMPLE, HISTORY, HISTORY_HEADING, HISTORY_NOTE_ENDINGS, WEAK_HISTORY};

/// A word such as "removed" that is more bytes than this from a citation is probably about something else.
const REACH: usize = 80;
/// A word such as "was" turns up in any sentence, so it must stand right beside the citation.
const WEAK_REACH: usize = 8;

/// Whether the note, the section or the sentence that holds the citation is about the past.
pub fn is_told_as_history(note: &Note, citation: &Citation) -> bool {
    is_history_note(note) || has_history_word_nearby(note, citation) || is_in_history_section(note, citation)
}

fn is_history_note(note: &Note) -> bool {
    let name = note.path.stem().to_lowercase();
    HISTORY_NOTE_ENDINGS.iter().any(|ending| name.ends_with(ending))
}

pub fn has_history_word_nearby(note: &Note, citation: &Citation) -> bool {
    let sentence = citation.sentence_in(note);
    for word in HISTORY.find_iter(note.at(&sentence)) {
        let offset = sentence.start + word.start();
        let is_prose = !note.outline().in_code_span(offset) && !citation.span.contains(&offset);
        if is_prose && distance_from(citation, offset) <= reach_of(word.as_str()) {
            return true;
        }
    }
    false
}

fn distance_from(citation: &Citation, offset: usize) -> usize {
    if offset < citation.outer.start {
        citation.outer.start - offset
    } else {
        offset.saturating_sub(citation.outer.end)
    }
}

fn reach_of(history_word: &str) -> usize {
    let is_weak = WEAK_HISTORY.iter().any(|weak| weak.eq_ignore_ascii_case(history_word));
    if is_weak { WEAK_REACH } else { REACH }
}

fn is_in_history_section(note: &Note, citation: &Citation) -> bool {
    let mut sections = note.outline().above(citation.span.start).filter(|heading| heading.level > 1);
    sections.any(|heading| HISTORY_HEADING.is_match(&heading.title))
}

/// Whether the sentence also names a folder after the file, as in "`a/b.rs` is now `a/b/`".
pub fn names_its_folder(note: &Note, citation: &Citation) -> bool {
    let sentence = note.at(&citation.sentence_in(note));
    NotePath::new(&citation.path).is_some_and(|path| sentence.contains(&format!("{}/", path.stem())))
}

/// Whether it is a bare name given as an example. That is about names, not about the one file that once had it.
pub fn is_example_name(note: &Note, citation: &Citation) -> bool {
    if citation.path.contains('/') {
        return false;
    }
    let start = citation.sentence_in(note).start.min(citation.span.start);
    FOR_EXAMPLE.is_match(&note.text[start..citation.span.start])
}
