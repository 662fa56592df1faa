//! The names from code that a note ties to a file.
//!
//! A name counts as a symbol only if it could not be an ordinary word, since the project is then searched for it.

use itertools::Itertools;

use super::cited::Citation;
use crate::analysis::reading::file_names::{self, is_source};
use crate::note::Note;
use crate::note::text::{Span, overlap};
use crate::project::code::{is_distinctive, names_in};

/// A shorter name turns up in any project by chance.
const SHORTEST_SYMBOL: usize = 5;
/// With more bytes between a name and a file, the sentence does not put the one in the other. " is defined in " has 15.
const WIDEST_GAP: usize = 20;

/// A symbol that is written in a code span.
struct Mention<'a> {
    code_span: &'a Span,
    symbol: &'a str,
}

/// The symbols that a citation places in its file: the one that is written with it, or else those of its sentence that
/// no other file is nearer to.
pub fn symbols_of(note: &Note, citation: &Citation) -> Vec<String> {
    if let Some(own) = citation.symbol.as_deref().or(symbol_after_comma(note, citation)) {
        return vec![own.to_owned()];
    }
    let sentence = citation.sentence_in(note);
    let other_files = other_source_files(note, &sentence, citation);
    mentions_in(note, &sentence)
        .filter(|mention| !is_nearer_to_any(mention, &other_files, citation))
        .map(|mention| mention.symbol.to_owned())
        .unique()
        .collect()
}

/// Those of [`symbols_of`] that surely belong to the file: written with it, or with only a word or two in between.
pub fn symbols_placed_in(note: &Note, citation: &Citation) -> Vec<String> {
    let mut symbols = symbols_of(note, citation);
    if citation.symbol.is_none() && symbol_after_comma(note, citation).is_none() {
        let sentence = citation.sentence_in(note);
        let beside = mentions_in(note, &sentence).filter(|mention| is_beside(note, mention, citation));
        let beside = beside.map(|mention| mention.symbol).collect_vec();
        symbols.retain(|symbol| beside.contains(&symbol.as_str()));
    }
    symbols
}

/// The code spans of `sentence`, and the longer names in them, other than those of files.
pub fn quoted_in<'a>(note: &'a Note, sentence: &Span) -> Vec<&'a str> {
    let is_long = |name: &str| name.len() >= SHORTEST_SYMBOL;
    let mut quoted = Vec::new();
    for code in code_spans_in(note, sentence).map(|span| note.at(span).trim_matches('`')) {
        if !file_names::find(code, 0).is_empty() {
            continue;
        }
        names_in(code, |name| {
            if is_distinctive(name) || (is_long(name) && name.starts_with(char::is_uppercase)) {
                quoted.push(name);
            }
        });
        if is_long(code) && !code.contains('/') {
            quoted.push(code);
        }
    }
    quoted
}

/// Those of [`quoted_in`], and the names from code that `sentence` leaves in plain text.
pub fn code_named_in<'a>(note: &'a Note, sentence: &Span) -> Vec<&'a str> {
    let mut named = quoted_in(note, sentence);
    for word in note.at(sentence).split_whitespace().filter(|word| file_names::find(word, 0).is_empty()) {
        names_in(word, |name| named.extend(symbol_named_by(name)));
    }
    named
}

fn is_beside(note: &Note, mention: &Mention, citation: &Citation) -> bool {
    let (name, file) = (mention.code_span, &citation.outer);
    let between = note.text.get(name.end.min(file.end)..name.start.max(file.start)).unwrap_or_default();
    between.len() <= WIDEST_GAP && !between.contains([',', ';', '+', '`', ')'])
}

/// The functions, types and constants that the code spans within `span` name.
pub fn symbols_in(note: &Note, span: &Span) -> Vec<String> {
    mentions_in(note, span).map(|mention| mention.symbol.to_owned()).unique().collect()
}

/// The symbol in "src/auth.rs, check_token". A word with a dot is the next file of a list.
fn symbol_after_comma<'a>(note: &'a Note, citation: &Citation) -> Option<&'a str> {
    let rest = note.text[citation.outer.end..].strip_prefix(", ")?;
    let next_word = rest.split([' ', ',', '\r', '\n']).next()?;
    if next_word.contains('.') { None } else { symbol_named_by(next_word) }
}

/// Where `sentence` names a source file other than the cited one.
fn other_source_files(note: &Note, sentence: &Span, citation: &Citation) -> Vec<Span> {
    let mut others = Vec::new();
    for found in file_names::find(note.at(sentence), 0) {
        let span = sentence.start + found.start..sentence.start + found.end;
        let name = note.at(&span);
        let is_cited_file = citation.path.ends_with(name) || overlap(&span, &citation.outer);
        if is_source(name) && !is_cited_file {
            others.push(span);
        }
    }
    others
}

fn is_nearer_to_any(mention: &Mention, files: &[Span], than: &Citation) -> bool {
    let to_citation = gap_between(mention.code_span, &than.span);
    files.iter().any(|file| gap_between(mention.code_span, file) < to_citation)
}

fn gap_between(a: &Span, b: &Span) -> usize {
    let later_start = a.start.max(b.start);
    let earlier_end = a.end.min(b.end);
    later_start.saturating_sub(earlier_end)
}

fn code_spans_in<'a>(note: &'a Note, span: &Span) -> impl Iterator<Item = &'a Span> + use<'a> {
    let code_spans = &note.outline().code_spans;
    let (first, end) = (code_spans.partition_point(|code_span| code_span.start < span.start), span.end);
    code_spans[first..].iter().take_while(move |code_span| code_span.end <= end)
}

fn mentions_in<'a>(note: &'a Note, span: &Span) -> impl Iterator<Item = Mention<'a>> {
    code_spans_in(note, span).filter_map(|code_span| {
        let symbol = symbol_named_by(note.at(code_span).trim_matches('`'))?;
        Some(Mention { code_span, symbol })
    })
}

/// The last part of the name in `code`: `check_token`, in `auth::check_token(user)`.
pub(super) fn symbol_named_by(code: &str) -> Option<&str> {
    let full_name = code.split(['(', '<']).next()?;
    if !full_name.chars().all(|c| c.is_ascii_alphanumeric() || "_.:".contains(c)) {
        return None;
    }
    let name = full_name.rsplit(['.', ':']).next()?;
    let is_call = code.contains('(');
    let is_no_plain_word = is_call || name.contains('_') || is_camel_case(name);
    if name.len() >= SHORTEST_SYMBOL && is_no_plain_word { Some(name) } else { None }
}

fn is_camel_case(name: &str) -> bool {
    name.bytes().tuple_windows().any(|(before, after)| before.is_ascii_lowercase() && after.is_ascii_uppercase())
}
