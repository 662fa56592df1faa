//! The names in a line of code.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

pub type NameHash = u32;

/// A shorter name turns up in any project by chance.
const SHORTEST_DISTINCTIVE: usize = 5;

pub fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_'
}

/// Calls `on_name` for each word of `code`, and once more for words that hyphens join, as in `max-retries`.
pub fn names_in<'a>(code: &'a str, mut on_name: impl FnMut(&'a str)) {
    let bytes = code.as_bytes();
    let mut joined_from = None;
    let mut at = 0;
    while at < bytes.len() {
        if !is_word_byte(bytes[at]) {
            at += 1;
            continue;
        }
        let start = at;
        while at < bytes.len() && is_word_byte(bytes[at]) {
            at += 1;
        }
        on_name(&code[start..at]);
        let goes_on = bytes.get(at) == Some(&b'-') && bytes.get(at + 1).copied().is_some_and(is_word_byte);
        if goes_on {
            joined_from.get_or_insert(start);
        } else if let Some(first) = joined_from.take() {
            on_name(&code[first..at]);
        }
    }
}

/// Whether `name` could not be an ordinary word, since its parts are joined by `_`, `-` or a capital.
pub fn is_distinctive(name: &str) -> bool {
    let is_joint = |pair: &[u8]| {
        (pair[0].is_ascii_lowercase() && pair[1].is_ascii_uppercase())
            || (pair[0].is_ascii_alphanumeric() && matches!(pair[1], b'_' | b'-'))
    };
    name.len() >= SHORTEST_DISTINCTIVE
        && !name.starts_with(|c: char| c.is_ascii_digit())
        && name.as_bytes().windows(2).any(is_joint)
}

/// Where `name` stands in `text`, other than as a part of a longer word.
pub fn whole_words<'a>(text: &'a str, name: &'a str) -> impl Iterator<Item = usize> + 'a {
    let is_word_at = |at: usize| text.as_bytes().get(at).copied().is_some_and(is_word_byte);
    let starts = text.match_indices(name).map(|(start, _)| start);
    starts.filter(move |&start| !start.checked_sub(1).is_some_and(is_word_at) && !is_word_at(start + name.len()))
}

pub fn holds(text: &str, name: &str) -> bool {
    whole_words(text, name).next().is_some()
}

pub fn hash_of(name: &str) -> NameHash {
    (FxBuildHasher.hash_one(name.as_bytes()) >> 16) as NameHash
}
