//! How the walk's state changes: what each key, click and event does.
//!
//! Nothing here draws or touches the terminal. What needs the terminal is returned to the loop as an [`Effect`].
//! Each file adds methods to `App`, and calls only those of the files below it:
//!
//! ```text
//! input        keys, clicks and pastes become commands or typing
//! commands     the commands of the three views
//! dialogs      the commands of an open dialog
//! amending     the amend and members dialogs, and the editor
//! batch        asking about a whole dream
//! deciding     accept, reject and undo
//! dreaming     starting a dream, and hearing how it went
//! views        turning from one view to another
//! refreshing   following the selection and the disk
//! ```

mod amending;
mod batch;
mod commands;
mod deciding;
mod dialogs;
mod dreaming;
mod effect;
mod input;
mod refreshing;
mod views;

pub use effect::Effect;
