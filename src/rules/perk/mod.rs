//! perk's own checks of `docs/learned`, with its limits. What makes perk's check fail is a warning or an error here.
//!
//! Its checks of headers are among the rules for headers, and those of pointers among the rules for citations.

pub mod ambient_size;
pub mod distillation;
pub mod duplicate_cue;
pub mod empty_cluster;
mod limits;
pub mod overlong_cue;
pub mod overlong_rollup;
pub mod oversize_doc;
pub mod registry_error;
pub mod source_code_block;
pub mod stale_region;
