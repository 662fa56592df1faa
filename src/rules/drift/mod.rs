//! Rules for what a note says of the code, the calendar and other notes, where that has stopped being true.

mod archiving;
pub mod broken_link;
pub mod citation_deleted;
pub mod citation_line;
pub mod citation_missing;
pub mod citation_moved;
pub mod citation_symbol;
pub mod citation_unknown;
pub mod date_passed;
pub mod dead_command;
pub mod dead_name;
pub mod dead_wiki_link;
pub mod false_absence;
pub mod finished_note;
pub mod landed_work;
pub mod old_dependency;
pub mod old_status;
pub mod relative_date;
mod reporting;
pub mod subject_deleted;
