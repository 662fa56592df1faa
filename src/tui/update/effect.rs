//! What a command asks of the loop, because only the loop holds the terminal.
//!
//! The loop carries an effect out before it reads the next key.

use std::sync::Arc;

use crate::note::Note;
use crate::review::LoadedStore;
use crate::tui::listing::ChangeLine;
use crate::tui::terminal::Mouse;

pub enum Effect {
    OpenEditor { note: Arc<Note>, line: usize, editing: Editing },
    SetMouse(Mouse),
    Redraw,
    Suspend,
}

/// What the text in the editor is.
pub enum Editing {
    /// What the proposal in the amend dialog would write.
    Proposal,
    Change(ChangeLine),
    Note(Arc<LoadedStore>),
}
