//! The names of the files in the notebook that hold the reviewer's saved amendments.
//!
//! A file's name is a hash of its proposal's id, since another tool's id may hold any character. The id cannot be
//! worked out from the name, so an amendment whose proposal has gone gets a made-up id that leads to the same file.

use std::path::Path;

use crate::dream::first_id;
use crate::note::short_id;
use crate::workspace::OpenStore;

const FOLDER: &str = "amendments";
const ORPHAN_PREFIX: &str = "your-edit-";

/// The name, within the notebook, of the amendment to the proposal with this id.
pub fn amendment_name(id: &str) -> String {
    match id.strip_prefix(ORPHAN_PREFIX) {
        Some(stem) if stem.bytes().all(|byte| byte.is_ascii_hexdigit()) => format!("{FOLDER}/{stem}.json"),
        _ => format!("{FOLDER}/{}.json", short_id([first_id(id)])),
    }
}

/// A made-up proposal id for which [`amendment_name`] gives `name`.
pub fn orphan_id(name: &str) -> String {
    let stem = Path::new(name).file_stem().unwrap_or_default();
    format!("{ORPHAN_PREFIX}{}", stem.to_string_lossy())
}

/// The names of all saved amendments.
pub fn amendment_names(open: &OpenStore) -> Vec<String> {
    open.notebook.names_in(FOLDER).iter().map(|name| format!("{FOLDER}/{name}")).collect()
}
