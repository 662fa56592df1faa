//! What the words around a mention say of it.
//!
//! These tests rest on word lists, so they only ever serve to leave a mention alone.

use super::mention::Mention;
use super::surroundings::{Surroundings, column_title, prose};
use crate::note::Note;
use crate::note::text::Span;
use crate::words::citations::{
    AND_SO_ON, EXAMPLE_COLUMN, FOR_EXAMPLE, HISTORY, HISTORY_HEADING, HISTORY_NOTE_ENDINGS, LEADS_TO_THE_PAST, REMOVAL,
    WEAK_HISTORY,
};
use crate::words::lessons::FOLLOWS_ON;

/// A word such as "removed" that is more bytes than this from a mention is probably about something else.
const REACH: usize = 80;
/// A word such as "was" turns up in any sentence, so it must stand right beside the mention.
const WEAK_REACH: usize = 8;

/// Whether the note, the section or the sentence that holds the mention is about the past.
pub fn is_told_as_history(note: &Note, mention: &Mention) -> bool {
    is_history_note(note) || has_history_word_nearby(note, mention) || is_in_history_section(note, mention)
}

/// As [`is_told_as_history`], or its clause tells of a removal at any distance.
pub fn is_told_as_gone(note: &Note, mention: &Mention) -> bool {
    is_told_as_history(note, mention) || REMOVAL.is_match(&prose(note, &clause_of(note, mention)))
}

/// The part of its sentence that no semicolon divides from it.
fn clause_of(note: &Note, mention: &Mention) -> Span {
    let sentence = mention.sentence_in(note);
    let is_in_prose = |at: &usize| !note.outline().in_code_span(*at);
    let ends = || note.at(&sentence).match_indices(';').map(|(at, _)| sentence.start + at).filter(is_in_prose);
    let start = ends().rfind(|end| *end < mention.outer.start).unwrap_or(sentence.start);
    // What follows a semicolon may go on about it, as in "`a.py` held the cache; it was removed".
    let leaves_it = |end: &usize| *end >= mention.outer.end && !FOLLOWS_ON.is_match(note.text[end + 1..].trim_start());
    start..ends().find(leaves_it).unwrap_or(sentence.end)
}

fn is_history_note(note: &Note) -> bool {
    let name = note.path.stem().to_lowercase();
    HISTORY_NOTE_ENDINGS.iter().any(|ending| name.ends_with(ending))
}

pub fn has_history_word_nearby(note: &Note, mention: &Mention) -> bool {
    let sentence = clause_of(note, mention);
    if LEADS_TO_THE_PAST.is_match(&prose(note, &(sentence.start..mention.outer.start))) {
        return true;
    }
    for word in HISTORY.find_iter(note.at(&sentence)) {
        let offset = sentence.start + word.start();
        let is_prose = !note.outline().in_code_span(offset) && !mention.span.contains(&offset);
        // What is to "be removed" is still there, as far as the note knows.
        let is_plan = ["be ", "being "].iter().any(|verb| note.text[..offset].ends_with(verb));
        if is_prose && !is_plan && distance_from(mention, offset) <= reach_of(word.as_str()) {
            return true;
        }
    }
    false
}

fn distance_from(mention: &Mention, offset: usize) -> usize {
    if offset < mention.outer.start { mention.outer.start - offset } else { offset.saturating_sub(mention.outer.end) }
}

fn reach_of(history_word: &str) -> usize {
    let is_weak = WEAK_HISTORY.iter().any(|weak| weak.eq_ignore_ascii_case(history_word));
    if is_weak { WEAK_REACH } else { REACH }
}

fn is_in_history_section(note: &Note, mention: &Mention) -> bool {
    let mut sections = note.outline().above(mention.span.start).filter(|heading| heading.level > 1);
    sections.any(|heading| HISTORY_HEADING.is_match(&heading.title))
}

/// Whether its sentence, the head of its column or the line over its list gives it as an example, or it stands in a
/// sample of markdown.
pub fn is_example(note: &Note, mention: &Mention) -> bool {
    let sentence = mention.sentence_in(note);
    FOR_EXAMPLE.is_match(&note.text[sentence.start..mention.span.start])
        || AND_SO_ON.is_match(&prose(note, &(mention.outer.end..sentence.end)))
        || column_title(note, mention).is_some_and(|title| EXAMPLE_COLUMN.is_match(title))
        || Surroundings::of(note, mention).introductions.iter().any(|line| EXAMPLE_COLUMN.is_match(line))
        || note.outline().code_block_at(mention.span.start).is_some_and(|block| block.language == "markdown")
}
