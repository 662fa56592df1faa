//! What the folders and files of a wiki are for.
//!
//! Every file is an index, a part of the rules, or a page. Its path alone says which, and a page's top folder is its
//! type.

use jiff::civil::Date;

use crate::note::{Note, NotePath};
use crate::store::Snapshot;

/// The listing of pages, at the top and in each folder.
pub const INDEX: &str = "INDEX.md";
/// The file that tells writers how to keep the wiki.
pub const RULES: &str = "CLAUDE.md";
/// The folder in which dreams wait for review.
pub const PROPOSED: &str = "proposed";
/// The folder that says what each type of page must have.
pub const SCHEMAS: &str = "schemas";
/// The folder of notes that have not been given a type yet.
pub const RAW: &str = "raw";
/// The folder with a page for each working session.
pub const SESSIONS: &str = "sessions";
/// A folder of records that, like those in `raw`, are history and have no status.
pub const ORACLES: &str = "oracles";

/// The folder that gives a page its type.
pub fn type_folder(path: &NotePath) -> &str {
    path.folder().split('/').next().unwrap_or_default()
}

pub fn is_index(path: &NotePath) -> bool {
    path.file_name().eq_ignore_ascii_case(INDEX)
}

/// Whether `path` is a file of rules or a schema.
pub fn is_rules(path: &NotePath) -> bool {
    path.file_name().eq_ignore_ascii_case(RULES) || path.is_in(SCHEMAS)
}

pub fn is_page(path: &NotePath) -> bool {
    !is_index(path) && !is_rules(path)
}

/// The page of the session that is going on. If several are, it is the latest.
pub fn active_session(live: &Snapshot, today: Date) -> Option<&Note> {
    let sessions = live.notes().map(AsRef::as_ref).filter(|page| page.path.is_in(SESSIONS) && is_page(&page.path));
    sessions.filter(|page| is_active(page, today)).max_by_key(|page| (page.log_date(), live.modified(&page.path)))
}

fn is_active(session: &Note, today: Date) -> bool {
    match session.field("status") {
        Some(status) => status.eq_ignore_ascii_case("active"),
        None => session.log_date() == Some(today),
    }
}
