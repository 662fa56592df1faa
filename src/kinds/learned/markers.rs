//! The two comments between which `perk learn docs-sync` writes into a file. Text outside them is its owner's.

use crate::note::text::{self, Span};

const BEGIN: &str = "<!-- BEGIN perk docs-sync (generated — do not edit between these markers) -->";
const END: &str = "<!-- END perk docs-sync -->";

/// What lies between the markers, if `text` has both.
pub fn region(text: &str) -> Option<Span> {
    let start = text.find(BEGIN)? + BEGIN.len();
    let length = text[start..].find(END)?;
    Some(start..start + length)
}

/// `text` with `lines` between its markers, if it has both.
pub fn with_region(text: &str, lines: &str) -> Option<String> {
    let span = region(text)?;
    let content = text::with_line_ends_of(text, &format!("\n{lines}\n"));
    Some(text::splice(text, vec![(span, content)]))
}
