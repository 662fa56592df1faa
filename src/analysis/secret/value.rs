//! Where a value that stands in a line of text ends.
//!
//! A password may hold any character. So a value runs to its closing quote or to the next space, and gives back only
//! what belongs to the syntax around it. Nothing here reads further than a fixed distance, however long the line is.

use std::sync::LazyLock;

use regex::Regex;

use crate::note::text::{Span, pattern};

/// How many bytes before a cue can say what it means.
const LOOK_BACK: usize = 200;
/// The longest tokens of the big clouds have about half as many bytes.
const LOOK_AHEAD: usize = 4096;
/// From here on come the scripts that put no space after a word, and their punctuation.
const FIRST_UNSPACED: char = '\u{2e80}';

/// Each opening quote with its closing one. The longer come first.
const QUOTES: [(&str, &str); 10] = [
    ("\\\"", "\\\""),
    ("\"", "\""),
    ("'", "'"),
    ("``", "``"),
    ("`", "`"),
    ("**", "**"),
    ("“", "”"),
    ("„", "“"),
    ("«", "»"),
    ("「", "」"),
];

#[derive(Clone, Copy, PartialEq)]
pub enum Quoting {
    Bare,
    /// In backticks or bold, as names are too.
    Marked,
    Quoted,
}

pub struct Value {
    pub span: Span,
    pub quoting: Quoting,
}

/// The text shortly before `offset`, over line ends too.
pub fn before(text: &str, offset: usize) -> &str {
    &text[text.ceil_char_boundary(offset.saturating_sub(LOOK_BACK))..offset]
}

/// As much of that as is on the same line.
pub fn line_before(text: &str, offset: usize) -> &str {
    before(text, offset).rsplit('\n').next().unwrap_or_default()
}

/// The text shortly after `offset`, over line ends too.
pub fn after(text: &str, offset: usize) -> &str {
    &text[offset..text.floor_char_boundary(offset + LOOK_AHEAD)]
}

/// As much of that as is on the same line.
pub fn line_after(text: &str, offset: usize) -> &str {
    after(text, offset).lines().next().unwrap_or_default()
}

/// The value that starts at `start`, without its quotes. It may be empty.
pub fn read(text: &str, start: usize) -> Value {
    let line = line_after(text, start);
    let lead = line_before(text, start);
    for (opening, closing) in QUOTES {
        let Some(inside) = line.strip_prefix(opening) else { continue };
        let start = start + opening.len();
        // In "set `password=` to", the mark closes what was open.
        if is_open(lead, opening) {
            return Value { span: start..start, quoting: Quoting::Bare };
        }
        let Some(length) = quoted_length(inside, closing) else {
            return Value { span: start..start + bare_length(inside, lead), quoting: Quoting::Bare };
        };
        if opening.starts_with(['`', '*']) {
            let is_quoted_again = inside.starts_with(['`', '"', '\'']);
            return if is_quoted_again { read(text, start) } else { Value::at(start, length, Quoting::Marked) };
        }
        return Value::at(start, length, Quoting::Quoted);
    }
    Value::at(start, bare_length(line, lead), Quoting::Bare)
}

impl Value {
    fn at(start: usize, length: usize, quoting: Quoting) -> Self {
        Self { span: start..start + length, quoting }
    }
}

fn is_open(lead: &str, quote: &str) -> bool {
    matches!(quote, "\"" | "`" | "**") && lead.matches(quote).count() % 2 == 1
}

/// A quote that is escaped, doubled, or followed by more of the word does not close the value.
fn quoted_length(inside: &str, closing: &str) -> Option<usize> {
    inside.match_indices(closing).map(|(offset, _)| offset).find(|&offset| {
        let (held, rest) = (&inside[..offset], &inside[offset + closing.len()..]);
        let is_escaped = closing == "\"" && held.ends_with('\\') && !held.ends_with("\\\\");
        !is_escaped && !rest.starts_with(closing) && !rest.starts_with(|c: char| c.is_ascii_alphanumeric())
    })
}

/// `lead` is what stands before the value on its line.
fn bare_length(line: &str, lead: &str) -> usize {
    /// The next field of a connection string or a query, or a tag.
    static NEXT_FIELD: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"(?-u)[;&,](?:amp;)?(?:[A-Za-z][a-z_-]+ ?|[A-Z_-]{2,}|X-)+=|</[A-Za-z]+>|<br"));
    let word = line.split(|c: char| c.is_whitespace() || c >= FIRST_UNSPACED).next().unwrap_or_default();
    let mut end = word.len();
    // Names such as `User Id` hold a space, so the search looks past the word.
    if word.contains([';', '&', ',', '<'])
        && let Some(field) = NEXT_FIELD.find(line)
    {
        end = end.min(field.start());
    }
    for quote in ["`", "\"", "**"].into_iter().filter(|quote| is_open(lead, quote)) {
        end = end.min(word.find(quote).unwrap_or(end));
    }
    // The words of a link end with it.
    if lead.rfind('[') > lead.rfind(']') {
        end = end.min(word.find("](").unwrap_or(end));
    }
    if is_open(lead, "\"") {
        end = end.min(word.find("\\n").unwrap_or(end));
    }
    if lead.trim_start().starts_with('|') {
        let mut bars = word.match_indices('|').map(|(offset, _)| offset);
        end = end.min(bars.find(|&offset| !word[..offset].ends_with('\\')).unwrap_or(end));
    }
    without_punctuation(&word[..end], lead).len()
}

/// `word` without the marks at its end that close the sentence, or something that `lead` opened.
fn without_punctuation<'a>(mut word: &'a str, lead: &str) -> &'a str {
    while let Some(last) = word.chars().next_back() {
        let is_syntax = match last {
            '.' => !word.ends_with("..."),
            ',' | ';' | ':' | '”' | '\\' => true,
            ')' => lead.contains('('),
            ']' => lead.contains('['),
            '}' => lead.contains('{'),
            '\'' => lead.contains('\''),
            _ => false,
        };
        if !is_syntax {
            break;
        }
        word = &word[..word.len() - last.len_utf8()];
    }
    word
}
