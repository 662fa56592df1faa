//! What the folders and files of a wiki are for.

use jiff::civil::Date;

use crate::note::{Note, NotePath};
use crate::store::Snapshot;

pub const INDEX: &str = "INDEX.md";
pub const RULES: &str = "CLAUDE.md";
pub const PROPOSED: &str = "proposed";
pub const SCHEMAS: &str = "schemas";
pub const RAW: &str = "raw";
pub const SESSIONS: &str = "sessions";
pub const ORACLES: &str = "oracles";

/// The folder that gives a page its type.
pub fn type_folder(path: &NotePath) -> &str {
    path.folder().split('/').next().unwrap_or_default()
}

pub fn is_index(path: &NotePath) -> bool {
    path.file_name().eq_ignore_ascii_case(INDEX)
}

pub fn is_rules(path: &NotePath) -> bool {
    path.file_name().eq_ignore_ascii_case(RULES) || path.is_in(SCHEMAS)
}

pub fn is_page(path: &NotePath) -> bool {
    !is_index(path) && !is_rules(path)
}

pub fn active_session(live: &Snapshot, today: Date) -> Option<&Note> {
    let is_active = |page: &&Note| {
        page.field("status").map_or(page.log_date() == Some(today), |status| status.eq_ignore_ascii_case("active"))
    };
    let pages = live.notes().map(AsRef::as_ref).filter(|page| page.path.is_in(SESSIONS) && is_page(&page.path));
    pages.filter(is_active).max_by_key(|page| (page.log_date(), live.modified(&page.path)))
}
