//! Turning keys, clicks and pastes into commands, or into typing.
//!
//! A key that the table does not bind is typed into the open dialog's field. Pasted text is only ever typed.

use crossterm::event::{Event, KeyCode, KeyEvent, KeyEventKind, KeyModifiers, MouseButton, MouseEvent, MouseEventKind};
use ratatui::layout::Position;

use super::effect::Effect;
use crate::tui::app::App;
use crate::tui::command::Command;
use crate::tui::dialog::{Dialog, TextField};
use crate::tui::keys;
use crate::tui::listing::Listing;

/// How far one notch of the wheel scrolls a document, as in most terminals.
const LINES_PER_NOTCH: isize = 3;

impl App {
    pub fn on_input(&mut self, input: Event) -> Option<Effect> {
        self.get_ready();
        let effect = match input {
            Event::Key(key) if key.kind != KeyEventKind::Release => self.on_key(key),
            Event::Mouse(mouse) => self.on_mouse(mouse),
            Event::Paste(text) => {
                self.edit_field(|field| field.paste(&text));
                None
            }
            _ => None,
        };
        self.follow_selection();
        effect
    }

    fn on_key(&mut self, key: KeyEvent) -> Option<Effect> {
        self.status = None;
        if let Some(command) = keys::command_for(self.mode(), key) {
            return self.run_command(command);
        }
        let has_control = key.modifiers == KeyModifiers::CONTROL;
        match key.code {
            // These are a line feed and a carriage return, which some terminals send for Enter.
            KeyCode::Char('j' | 'm') if has_control => return self.on_key(KeyCode::Enter.into()),
            KeyCode::Char('u') if has_control => self.edit_field(TextField::clear_before_cursor),
            _ => self.edit_field(|field| field.press(key)),
        }
        None
    }

    /// Changes the field that has the focus, if there is one. The list follows the filter as it is typed.
    fn edit_field(&mut self, edit: impl FnOnce(&mut TextField)) {
        if self.help.is_some() {
            return;
        }
        let Some(field) = self.dialog.as_mut().and_then(Dialog::focused_field) else {
            return;
        };
        edit(field);
        if let Some(Dialog::Filter(field)) = &self.dialog {
            self.filter = field.text();
            self.listing = Listing::default();
            self.rebuild_list();
            // The same note may stay selected, and has other matches now.
            self.shown = Default::default();
        }
    }

    fn on_mouse(&mut self, mouse: MouseEvent) -> Option<Effect> {
        let pointer = Position::new(mouse.column, mouse.row);
        match mouse.kind {
            MouseEventKind::ScrollDown => self.on_wheel(pointer, 1),
            MouseEventKind::ScrollUp => self.on_wheel(pointer, -1),
            MouseEventKind::Down(MouseButton::Left) => self.on_click(pointer),
            _ => None,
        }
    }

    /// Over a list the wheel moves the selection. Anywhere else it scrolls the document.
    fn on_wheel(&mut self, pointer: Position, notches: isize) -> Option<Effect> {
        let is_over_member = matches!(self.button_at(pointer), Some(Command::ToggleAt(_)));
        if self.is_over_list(pointer) || is_over_member {
            self.run_command(Command::Select(notches))
        } else {
            self.run_command(Command::Scroll(notches * LINES_PER_NOTCH))
        }
    }

    fn on_click(&mut self, pointer: Position) -> Option<Effect> {
        if self.is_over_list(pointer) {
            let row = self.listing.first_in_view + usize::from(pointer.y - self.click_areas.list.y);
            if row < self.listing.rows.len() {
                self.listing.select_first_from(row);
            }
            return None;
        }
        self.status = None;
        let command = self.button_at(pointer)?;
        self.run_command(command)
    }

    /// The list ignores the mouse while a dialog is open.
    fn is_over_list(&self, pointer: Position) -> bool {
        self.dialog.is_none() && self.help.is_none() && self.click_areas.list.contains(pointer)
    }

    fn button_at(&self, pointer: Position) -> Option<Command> {
        let button = self.click_areas.buttons.iter().find(|button| button.area.contains(pointer))?;
        Some(button.command)
    }
}
