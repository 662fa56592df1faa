//! The names from code that a note ties to a file.

use itertools::Itertools;

use super::{Citation, file_names, is_source, sentence_of};
use crate::note::Note;
use crate::note::text::{Span, overlap};

/// The symbols that a citation vouches for: its own, else those of its sentence that no other file is nearer to.
pub fn symbols_of(note: &Note, citation: &Citation) -> Vec<String> {
    let rest = note.text[citation.outer.end..].strip_prefix(", ").unwrap_or_default();
    let listed = rest.split([' ', ',', '\r', '\n']).next().filter(|next| !next.contains('.')).and_then(symbol);
    if let Some(own) = citation.symbol.as_deref().or(listed) {
        return vec![own.to_owned()];
    }
    let sentence = sentence_of(note, citation);
    let files = file_names(note.at(&sentence), 0).map(|file| sentence.start + file.start..sentence.start + file.end);
    let files = files
        .filter(|file| {
            is_source(note.at(file)) && !citation.path.ends_with(note.at(file)) && !overlap(file, &citation.outer)
        })
        .collect_vec();
    let distance = |a: &Span, b: &Span| a.start.max(b.start).saturating_sub(a.end.min(b.end));
    let is_ours = |code: &Span| files.iter().all(|file| distance(code, file) >= distance(code, &citation.span));
    named_in(note, &sentence).filter(|(code, _)| is_ours(code)).map(|(_, name)| name.to_owned()).unique().collect()
}

/// The names that a note ties to the files that it cites.
pub fn symbols_behind<'a>(note: &Note, cited: impl Iterator<Item = &'a Citation>) -> Vec<String> {
    cited.flat_map(|citation| symbols_of(note, citation)).unique().take(12).collect()
}

/// The code spans within `span` that name a function, type or constant.
pub fn symbols_in(note: &Note, span: &Span) -> Vec<String> {
    named_in(note, span).map(|(_, name)| name.to_owned()).unique().collect()
}

fn named_in<'a>(note: &'a Note, span: &Span) -> impl Iterator<Item = (&'a Span, &'a str)> {
    let spans = &note.outline().code_spans;
    let inside =
        spans[spans.partition_point(|code| code.start < span.start)..].iter().take_while(|code| code.end <= span.end);
    inside.filter_map(|code| Some((code, symbol(note.at(code).trim_matches('`'))?)))
}

fn symbol(code: &str) -> Option<&str> {
    let name = code.split(['(', '<']).next()?;
    let last = name.rsplit(['.', ':']).next()?;
    let is_name = name.chars().all(|c| c.is_ascii_alphanumeric() || "_.:".contains(c));
    let has_hump = last.bytes().tuple_windows().any(|(a, b)| a.is_ascii_lowercase() && b.is_ascii_uppercase());
    (is_name && last.len() >= 5 && (has_hump || last.contains('_') || code.contains('('))).then_some(last)
}
