//! Rules for what a note says of the code and of other notes, where that has stopped being true.

pub mod broken_link;
pub mod citation_deleted;
pub mod citation_line;
pub mod citation_missing;
pub mod citation_moved;
pub mod citation_symbol;
mod gone;
mod mending;
pub mod subject_deleted;
