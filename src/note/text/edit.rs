//! Changing a part of a text and leaving every other byte alone. Lines that are appended take the text's line ends.

use super::span::{Span, bom_len};

/// The line end that `text` uses, going by its first line.
pub fn line_end(text: &str) -> &'static str {
    match text.find('\n') {
        Some(newline) if text[..newline].ends_with('\r') => "\r\n",
        _ => "\n",
    }
}

/// `new` with the line ends of `host`.
pub fn with_line_ends_of(host: &str, new: &str) -> String {
    let wanted = line_end(host);
    if wanted == "\n" && !new.contains('\r') {
        return new.to_owned();
    }
    new.replace("\r\n", "\n").replace('\n', wanted)
}

/// Applies replacements that do not overlap. They may be given in any order.
pub fn splice(text: &str, mut replacements: Vec<(Span, String)>) -> String {
    replacements.sort_by_key(|(span, _)| (span.start, span.end));
    let mut spliced = String::with_capacity(text.len());
    let mut done_until = 0;
    for (span, new) in replacements {
        if span.start > done_until {
            spliced.push_str(&text[done_until..span.start]);
        }
        spliced.push_str(&new);
        done_until = done_until.max(span.end);
    }
    spliced.push_str(&text[done_until..]);
    spliced
}

/// `text`, then `more` starting on a line of its own.
pub fn append_lines(text: &str, more: &str) -> String {
    let is_empty = text.len() == bom_len(text);
    let gap = if is_empty || text.ends_with('\n') { "" } else { line_end(text) };
    format!("{text}{gap}{}", with_line_ends_of(text, more))
}

/// `text`, a blank line, then `more`.
pub fn append_paragraph(text: &str, more: &str) -> String {
    let last_line = text.lines().next_back().unwrap_or_default();
    let gap = if last_line.trim().is_empty() { "" } else { "\n" };
    append_lines(text, &format!("{gap}{more}"))
}
