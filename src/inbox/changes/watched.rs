//! Which notes are watched for changes, and their texts.

use std::collections::BTreeMap;

use crate::dream::Action;
use crate::note::NotePath;
use crate::workspace::OpenStore;

/// For each note that may differ between two states of a store, its text in one of them. `None` is no note.
pub type Texts = BTreeMap<NotePath, Option<String>>;

/// A file that we could not revert is not watched.
pub fn is_watched(open: &OpenStore, path: &NotePath) -> bool {
    !path.is_outside() && open.may_write(path, Action::Revert)
}
