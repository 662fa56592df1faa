//! The parts that dialogs share: options to choose from, and fields to type in.
//!
//! What is chosen is shown by a sign, and what has the focus by a cursor, so neither depends on colour.

use std::ops::Range;

use ratatui::Frame;
use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::{Line, Span};

use super::pane::Pane;
use crate::tui::dialog::TextField;
use crate::tui::theme::Theme;
use crate::tui::wrap::{cut, safe_span};

/// The column for labels. It holds the longest, "Rationale", with a space on each side.
pub const LABEL_WIDTH: u16 = 11;
/// The dot before an option, and the space after that.
pub const OPTION_SIGN_WIDTH: usize = 2;

/// A longer list scrolls.
const MOST_OPTIONS: usize = 9;

/// One option out of several.
pub struct OptionLine<'a> {
    /// What stands before its sign.
    pub label: &'a str,
    pub text: &'a str,
    pub is_chosen: bool,
}

impl OptionLine<'_> {
    pub fn cut_to(&self, width: u16, theme: Theme) -> Line<'static> {
        let sign = if self.is_chosen { "● " } else { "○ " };
        let style = if self.is_chosen { theme.accent() } else { Style::new() };
        let spans = [Span::styled(self.label, theme.faint()), Span::styled(sign, style), safe_span(self.text, style)];
        Line::from(cut(&spans, width.into()))
    }
}

/// Which of `count` options to draw. A low screen has room only for the chosen one.
pub fn options_to_show(count: usize, chosen: usize, pane: Pane) -> Range<usize> {
    if pane.is_compact {
        return chosen..count.min(chosen + 1);
    }
    let start = chosen.saturating_sub(MOST_OPTIONS / 2).min(count.saturating_sub(MOST_OPTIONS));
    start..count.min(start + MOST_OPTIONS)
}

pub fn draw_focused_field(frame: &mut Frame, area: Rect, label: &str, field: &TextField, theme: Theme) {
    frame.render_widget(Span::styled(format!(" {label}"), theme.accent()), area);
    frame.render_widget(field.widget(), after_label(area));
}

pub fn draw_unfocused_field(frame: &mut Frame, area: Rect, label: &str, field: &TextField, theme: Theme) {
    frame.render_widget(Span::styled(format!(" {label}"), theme.faint()), area);
    frame.render_widget(safe_span(&field.text(), Style::new()), after_label(area));
}

/// What is left for a field's text in a row of this width, after its label and a margin on the right.
pub fn field_width(row_width: u16) -> u16 {
    row_width.saturating_sub(LABEL_WIDTH + 1)
}

fn after_label(area: Rect) -> Rect {
    Rect { x: area.x + LABEL_WIDTH, width: field_width(area.width), ..area }.intersection(area)
}
