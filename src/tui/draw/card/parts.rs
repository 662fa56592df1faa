//! What a card is made of, whatever its row is.

use ratatui::style::Style;
use ratatui::text::Span;

use crate::note::text::count;
use crate::review::facets::{Facet, Tone, Topic};
use crate::tui::wrap::{Spans, safe_span};

const BYTES_PER_KB: usize = 1024;

#[derive(Default)]
pub struct Card {
    pub title: Spans,
    /// The paragraph above the facets.
    pub lead: String,
    pub facets: Vec<Facet>,
    /// Keys to try next, for the bottom border.
    pub hint: String,
}

pub fn plain_facet(topic: &'static str, text: impl Into<String>) -> Facet {
    Topic::Other(topic).says(Tone::Plain, text)
}

/// Such as "merge · high confidence · amended".
pub fn title(first_word: Span<'static>, parts: &[String]) -> Spans {
    vec![first_word, Span::raw(" "), safe_span(&format!("· {}", parts.join(" · ")), Style::new())]
}

/// "310 bytes", "48 KB"
pub fn size(bytes: usize) -> String {
    if bytes < BYTES_PER_KB { count(bytes, "byte") } else { format!("{} KB", bytes.div_ceil(BYTES_PER_KB)) }
}
