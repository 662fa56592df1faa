//! The mark with which a line of the index is kept from ever leaving it.
//!
//! It stands in the line itself, so it holds in every clone and can be added or taken out by hand.

use crate::note::Note;
use crate::note::text::{self, Span};

const PIN: &str = "📌";

pub fn is_pinned(line: &str) -> bool {
    line.contains(PIN)
}

/// Where the words of a line are, and what they would be with the pin added or taken out. `None` if it has none.
pub fn toggled(index: &Note, line: usize) -> Option<(Span, String)> {
    let (span, words) = text::lines(&index.text).nth(line.checked_sub(1)?)?;
    let words = words.trim_end();
    if !words.contains(char::is_alphanumeric) || span.start < index.body_start() {
        return None;
    }
    let toggled = if is_pinned(words) {
        words.replace(&format!(" {PIN}"), "").replace(PIN, "")
    } else if let Some(cells) = words.strip_suffix('|') {
        format!("{} {PIN} |", cells.trim_end())
    } else {
        format!("{words} {PIN}")
    };
    Some((span.start..span.start + words.len(), toggled))
}
