//! An `ideas/` folder, triaged on the same files as `ctx dream`.

pub mod actions;
pub mod layout;

use std::path::Path;

use anyhow::Result;
use itertools::Itertools;

use super::{Kind, Profile, Step};
use crate::dream::Action;
use crate::note::{Note, NotePath};
use crate::notebook::Notebook;
use crate::notebook::dreams::Shelf;
use crate::store::{KindName, Role, Snapshot, Store};
use layout::{SPECS, is_done};

const CANONICAL: [&str; 5] = ["DECISIONS", "LEARNINGS", "CONVENTIONS", "CONSTITUTION", "TASKS"];
const LARGEST_IDEA: usize = 512 << 10;

pub struct Ideas;

impl Kind for Ideas {
    fn profile(&self) -> Profile {
        Profile { name: KindName::Ideas, usual_folder: Some("ideas"), notes_can_go_stale: false }
    }

    fn recognises(&self, root: &Path) -> bool {
        root.ends_with("ideas")
    }

    fn read(&self, store: &Store, earlier: &Snapshot) -> Result<Snapshot> {
        let specs = NotePath::known(SPECS).on_disk(&store.root);
        let files = walkdir::WalkDir::new(&specs).follow_root_links(false).max_depth(4).into_iter().flatten();
        let specs =
            files.filter_map(|file| NotePath::new(&format!("{SPECS}/{}", NotePath::under(&specs, file.path())?)));
        Snapshot::read(&store.root, |_| true, &specs.filter(NotePath::is_markdown).collect_vec(), earlier)
    }

    fn may_write(&self, _: &Store, path: &NotePath, action: Action) -> bool {
        let is_spec = action == Action::Promote
            && path.folder() == SPECS
            && path.is_markdown()
            && !path.file_name().starts_with('.');
        (path.is_plain_note() || is_spec) && !CANONICAL.contains(&path.stem())
    }

    fn role(&self, note: &Note) -> Role {
        let is_about_folder =
            note.path.as_str().eq_ignore_ascii_case("README.md") || CANONICAL.contains(&note.path.stem());
        if note.path.is_outside() || is_done(&note.path) || is_about_folder || note.text.len() > LARGEST_IDEA {
            Role::Aside
        } else {
            Role::Note
        }
    }

    fn objection(&self, step: &Step, action: Action) -> Option<String> {
        actions::leak(step).filter(|_| action != Action::Promote)
    }

    fn may_merge(&self, a: &Note, b: &Note) -> bool {
        !layout::is_part(&a.path) && !layout::is_part(&b.path)
    }

    fn notebook(&self, store: &Store) -> Notebook {
        Notebook::beside(&store.root, "dreams")
    }

    fn shelf(&self, _: &Store, notebook: &Notebook) -> Shelf {
        Shelf { folder: notebook.folder.clone(), mirror: "proposed/", shared: true }
    }
}
