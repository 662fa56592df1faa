//! A dream's mirror: its copies of the files that it would change, as they would be after accepting all of it.
//!
//! Accepting never reads a mirror. A copy that someone has edited by hand becomes a proposal of its own, so that the
//! edit is neither lost nor applied unseen.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use crate::dream::{Action, Base, Confidence, Dream, Edit, Evidence, Origin, Proposal};
use crate::note::{Hash, Note, NotePath};
use crate::notebook::dreams::Shelf;
use crate::notebook::folders_in;
use crate::store::{Problem, Reach, Snapshot};
use crate::workspace::OpenStore;

/// Stands for `../` in a mirror, so that the copy of a file outside the store stays inside the dream's folder.
const UP: &str = "_up/";

/// Where a dream keeps its copy of a note, from the dream's folder.
pub fn mirrored(shelf: &Shelf, path: &NotePath) -> String {
    format!("{}{}", shelf.mirror, path.as_str().replace("../", UP))
}

pub struct Mirror {
    folder: PathBuf,
    copies: Snapshot,
}

/// Every mirror on the shelf that can be read, by the folder of its dream.
pub fn read_all(shelf: &Shelf) -> HashMap<PathBuf, Mirror> {
    let mut mirrors = HashMap::new();
    for dream_folder in folders_in(&shelf.folder) {
        let folder = shelf.mirror_in(&dream_folder);
        if folder.is_symlink() {
            continue;
        }
        if let Ok(copies) = Snapshot::read(Reach::only(&folder), |_| true, &[], &Snapshot::default()) {
            mirrors.insert(dream_folder, Mirror { folder, copies });
        }
    }
    mirrors
}

impl Mirror {
    /// The files in the mirror that could not be read.
    pub fn problems(&self) -> impl Iterator<Item = Problem> {
        let problems = self.copies.problems().iter();
        problems.map(|problem| Problem::new(self.folder.join(&problem.path).display(), &problem.message))
    }

    /// A proposal for each copy that differs both from what `dream` wrote and from the note in the store.
    pub fn hand_edits(&self, open: &OpenStore, dream: &Dream) -> Vec<Proposal> {
        self.copies.notes().filter_map(|copy| hand_edit(open, dream, &self.folder, copy)).collect()
    }
}

fn hand_edit(open: &OpenStore, dream: &Dream, mirror_folder: &Path, copy: &Note) -> Option<Proposal> {
    let path = NotePath::new(&copy.path.as_str().replace(UP, "../"))?;
    if dream.proposed_file_hashes.get(&path) == Some(&copy.hash()) {
        return None;
    }
    let live_hash = open.live().ok()?.get(&path).map(|note| note.hash());
    if live_hash == Some(copy.hash()) {
        return None;
    }

    let rationale = format!(
        "Someone edited the dream's copy of {path}. It is reviewed as a change to the whole file, with all that the \
         dream does to it, so decide the dream's own proposals first."
    );
    let file = mirror_folder.join(copy.path.as_str());
    let evidence = Evidence::said(format!("{} differs from what the dream wrote", file.display()));
    let proposal = Proposal::new(action_for(open, &path), &[&path], &copy.text, rationale)
        .editing([write_whole_file(dream, &path, live_hash, copy.text.clone())])
        .backed(Confidence::Med, [evidence]);
    Some(Proposal { origin: Origin::HandEdit, author: Some("a hand edit".into()), ..proposal })
}

/// Some files outside the store, such as a spec, may be written only by a `promote`.
fn action_for(open: &OpenStore, path: &NotePath) -> Action {
    if path.is_outside() && !open.may_write(path, Action::Revise) { Action::Promote } else { Action::Revise }
}

fn write_whole_file(dream: &Dream, path: &NotePath, live_hash: Option<Hash>, text: String) -> Edit {
    let path = path.clone();
    match expected_hash(dream, &path, live_hash) {
        Some(hash) => Edit::Rewrite { path, base: Base::Known(hash), text },
        None if live_hash.is_some() => Edit::Rewrite { path, base: Base::Unknown, text },
        None => Edit::Create { path, text },
    }
}

/// The text that a hand edit may replace: the dream's result if that has been accepted, or else what the dream read.
fn expected_hash(dream: &Dream, path: &NotePath, live_hash: Option<Hash>) -> Option<Hash> {
    match dream.proposed_file_hashes.get(path) {
        Some(proposed) if Some(*proposed) == live_hash => Some(*proposed),
        _ => dream.base_file_hashes.get(path).copied(),
    }
}
