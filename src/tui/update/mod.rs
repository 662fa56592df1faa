//! How the walk's state changes: what each key, click and event does.
//!
//! Nothing here draws or touches the terminal. What needs the terminal is returned to the loop as an [`Effect`].
//! Each file adds methods to `App`, roughly from the outside in:
//!
//! ```text
//! input        keys, clicks and pastes become commands or typing
//! commands     the commands of the views
//! offers       which commands would do something now
//! dialogs      the commands of an open dialog
//! ticking      the members of a batch, and hunks
//! amending     the amend dialog, and the editor
//! changes      keep, revert and edit what others wrote
//! notes        the commands of the Notes view
//! batch        asking about a whole dream
//! deciding     accept, reject and undo
//! dreaming     starting a dream, and hearing how it went
//! views        turning from one view to another
//! studying     putting slow questions to threads
//! refreshing   following the selection and the disk
//! ```

mod amending;
mod batch;
mod changes;
mod commands;
mod deciding;
mod dialogs;
mod dreaming;
mod effect;
mod input;
mod notes;
mod offers;
mod refreshing;
mod studying;
mod ticking;
mod views;

pub use effect::Effect;
