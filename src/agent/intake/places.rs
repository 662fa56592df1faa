//! Which store a proposal is for, and which note a path means.
//!
//! A path may be written from the store's root, from the project's root, or in full.

use std::path::{Path, PathBuf};

use itertools::Itertools;

use crate::agent::batch::Offer;
use crate::dream::{Refused, refuse};
use crate::note::NotePath;
use crate::store::KindName;
use crate::workspace::{self, OpenStore};

/// The path within the store that `written` means, whether or not a note is there.
pub fn note_path(open: &OpenStore, written: &str) -> Option<NotePath> {
    match NotePath::new(written) {
        Some(within_store) if has_note(open, &within_store) => Some(within_store),
        within_store => as_file_of(open, written).or(within_store),
    }
}

/// The note that `written` means in this store, if there is one.
pub fn existing_note(open: &OpenStore, written: &str) -> Option<NotePath> {
    note_path(open, written).filter(|path| has_note(open, path))
}

fn has_note(open: &OpenStore, path: &NotePath) -> bool {
    open.live().is_ok_and(|live| live.get(path).is_some())
}

fn as_file_of(open: &OpenStore, written: &str) -> Option<NotePath> {
    let path = NotePath::under(&open.store.root, &full_path(open, written)?)?;
    (has_note(open, &path) || open.kind.owns(&open.store, &path)).then_some(path)
}

fn full_path(open: &OpenStore, written: &str) -> Option<PathBuf> {
    match open.store.project() {
        Some(project) => workspace::full_path(project, written),
        None if Path::new(written).is_absolute() => workspace::full_path(&open.store.root, written),
        None => None,
    }
}

/// The path from the project's root that `written` means, unless it leads out of the project.
pub fn project_path(open: &OpenStore, written: &str) -> Option<NotePath> {
    open.project.relative(&full_path(open, written)?)
}

/// The place among `stores` of the one that `offer` is for.
pub fn store_of(stores: &[OpenStore], offer: &Offer) -> Result<usize, Refused> {
    let mut candidates = (0..stores.len()).collect_vec();
    if let Some(name) = &offer.store {
        candidates.retain(|place| is_called(&stores[*place], name));
        if candidates.is_empty() {
            refuse!("no store here is called “{name}”; the stores are: {}", roots(stores.iter()));
        }
    }
    match candidates.into_iter().max_set_by_key(|place| fit(&stores[*place], offer)).as_slice() {
        [only] => Ok(*only),
        several => {
            let roots = roots(several.iter().map(|place| &stores[*place]));
            refuse!("its paths do not settle which store it is for; set `store` to one of: {roots}")
        }
    }
}

fn is_called(open: &OpenStore, name: &str) -> bool {
    let store = &open.store;
    let as_folder = full_path(open, name).and_then(|folder| folder.canonicalize().ok());
    as_folder.as_ref() == Some(&store.root) || name == store.name || name == store.kind.to_string()
}

/// How many of the offer's edits, and then of the notes that it quotes, lie in this store. Where that does not
/// tell, a new note is no instruction file.
fn fit(open: &OpenStore, offer: &Offer) -> (usize, usize, bool) {
    let lies_here = |written: &&str| as_file_of(open, written).or_else(|| existing_note(open, written)).is_some();
    let edited = offer.edits.iter().map(|edit| edit.path()).filter(lies_here).count();
    let quoted = offer.evidence.iter().filter_map(|piece| piece.path.as_deref()).filter(lies_here).count();
    (edited, quoted, open.store.kind != KindName::Instructions)
}

fn roots<'a>(stores: impl Iterator<Item = &'a OpenStore>) -> String {
    stores.map(|open| open.store.root.display()).join(", ")
}
