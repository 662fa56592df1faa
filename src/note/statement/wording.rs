//! The form in which two statements are equal only if they say the same, in whatever language.
//!
//! Every word, symbol and stop stays, in its order. Only what cannot carry meaning is evened out: line breaks, bold,
//! backticks, the style of quotes and dashes, a word's capitals outside code, the last full stop, and the folder from
//! which a link to a note is written.

use std::borrow::Cow;

use itertools::Itertools;
use unicode_normalization::UnicodeNormalization;

use crate::note::Note;
use crate::note::link::Style;
use crate::note::text::{self, Span};
use crate::note::word::is_cjk;

const LAST_STOPS: [char; 7] = ['.', '。', '!', '！', ':', '：', ';'];

/// What stands for a link to a note.
#[derive(Clone, Copy, PartialEq)]
pub enum Links {
    LabelAndFile,
    Label,
}

pub fn of_span(note: &Note, span: &Span, links: Links) -> String {
    let mut replacements = Vec::new();
    let within = |part: &Span| part.start - span.start..part.end - span.start;
    for link in note.links_in(span).iter().filter(|link| link.whole.end <= span.end) {
        let label = note.at(&link.label);
        let target = note.at(&link.target);
        let file = target.rsplit('/').next().unwrap_or(target);
        let spelled = match link.style {
            Style::Inline | Style::Wiki if label == target => file.to_owned(),
            Style::Inline | Style::Wiki if links == Links::Label => label.to_owned(),
            Style::Inline | Style::Wiki => format!("{label} ({file})"),
            _ => {
                if span.start <= link.target.start && link.target.end <= span.end {
                    replacements.push((within(&link.target), file.to_owned()));
                }
                continue;
            }
        };
        replacements.push((within(&link.whole), spelled));
    }
    of_prose(&text::splice(note.at(span), replacements))
}

pub fn of_code(line: &str) -> String {
    text::one_line(line)
}

pub fn of_prose(written: &str) -> String {
    let joined = written.lines().map(without_quote_marks).join(" ");
    let composed = if joined.is_ascii() { joined } else { joined.nfc().collect() };
    let mut wording = String::with_capacity(composed.len());
    let mut is_code = false;
    for stretch in composed.trim_end().trim_end_matches(LAST_STOPS).split('`') {
        if is_code {
            wording.push_str(stretch);
        } else {
            push_prose(stretch, &mut wording);
        }
        is_code = !is_code;
    }
    let spaced = single_spaced(&wording);
    let trimmed = spaced.trim_end_matches(LAST_STOPS);
    // A statement may be nothing but stops.
    if trimmed.is_empty() { text::one_line(written) } else { trimmed.to_owned() }
}

/// Before a number, `>` may mean "more than".
fn without_quote_marks(line: &str) -> &str {
    let mut rest = line.trim_start();
    while let Some(quoted) = rest.strip_prefix("> ")
        && !quoted.starts_with(char::is_numeric)
    {
        rest = quoted.trim_start();
    }
    rest
}

fn push_prose(stretch: &str, wording: &mut String) {
    for chunk in stretch.split_inclusive(' ') {
        let unbolded = without_bold(chunk);
        let is_word = unbolded.starts_with(char::is_alphabetic) && has_plain_capitals(&unbolded);
        if unbolded.is_ascii() {
            let start = wording.len();
            wording.push_str(&unbolded);
            if is_word {
                wording[start..].make_ascii_lowercase();
            }
        } else {
            let folded = if is_word { unbolded.to_lowercase().into() } else { unbolded };
            wording.extend(folded.chars().map(plain_mark));
        }
    }
}

/// In a path or a power, two stars are no markup.
fn without_bold(chunk: &str) -> Cow<'_, str> {
    if !chunk.as_bytes().contains(&b'*') {
        return chunk.into();
    }
    let is_literal = chunk.contains("/**") || chunk.contains("**/") || chunk.trim() == "**";
    let is_power = chunk.starts_with(char::is_numeric) && chunk.trim_end().ends_with(char::is_numeric);
    if is_literal || is_power { chunk.into() } else { chunk.replace("**", "").into() }
}

/// Whether the capitals of `word` only start a sentence or stress it, as they do not in `mW` or `isOpen`.
fn has_plain_capitals(word: &str) -> bool {
    !word.chars().skip(1).any(char::is_uppercase) || !word.chars().any(char::is_lowercase)
}

fn plain_mark(c: char) -> char {
    match c {
        '‘' | '’' => '\'',
        '“' | '”' => '"',
        '—' | '–' => '-',
        _ => c,
    }
}

/// Chinese and Japanese lines may break anywhere, so a gap between two of their characters is nothing.
fn single_spaced(text: &str) -> String {
    let mut spaced = String::with_capacity(text.len());
    for word in text.split_whitespace() {
        let is_within_cjk = !word.is_ascii() && word.starts_with(is_cjk) && spaced.ends_with(is_cjk);
        if !spaced.is_empty() && !is_within_cjk {
            spaced.push(' ');
        }
        spaced.push_str(word);
    }
    spaced
}
