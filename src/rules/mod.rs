//! What is wrong in a store, and how to mend it.
//!
//! Each rule is one file in the folder of its family, with its entry for the manual at the top. `registry.rs` lists
//! them all. What several rules need is worked out once, in `shared/`, and reaches them through the [`Context`]. No
//! rule reads another's output, and none can write.

mod conflicts;
mod context;
mod damage;
mod drift;
mod duplicates;
mod headers;
mod ideas;
mod index;
mod instructions;
pub mod manual;
mod memory;
mod output;
mod pass;
mod perk;
mod ranking;
mod registry;
pub mod request;
mod rule;
mod safety;
mod shared;
mod silence;
mod wiki;

pub use context::Context;
use output::Output;
pub use output::Results;
pub use pass::{DateSource, Judges, Pass};
pub use ranking::{Batch, Draft, Exposure, Harm, Proposer, Ranking};
pub use registry::{all, named, run};
pub use rule::Rule;
use rule::Stores;
pub use safety::lost_text::RULE as LOST_TEXT;
pub use shared::losses::without_secrets;
// The rules whose findings go into other tools' files.
pub use {
    drift::broken_link::RULE as BROKEN_LINK, drift::citation_missing::RULE as CITATION_MISSING,
    drift::citation_symbol::RULE as CITATION_SYMBOL, duplicates::duplicate::RULE as DUPLICATE,
    headers::cue_hazard::RULE as CUE_HAZARD, headers::missing_frontmatter::RULE as MISSING_FRONTMATTER,
    perk::distillation::RULE as DISTILLATION, perk::duplicate_cue::RULE as DUPLICATE_CUE,
    perk::empty_cluster::RULE as EMPTY_CLUSTER, perk::overlong_cue::RULE as OVERLONG_CUE,
    perk::source_code_block::RULE as SOURCE_CODE_BLOCK, wiki::raw_incomplete::RULE as RAW_INCOMPLETE,
    wiki::schema_unreadable::RULE as SCHEMA_UNREADABLE, wiki::session_file_missing::RULE as SESSION_FILE_MISSING,
};
