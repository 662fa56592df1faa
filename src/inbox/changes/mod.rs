//! What others have changed in a store since the reviewer last looked.
//!
//! The record of what was seen is the reviewer's alone: no dream or hook moves it. A decision moves it through the
//! ledger, so that both survive a crash together and are undone together. No secret is ever written to it.

mod git;
mod index_lines;
mod pairing;
mod secrets;
mod sight;
mod watched;

use anyhow::Result;

use crate::notebook::seen::Record;
use crate::project::Project;
use crate::store::Snapshot;
use crate::workspace::OpenStore;
pub use index_lines::{IndexLines, is_line_of};
pub use pairing::Unseen;
pub use sight::{Sight, fold_record, look, moment_of};
use watched::{Texts, is_watched};

pub fn has_looked(open: &OpenStore) -> bool {
    Record::exists(&open.notebook)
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
            for path in after.keys().chain(at_end.keys()).filter(|path| after.get(*path) != at_end.get(*path)) {
                match at_end.get(path) {
                    Some(Some(text)) => store.put(path, text),
                    _ => store.set(path, None),
                }
            }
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
