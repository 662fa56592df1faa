//! The paths in perk's files, which start from the project's root.
//!
//! Every path passes through here before it is used, so a bundle can only ever be about the docs in the store.

use crate::kinds::learned::corpus::FOLDER;
use crate::note::NotePath;

/// The path from the store's folder, or `None` if `written` names anything but a doc in the store.
pub fn doc_path(written: &str) -> Option<NotePath> {
    let from_root = NotePath::new(written)?;
    let from_store = from_root.as_str().strip_prefix(FOLDER)?.strip_prefix('/')?;
    NotePath::new(from_store).filter(NotePath::is_plain_note)
}
