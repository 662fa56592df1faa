//! Rules for the header of a note: the keys between two `---` lines at its top, which tools call frontmatter.

pub mod cluster_issue;
pub mod cue_hazard;
pub mod damaged;
mod description;
pub mod invalid;
mod likely_type;
pub mod long_description;
pub mod misread;
pub mod missing;
pub mod missing_frontmatter;
mod repair;
pub mod unknown_type;
