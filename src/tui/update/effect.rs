//! What a command asks of the loop, because only the loop holds the terminal.
//!
//! The loop carries an effect out before it reads the next key.

use std::sync::Arc;

use crate::note::Note;
use crate::tui::terminal::Mouse;

pub enum Effect {
    OpenEditor { note: Arc<Note>, line: usize },
    SetMouse(Mouse),
    Redraw,
}
