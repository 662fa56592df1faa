//! Taking whole lines out of a note, so that it reads as if they had never been written.
//!
//! A heading goes with the last of its text, and no two blank lines are left where a paragraph stood.

use crate::note::Note;
use crate::note::text::{self, Span};

/// What to remove in order to be rid of `lines`, which are whole lines. The spans are in order, and do not touch.
pub fn of_lines(note: &Note, lines: &[Span]) -> Vec<Span> {
    let mut spans = joined(note, lines.to_vec());
    for heading in note.outline().headings.iter().rev().filter(|heading| heading.level > 1) {
        let content = heading.content();
        let is_emptied = |span: &Span| {
            text::overlap(span, &content)
                && is_blank(note, content.start..span.start)
                && is_blank(note, span.end..content.end)
        };
        if spans.iter().any(is_emptied) {
            spans.push(heading.span.clone());
            spans = joined(note, spans);
        }
    }
    spans.into_iter().map(|span| with_spare_blank_line(note, span)).collect()
}

/// Spans with nothing but blank lines between them become one.
fn joined(note: &Note, mut spans: Vec<Span>) -> Vec<Span> {
    spans.sort_by_key(|span| span.start);
    let mut joined: Vec<Span> = Vec::new();
    for span in spans {
        match joined.last_mut() {
            Some(last) if is_blank(note, last.end..span.start) => last.end = last.end.max(span.end),
            _ => joined.push(span),
        }
    }
    joined
}

/// A span that ends before it starts is blank.
fn is_blank(note: &Note, span: Span) -> bool {
    note.text.get(span).is_none_or(|between| between.trim().is_empty())
}

fn with_spare_blank_line(note: &Note, span: Span) -> Span {
    let after = note.text[span.end..].split_inclusive('\n').next().unwrap_or_default();
    if !after.trim().is_empty() {
        return span;
    }
    match note.text[..span.start].split_inclusive('\n').next_back() {
        Some(before) if before.trim().is_empty() => span.start - before.len()..span.end,
        Some(_) => span,
        None => span.start..span.end + after.len(),
    }
}
