//! The two worst faults: a secret in a note, and text that has vanished. Their proposals come before all others.

pub mod lost_text;
pub mod secret;
pub mod withhold;
