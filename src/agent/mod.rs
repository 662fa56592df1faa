//! The user's agent as the dreamer: it is given leads, reads the code, and hands proposals in.
//!
//! An agent is trusted with nothing. All that it hands in is checked against the notes and the project as they are
//! now, and then waits for the reviewer like any other proposal. Nothing here changes a note.

pub mod batch;
pub mod brief;
mod checked;
mod citing;
pub mod headless;
pub mod intake;
pub mod skill;
