//! What wakes the walk's loop.
//!
//! Every other thread speaks to the loop through one channel of these events, and never touches the walk's state.

use std::sync::Arc;

use anyhow::Result;

use super::study::{Answer, Question};
use crate::pipeline::Digest;
use crate::review::LoadedStore;

pub enum Event {
    /// A key, a click, a paste or a resize.
    Input(crossterm::event::Event),
    /// The running dream says what it is doing.
    DreamStep(String),
    DreamDone(Vec<PassOutcome>),
    /// What was asked about a store, as it was loaded then.
    Answered(Arc<LoadedStore>, Answer),
    /// The thread that was asked this has ended.
    AllAnswered(Question),
    /// Something changed in a watched folder.
    DiskChanged,
    /// The job was stopped and goes on, so a shell has had the terminal.
    Continued,
    /// A signal came, or the terminal went away.
    Stop,
}

/// How a dream's pass over one store ended.
pub struct PassOutcome {
    pub store_name: String,
    pub digest: Result<Digest>,
}
