//! Drawing the members of a batch, or hunks, with their ticks.
//!
//! They take the card's place, above the diff of the one under the cursor. That one is always in view.

use ratatui::Frame;
use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::{Line, Span};
use ratatui::widgets::Paragraph;

use super::pane::{Captions, Pane, more_below};
use crate::tui::app::{Button, ClickAreas};
use crate::tui::command::Command;
use crate::tui::dialog::Ticks;
use crate::tui::wrap::{cut, safe_span};

/// The list takes at most this many fifths of the height, so that the rest stays with the diff.
const LIST_FIFTHS: u16 = 2;
/// A longer list scrolls on any screen. The limit also keeps its height within a `u16`.
const MOST_ROWS: usize = 100;

/// Returns the height that it took.
pub fn draw(frame: &mut Frame, area: Rect, ticks: &Ticks, click_areas: &mut ClickAreas, pane: Pane) -> u16 {
    let count = ticks.parts.len();
    let height = (count.min(MOST_ROWS) as u16 + pane.border_rows()).min(area.height * LIST_FIFTHS / 5);
    let area = Rect { height, ..area };
    let rows = usize::from(pane.inner_height(area));
    let first_in_view = (ticks.cursor + 1).saturating_sub(rows);

    let ticked = ticks.ticked();
    let captions = Captions {
        title: &[Span::styled(format!("{ticked} of {count} ticked"), pane.theme.accent())],
        top_right: &format!("{} of {count}", ticks.cursor + 1),
        bottom_right: &more_below(count.saturating_sub(first_in_view + rows)),
    };
    let inner = pane.draw_border(frame, area, captions);
    let mut lines = Vec::new();
    for (row_area, index) in inner.rows().zip(first_in_view..count) {
        click_areas.buttons.push(Button { area: row_area, command: Command::ToggleAt(index) });
        lines.push(part_line(ticks, index, inner.width));
    }
    frame.render_widget(Paragraph::new(lines), inner);
    height
}

fn part_line(ticks: &Ticks, index: usize, width: u16) -> Line<'static> {
    let part = &ticks.parts[index];
    let is_at_cursor = index == ticks.cursor;
    let cursor = if is_at_cursor { '▶' } else { ' ' };
    let tick = if ticks.is_ticked(part) { 'x' } else { ' ' };
    let spans = [Span::raw(format!("{cursor} [{tick}] ")), safe_span(&part.label, Style::new())];
    let line = Line::from(cut(&spans, width.into()));
    if is_at_cursor { line.style(Style::new().reversed()) } else { line }
}
