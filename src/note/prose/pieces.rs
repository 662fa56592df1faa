//! Where each fact of a note lies: its labels, sentences, table rows, headings and lines of code.
//!
//! The pieces are in the order written and do not overlap. None includes a list marker or a code fence.

use crate::note::fact::Form;
use crate::note::outline::{Outline, list_marker};
use crate::note::source::Source;
use crate::note::text::{self, Span};
use crate::words::grammar::ABBREVIATIONS;

/// Header keys that hold the writer's own words, as opposed to bookkeeping.
pub const LABEL_KEYS: [&str; 3] = ["description", "summary", "read_when"];

const STOPS: [char; 6] = ['.', '!', '?', '。', '！', '？'];

/// Emphasis, quotes and brackets that close after a stop, and so belong to the sentence before it.
const CLOSERS: [char; 4] = ['*', '"', ')', '”'];

pub struct Piece {
    pub span: Span,
    pub form: Form,
}

pub fn cut(source: &Source) -> Vec<Piece> {
    let labels = source.fields_named(&LABEL_KEYS);
    let mut pieces: Vec<_> = labels.map(|field| Piece { span: field.raw.clone(), form: Form::Label }).collect();
    for block in blocks(source) {
        if block.form == Form::Sentence {
            push_sentences(source.text, source.outline, block.span, &mut pieces);
        } else {
            pieces.push(block);
        }
    }
    pieces
}

/// The body as paragraphs, items, rows, headings and lines of code. A paragraph or an item is one block of the form
/// `Sentence`, however many lines and sentences it has.
fn blocks(source: &Source) -> Vec<Piece> {
    let mut blocks: Vec<Piece> = Vec::new();
    let mut is_in_paragraph = false;
    for (in_body, line) in text::lines(&source.text[source.body_start..]) {
        let line_start = source.body_start + in_body.start;
        let Some(form) = form_of_line(source.outline, line_start, line.trim()) else {
            is_in_paragraph = false;
            continue;
        };
        let start = line_start + text::indent_len(line);
        let end = line_start + line.trim_end().len();
        if form != Form::Sentence {
            blocks.push(Piece { span: start..end, form });
        } else if let Some(marker) = list_marker(line) {
            blocks.push(Piece { span: end.min(line_start + marker)..end, form });
        } else if is_in_paragraph
            && !starts_afresh(&source.text[start..end])
            && let Some(paragraph) = blocks.last_mut()
        {
            paragraph.span.end = end;
        } else {
            blocks.push(Piece { span: start..end, form });
        }
        is_in_paragraph = form == Form::Sentence;
    }
    blocks
}

/// `None` for a blank line or a code fence.
fn form_of_line(outline: &Outline, line_start: usize, trimmed: &str) -> Option<Form> {
    if trimmed.is_empty() || trimmed.starts_with("```") || trimmed.starts_with("~~~") {
        None
    } else if outline.code_block_at(line_start).is_some() {
        Some(Form::Code)
    } else if outline.heading_at(line_start).is_some() {
        Some(Form::Heading)
    } else if trimmed.starts_with('|') {
        Some(Form::Row)
    } else {
        Some(Form::Sentence)
    }
}

/// A line that opens with a bold label, such as `**Why:**`, or with a comment does not continue the line above.
fn starts_afresh(trimmed: &str) -> bool {
    trimmed.starts_with("**") || trimmed.starts_with("<!--")
}

/// Where the sentences of `paragraph` lie.
pub fn sentence_spans(source: &Source, paragraph: Span) -> Vec<Span> {
    let mut pieces = Vec::new();
    push_sentences(source.text, source.outline, paragraph, &mut pieces);
    pieces.into_iter().map(|piece| piece.span).collect()
}

/// The sentences of a line that is no part of a body, such as a description.
pub fn sentences_of(line: &str) -> impl Iterator<Item = &str> {
    let mut pieces = Vec::new();
    push_sentences(line, &Outline::parse(line, 0), 0..line.len(), &mut pieces);
    pieces.into_iter().map(|piece| &line[piece.span])
}

fn push_sentences(text: &str, outline: &Outline, paragraph: Span, pieces: &mut Vec<Piece>) {
    let written = &text[paragraph.clone()];
    if may_hold_full_width_stop(written) {
        let stops = written.match_indices(STOPS).map(|(at, stop)| at..at + stop.len());
        cut_at_stops(written, outline, paragraph, stops, pieces);
    } else {
        // Most text takes this way, which is much faster than decoding every character.
        let stops = memchr::memchr3_iter(b'.', b'!', b'?', written.as_bytes()).map(|at| at..at + 1);
        cut_at_stops(written, outline, paragraph, stops, pieces);
    }
}

/// In UTF-8, each of the full-width stops starts with one of two bytes.
fn may_hold_full_width_stop(text: &str) -> bool {
    memchr::memchr2(0xe3, 0xef, text.as_bytes()).is_some()
}

/// Pushes the sentences of `paragraph`, whose text is `written`. The spans of the `stops` count from the paragraph's start.
fn cut_at_stops(
    written: &str,
    outline: &Outline,
    paragraph: Span,
    stops: impl Iterator<Item = Span>,
    pieces: &mut Vec<Piece>,
) {
    let mut sentence_start = paragraph.start;
    for stop in stops {
        let stop_at = paragraph.start + stop.start;
        let after = written[stop.end..].trim_start_matches(CLOSERS);
        // No space follows a full-width stop, and it has no other use than to end a sentence.
        let is_full_width = stop.len() > 1;
        let is_final = is_full_width || is_final_stop(&written[..stop.start], after);
        if is_final && stop_at > sentence_start && !outline.in_code_span(stop_at) {
            pieces.push(Piece { span: sentence_start..paragraph.end - after.len(), form: Form::Sentence });
            sentence_start = paragraph.end - after.trim_start().len();
        }
    }
    if sentence_start < paragraph.end {
        pieces.push(Piece { span: sentence_start..paragraph.end, form: Form::Sentence });
    }
}

/// Whether an ASCII stop between `before` and `after` ends a sentence, rather than an ellipsis or an abbreviation.
fn is_final_stop(before: &str, after: &str) -> bool {
    after.starts_with(char::is_whitespace)
        && !before.ends_with('.')
        && !ABBREVIATIONS.iter().any(|abbreviation| before.ends_with(abbreviation))
}
