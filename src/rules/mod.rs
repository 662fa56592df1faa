//! The rules.

mod harvest;
pub mod old;
mod pass;
pub mod request;

pub use crate::dream::Rule;
pub use harvest::{Draft, Harvest};
pub use old::BAD_SCHEMA as SCHEMA_UNREADABLE;
pub use old::checks::{
    DISTILLATION, EMPTY_CLUSTER, HAZARD as CUE_HAZARD, LONG_CUE as OVERLONG_CUE, NO_HEADER as MISSING_FRONTMATTER,
    SAME_CUE as DUPLICATE_CUE, SOURCE_BLOCK as SOURCE_CODE_BLOCK,
};
pub use old::citations::links::BROKEN as BROKEN_LINK;
pub use old::citations::{MISSING as CITATION_MISSING, SYMBOL as CITATION_SYMBOL};
pub use old::duplicates::DUPLICATE;
pub use old::promote::INCOMPLETE as RAW_INCOMPLETE;
pub use old::session::MISSING as SESSION_FILE_MISSING;
pub use pass::Pass;
