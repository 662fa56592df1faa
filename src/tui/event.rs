//! What wakes the walk's loop.
//!
//! Every other thread speaks to the loop through one channel of these events, and never touches the walk's state.

use std::path::PathBuf;

use anyhow::Result;

use super::health::Health;
use crate::pipeline::Digest;

pub enum Event {
    /// A key, a click, a paste or a resize.
    Input(crossterm::event::Event),
    /// The running dream says what it is doing.
    DreamStep(String),
    DreamDone(Vec<PassOutcome>),
    HealthChecked {
        store_root: PathBuf,
        health: Health,
    },
    /// Something changed in a watched folder.
    DiskChanged,
    /// A signal came, or the terminal went away.
    Stop,
}

/// How a dream's pass over one store ended.
pub struct PassOutcome {
    pub store_name: String,
    pub digest: Result<Digest>,
}
