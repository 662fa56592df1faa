//! A field to type in.
//!
//! Its text is always one line, and what is put or pasted into it has no control characters.

use crossterm::event::KeyEvent;
use ratatui::style::Style;
use ratatui_textarea::{CursorMove, TextArea, WrapMode};

use crate::note::text::one_line;
use crate::tui::wrap::{safe_span, visible};

pub struct TextField(TextArea<'static>);

impl TextField {
    /// The cursor starts at the end of `text`, in which secrets are masked.
    pub fn new(text: &str) -> Self {
        let safe_text = safe_span(text, Style::new()).content.into_owned();
        let mut area = TextArea::new(vec![safe_text]);
        area.set_cursor_line_style(Style::new());
        area.set_wrap_mode(WrapMode::WordOrGlyph);
        area.move_cursor(CursorMove::End);
        Self(area)
    }

    pub fn text(&self) -> String {
        self.0.lines().join(" ")
    }

    /// The field as it is drawn when it has the focus.
    pub fn widget(&self) -> &TextArea<'static> {
        &self.0
    }

    pub fn press(&mut self, key: KeyEvent) {
        self.0.input(key);
    }

    pub fn paste(&mut self, text: &str) {
        self.0.insert_str(visible(&one_line(text)));
    }

    pub fn clear_before_cursor(&mut self) {
        self.0.delete_line_by_head();
    }
}
