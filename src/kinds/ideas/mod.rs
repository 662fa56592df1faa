//! An `ideas/` folder, triaged on the same files as `ctx dream`.
//!
//! The store has no index. The only path outside it that may be written is a spec, and only by promoting an idea.

pub mod actions;
pub mod layout;
mod privacy;
mod spec;

use std::path::Path;

use anyhow::Result;
use walkdir::WalkDir;

use super::{Kind, Profile, Step};
use crate::dream::Action;
use crate::note::{Note, NotePath};
use crate::notebook::Notebook;
use crate::notebook::dreams::Shelf;
use crate::store::{KindName, Role, Snapshot, Store};
use layout::{SPECS, is_done, is_part};

/// The names of ctx's own records about a project. They are no ideas, and we never write them.
const CANONICAL: [&str; 5] = ["DECISIONS", "LEARNINGS", "CONVENTIONS", "CONSTITUTION", "TASKS"];
/// A file with more bytes than this is taken for a dump or a transcript, and not for an idea.
const LARGEST_IDEA: usize = 512 << 10;
/// Specs are looked for this many levels down, so that a large tree beside the store costs little.
const DEEPEST_SPEC: usize = 4;

pub struct Ideas;

impl Kind for Ideas {
    fn profile(&self) -> Profile {
        Profile { name: KindName::Ideas, usual_folder: Some("ideas"), notes_can_go_stale: false }
    }

    fn recognises(&self, root: &Path) -> bool {
        root.ends_with("ideas")
    }

    fn read(&self, store: &Store, earlier: &Snapshot) -> Result<Snapshot> {
        Snapshot::read(store.reach(), |_| true, &specs_beside(store), earlier)
    }

    fn may_write(&self, _: &Store, path: &NotePath, action: Action) -> bool {
        if is_canonical(path) {
            return false;
        }
        path.is_plain_note() || (action == Action::Promote && is_place_for_a_spec(path))
    }

    fn role(&self, note: &Note) -> Role {
        let path = &note.path;
        let is_readme = path.as_str().eq_ignore_ascii_case("README.md");
        if path.is_outside() || is_done(path) || is_readme || is_canonical(path) || note.text.len() > LARGEST_IDEA {
            Role::Aside
        } else {
            Role::Note
        }
    }

    fn objection(&self, step: &Step, action: Action) -> Option<String> {
        // Making an idea public is what promoting it is for.
        if action == Action::Promote { None } else { privacy::leak(step) }
    }

    fn may_merge(&self, a: &Note, b: &Note) -> bool {
        !is_part(&a.path) && !is_part(&b.path)
    }

    fn notebook(&self, store: &Store) -> Notebook {
        Notebook::beside(&store.root, "dreams")
    }

    fn shelf(&self, _: &Store, notebook: &Notebook) -> Shelf {
        Shelf { folder: notebook.folder.clone(), mirror: "proposed/", shared: true }
    }
}

fn is_canonical(path: &NotePath) -> bool {
    CANONICAL.contains(&path.stem())
}

fn is_place_for_a_spec(path: &NotePath) -> bool {
    path.folder() == SPECS && path.is_markdown() && !path.file_name().starts_with('.')
}

/// The markdown files in the folder of specs, with paths from the store's root.
fn specs_beside(store: &Store) -> Vec<NotePath> {
    let folder = NotePath::known(SPECS).on_disk(&store.root);
    let mut specs = Vec::new();
    for file in WalkDir::new(&folder).follow_root_links(false).max_depth(DEEPEST_SPEC).into_iter().flatten() {
        if let Some(within_folder) = NotePath::under(&folder, file.path())
            && let Some(path) = NotePath::new(&format!("{SPECS}/{within_folder}"))
            && path.is_markdown()
        {
            specs.push(path);
        }
    }
    specs
}
