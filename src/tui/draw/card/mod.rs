//! The card above the diff. For a proposal it says why, on what evidence, and at what cost.
//!
//! When there is a diff, the card takes at most half of the height, so the change itself is always in view.

mod change;
mod entry;
mod note;
mod parts;
mod proposal;
mod store;

use ratatui::Frame;
use ratatui::layout::Rect;
use ratatui::widgets::Paragraph;

use super::fit;
use super::pane::{Captions, Pane};
use crate::tui::app::App;
use crate::tui::document::Size;
use crate::tui::listing::Row;
use parts::Card;

/// On a very tall screen, rows beyond these are of more use to the diff.
const HIGHEST_CARD: u16 = 22;

/// Draws the card of the selected row, and returns the height that it took.
pub fn draw(frame: &mut Frame, area: Rect, row: &Row, app: &App, pane: Pane) -> u16 {
    let card = match row {
        Row::Waiting(item) => proposal::card(app, item),
        Row::Entry(line) => entry::card(line),
        Row::Store(loaded) => store::card(app, loaded),
        Row::Change(line) => change::card(app, line),
        Row::Note(line) => note::card(app, line),
        Row::Heading { .. } | Row::StoreHeading(_) | Row::Decided(_) => Card::default(),
    };
    // The first frame has no diff yet, and keeps room for it so that the card does not jump.
    let has_diff = !app.shown.document.files.is_empty() || !app.is_ready;
    let highest = if has_diff { area.height.div_ceil(2).min(HIGHEST_CARD) } else { area.height };
    let after_margin = usize::from(pane.inner_width(area)).saturating_sub(1).max(1);
    let room = Size { width: after_margin, height: highest.saturating_sub(pane.border_rows()).into() };
    let lines = fit::lines(&card.lead, &card.facets, room, app.theme);

    let height = if has_diff { (lines.len() as u16 + pane.border_rows()).min(area.height) } else { area.height };
    let captions = Captions { title: &card.title, top_right: &app.listing.position(), bottom_right: &card.hint };
    let inner = pane.draw_border(frame, Rect { height, ..area }, captions);
    frame.render_widget(Paragraph::new(lines), inner);
    height
}
