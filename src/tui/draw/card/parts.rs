//! What a card is made of, whatever its row is.

use ratatui::style::Style;
use ratatui::text::Span;

use crate::review::facets::{Facet, Tone, Topic};
use crate::tui::wrap::{Spans, safe_span};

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
