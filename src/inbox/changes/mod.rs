//! What others have changed in a store since the reviewer last looked.
//!
//! The record of what was seen is the reviewer's alone: no dream or hook moves it. A decision moves it through the
//! ledger, so that both survive a crash together and are undone together. No secret is ever written to it.

mod git;
mod pairing;
mod secrets;
mod sight;

use std::collections::BTreeMap;

use anyhow::Result;

use crate::dream::Action;
use crate::note::NotePath;
use crate::project::Project;
use crate::store::Snapshot;
use crate::workspace::OpenStore;
pub use pairing::{Unseen, is_line_of};
pub use sight::{Sight, fold_record, look, moment_of};

/// For each note that may differ between two states of a store, its text in one of them. `None` is no note.
type Texts = BTreeMap<NotePath, Option<String>>;

/// A file that we could not revert is not watched.
fn is_watched(open: &OpenStore, path: &NotePath) -> bool {
    !path.is_outside() && open.may_write(path, Action::Revert)
}

/// Empty before the first look. It reads only the notes whose files have changed.
pub fn unseen(open: &OpenStore) -> Result<Vec<Unseen>> {
    Ok(Sight::read(open)?.map(|sight| sight.unseen(open)).unwrap_or_default())
}

/// The changes of a git range, and the store at its end. A single revision is compared with the files as they are now.
pub fn in_range(open: &OpenStore, range: &str) -> Result<(Vec<Unseen>, Snapshot)> {
    let repository = Project::at(Some(&open.store.root));
    let live = open.live()?;
    let now = live.notes().filter(|note| is_watched(open, &note.path));
    let mut after: Texts = now.map(|note| (note.path.clone(), Some(note.text.clone()))).collect();
    let (start, end) = git::ends_of(&repository, range)?;
    let mut store = live.clone();
    match end {
        Some(end) => {
            let at_end = git::notes_in(open, &repository, &end);
            after.keys().for_each(|path| store.set(path, None));
            at_end.iter().filter_map(|(path, text)| Some((path, text.as_ref()?))).for_each(|(path, text)| store.put(path, text));
            after = at_end;
        }
        None => {
            let known = repository.files();
            after.retain(|path, _| known.binary_search_by(|file| file.as_str().cmp(path.as_str())).is_ok());
        }
    }
    let mut before = git::notes_in(open, &repository, &start);
    git::match_line_ends(&mut before, &after);
    Ok((pairing::between(open, &before, &after), store))
}
