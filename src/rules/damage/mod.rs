//! Rules for what other tools have done to a note.

pub mod conflict_markers;
pub mod stacked_headers;
pub mod toml_header;
pub mod tool_residue;
