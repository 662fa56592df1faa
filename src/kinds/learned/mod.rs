//! Any folder of markdown, and perk's `docs/learned` with its further rules.

pub mod corpus;
pub mod regions;

use std::path::Path;
use std::sync::LazyLock;

use anyhow::Result;
use regex::Regex;

use super::{Kind, Profile, Step};
use crate::dream::Action;
use crate::note::text::pattern;
use crate::note::{Note, NotePath};
use crate::store::{KindName, Role, Snapshot, Store, ensure_no_symlink};
use corpus::FOLDER;
use corpus::{AMBIENT, REGISTRY};

pub struct Learned;

impl Kind for Learned {
    fn profile(&self) -> Profile {
        Profile { name: KindName::Learned, usual_folder: Some(FOLDER), notes_can_go_stale: true }
    }

    fn recognises(&self, _: &Path) -> bool {
        true
    }

    fn read(&self, store: &Store, earlier: &Snapshot) -> Result<Snapshot> {
        let ambient = NotePath::known(AMBIENT);
        let has_ambient =
            store.root.ends_with(FOLDER) && ensure_no_symlink(&store.root, &ambient.on_disk(&store.root)).is_ok();
        let companions: Vec<_> =
            [NotePath::known(REGISTRY)].into_iter().chain(has_ambient.then_some(ambient)).collect();
        Snapshot::read(&store.root, |_| true, &companions, earlier)
    }

    fn may_write(&self, store: &Store, path: &NotePath, _: Action) -> bool {
        path.is_plain_note() || (path.as_str() == AMBIENT && store.root.ends_with(FOLDER))
    }

    fn role(&self, note: &Note) -> Role {
        static GENERATED: LazyLock<Regex> =
            LazyLock::new(|| pattern(r"(?i-u)auto-?generated|@generated|generated (?:by|from|file)|do not edit"));
        let head = &note.body()[..note.body().floor_char_boundary(400)];
        let is_index =
            ["index", "readme", "toc", "summary"].iter().any(|name| note.path.stem().eq_ignore_ascii_case(name));
        let says_generated =
            head.lines().any(|line| (is_index || line.trim_start().starts_with("<!--")) && GENERATED.is_match(line));
        if !note.path.is_plain_note() || says_generated || (is_index && regions::region(&note.text).is_some()) {
            Role::Generated
        } else if is_index {
            Role::Index
        } else if note.log_date().is_some() {
            Role::Log
        } else {
            Role::Note
        }
    }

    fn derive(&self, step: &mut Step) {
        regions::derive(step);
    }
}
