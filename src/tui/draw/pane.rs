//! The border around a pane, and the captions on it.
//!
//! Every pane on a screen has the same kind of border. On a low screen that is only its top line.

use ratatui::Frame;
use ratatui::layout::Rect;
use ratatui::style::{Color, Style};
use ratatui::text::{Line, Span};
use ratatui::widgets::{Block, BorderType, Borders};

use crate::tui::theme::Theme;
use crate::tui::wrap::cut;

/// On a lower screen, full borders would take too many of the rows.
const HEIGHT_FOR_FULL_BORDERS: u16 = 16;
/// The cells of the top border that a title cannot use: the two corners, and a space on each side of it.
pub const AROUND_TITLE: usize = 4;

#[derive(Clone, Copy)]
pub struct Pane {
    pub theme: Theme,
    /// Whether the screen is so low that a pane keeps only its top border.
    pub is_compact: bool,
}

/// What is written on a pane's border.
#[derive(Default)]
pub struct Captions<'a> {
    pub title: &'a [Span<'static>],
    pub top_right: &'a str,
    pub bottom_right: &'a str,
}

impl Pane {
    pub fn for_screen(screen: Rect, theme: Theme) -> Self {
        Self { theme, is_compact: screen.height < HEIGHT_FOR_FULL_BORDERS }
    }

    pub fn border_rows(self) -> u16 {
        if self.is_compact { 1 } else { 2 }
    }

    pub fn inner_height(self, area: Rect) -> u16 {
        area.height.saturating_sub(self.border_rows())
    }

    pub fn inner_width(self, area: Rect) -> u16 {
        if self.is_compact { area.width } else { area.width.saturating_sub(2) }
    }

    /// Draws the border, and returns the area inside it.
    pub fn draw_border(self, frame: &mut Frame, area: Rect, captions: Captions) -> Rect {
        let top_right = Span::raw(spaced(self.top_right(&captions)));
        let title_room = usize::from(area.width).saturating_sub(top_right.width() + AROUND_TITLE);
        let mut block = Block::new()
            .borders(if self.is_compact { Borders::TOP } else { Borders::ALL })
            .border_type(BorderType::Rounded)
            .border_style(self.theme.faint())
            .title(title_line(captions.title, title_room))
            .title(Line::from(top_right).right_aligned());
        if !self.is_compact {
            block = block.title_bottom(Line::from(spaced(captions.bottom_right)).right_aligned());
        }
        let inner = block.inner(area);
        frame.render_widget(block, area);
        inner
    }

    /// With no bottom border, an arrow stands in for its caption if the top right is free.
    fn top_right<'a>(self, captions: &Captions<'a>) -> &'a str {
        if self.is_compact && captions.top_right.is_empty() && !captions.bottom_right.is_empty() {
            return "↓";
        }
        captions.top_right
    }
}

fn title_line(title: &[Span], room: usize) -> Line<'static> {
    let mut spans = vec![Span::raw(" ")];
    spans.extend(cut(title, room));
    spans.push(Span::raw(" "));
    // The title would otherwise take on the border's faint style.
    Line::from(spans).style(Style::new().fg(Color::Reset).not_dim())
}

fn spaced(caption: &str) -> String {
    if caption.is_empty() { String::new() } else { format!(" {caption} ") }
}

/// The caption of a list that has this many rows below its pane.
pub fn more_below(rows: usize) -> String {
    if rows > 0 { format!("↓ {rows} more") } else { String::new() }
}
