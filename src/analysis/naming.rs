//! The words in a note that may be names from the code.
//!
//! Only the spelling counts here. Whether a word is such a name is for the project and its history to say.

use super::reading::{Mention, fields_in_words, file_names};
use crate::note::Note;
use crate::note::link::Style;
use crate::note::outline::holding;
use crate::note::text::{Span, span_of_slice};
use crate::project::code::{is_distinctive, names_in};

/// An ordinary word may be a name if it is all that its code span holds, and has this many letters.
const SHORTEST_PLAIN_NAME: usize = 4;
const MEMBER_MARKS: [&str; 4] = [".", "::", "#", "->"];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Marking {
    CodeSpan,
    CodeBlock,
    Prose,
}

pub struct Named<'a> {
    pub mention: Mention,
    pub name: &'a str,
    /// The type that it is given as a member of: `Store`, in `Store.open`.
    pub owner: Option<&'a str>,
    /// With the names that qualify it, and those that it qualifies.
    pub written: &'a str,
    pub marking: Marking,
}

/// In the order written.
pub fn scan(note: &Note) -> Vec<Named<'_>> {
    let mut named = Vec::new();
    for field in fields_in_words(note) {
        names_in(note.at(&field), |name| named.extend(read(note, span_of_slice(&note.text, name))));
    }
    named.sort_by_key(|named| named.mention.span.start);
    named
}

fn read(note: &Note, span: Span) -> Option<Named<'_>> {
    let (name, before, after) = (note.at(&span), &note.text[..span.start], &note.text[span.end..]);
    let stands_out = is_distinctive(name);
    // Most words of a note end here.
    let may_be_marked = before.ends_with(['`', '.', ':', '#', '>']) && name.len() >= SHORTEST_PLAIN_NAME;
    if !(stands_out || may_be_marked) || name.starts_with(|c: char| c.is_ascii_digit()) {
        return None;
    }
    let mention = Mention::at(note, span.clone());
    let marking = match mention.is_in_backticks(note) {
        true => Marking::CodeSpan,
        false if mention.is_in_code_block(note) => Marking::CodeBlock,
        false => Marking::Prose,
    };
    let whole = qualified(&note.text, &span);
    let written = note.at(&whole);
    let is_whole_code =
        note.at(&mention.outer).trim_start_matches(['`', '-']).split(['`', '(']).next() == Some(written);
    let needs_own_code_span = !stands_out || name.contains('-');
    let is_part_of_longer = is_joined(before.strip_suffix('-').and_then(|rest| rest.chars().next_back()))
        || is_joined(after.strip_prefix('-').and_then(|rest| rest.chars().next()));
    if (needs_own_code_span && (marking != Marking::CodeSpan || !is_whole_code))
        || is_part_of_longer
        || is_in_path(note, &whole)
    {
        return None;
    }
    let owner = MEMBER_MARKS.iter().find_map(|mark| before.strip_suffix(mark)).map(last_word);
    let owner = owner.filter(|owner| marking == Marking::CodeSpan && owner.starts_with(char::is_uppercase));
    Some(Named { mention, name, owner, written, marking })
}

fn is_joined(neighbour: Option<char>) -> bool {
    neighbour.is_some_and(is_word_character)
}

fn is_word_character(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_'
}

fn last_word(text: &str) -> &str {
    &text[text.trim_end_matches(is_word_character).len()..]
}

/// `span`, with the names that are joined to it as in `garden::Store.open`.
fn qualified(text: &str, span: &Span) -> Span {
    let mut before = &text[..span.start];
    while let Some(rest) = MEMBER_MARKS.iter().find_map(|mark| before.strip_suffix(mark))
        && rest.ends_with(is_word_character)
    {
        before = rest.trim_end_matches(is_word_character);
    }
    let mut after = &text[span.end..];
    while let Some(rest) = MEMBER_MARKS.iter().find_map(|mark| after.strip_prefix(mark))
        && rest.starts_with(is_word_character)
    {
        after = rest.trim_start_matches(is_word_character);
    }
    before.len()..text.len() - after.len()
}

/// A path is a claim of its own. A name after one, as in `a.py::open`, is not a part of it.
fn is_in_path(note: &Note, whole: &Span) -> bool {
    let (written, before, after) = (note.at(whole), &note.text[..whole.start], &note.text[whole.end..]);
    let link = holding(note.links(), |link| &link.whole, whole.start);
    let is_linked = link.is_some_and(|link| link.style != Style::Mention || link.target.contains(&whole.start));
    let is_file =
        file_names::has_known_extension(written) || before.ends_with(['/', '\\']) || after.starts_with(['/', '\\']);
    let starts_a_glob = after.starts_with('*') && !after.starts_with("**");
    is_linked || starts_a_glob || (is_file && !written.contains("::"))
}
