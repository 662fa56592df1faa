//! How full an index is: as a gauge on a store's card, and in a few words in the header.
//!
//! Both start to warn at the same point.

use ratatui::text::Span;

use crate::review::facets::{Facet, Tone, Topic};
use crate::store::Load;
use crate::tui::theme::Theme;

const GAUGE_WIDTH: usize = 20;
/// In a narrower header, the load is only a percentage.
const HEADER_WIDTH_FOR_FIGURES: usize = 100;

pub fn gauge(load: Load) -> Facet {
    let filled = ((load.fullness() * GAUGE_WIDTH as f64).ceil() as usize).min(GAUGE_WIDTH);
    let gauge = format!("{}{} {load}", "█".repeat(filled), "░".repeat(GAUGE_WIDTH - filled));
    match load.cut_at {
        Some(line) => Topic::Loads.says(Tone::Bad, format!("{gauge}; cut at line {line}")),
        None if load.is_nearly_full() => Topic::Loads.says(Tone::Caution, gauge),
        None => Topic::Loads.says(Tone::Good, gauge),
    }
}

pub fn for_header(load: Load, header_width: usize, theme: Theme) -> Span<'static> {
    let size = if header_width >= HEADER_WIDTH_FOR_FIGURES {
        load.to_string()
    } else {
        format!("{:.0}%", load.fullness() * 100.0)
    };
    let style = if load.is_nearly_full() { theme.tone(Tone::Caution) } else { theme.faint() };
    Span::styled(format!(" · index {size}"), style)
}
