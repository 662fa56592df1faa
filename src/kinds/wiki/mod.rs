//! A typed wiki: `aiwiki/`, with a folder and a schema for each type of page.
//!
//! The wiki's rules and schemas are its owner's, so we read them and never write them. Dreams wait in `proposed/`,
//! which is no part of the store.

pub mod index;
pub mod layout;
pub mod schema;

use std::path::Path;

use anyhow::Result;

use super::{Kind, Profile, Step};
use crate::dream::Action;
use crate::note::{Note, NotePath};
use crate::notebook::Notebook;
use crate::notebook::dreams::Shelf;
use crate::store::{KindName, Role, Snapshot, Store};
use layout::{ORACLES, PROPOSED, RAW, RULES, SESSIONS, is_page, is_rules, type_folder};
use schema::Schemas;

pub struct Wiki;

impl Kind for Wiki {
    fn profile(&self) -> Profile {
        Profile { name: KindName::Wiki, usual_folder: Some("aiwiki"), notes_can_go_stale: true }
    }

    fn recognises(&self, root: &Path) -> bool {
        root.ends_with("aiwiki")
    }

    fn read(&self, store: &Store, earlier: &Snapshot) -> Result<Snapshot> {
        Snapshot::read(store.reach(), |path| path.as_str() != PROPOSED, &[], earlier)
    }

    fn may_write(&self, _: &Store, path: &NotePath, _: Action) -> bool {
        path.is_plain_note() && !type_folder(path).eq_ignore_ascii_case(PROPOSED) && !is_rules(path)
    }

    fn role(&self, note: &Note) -> Role {
        if !is_page(&note.path) {
            return Role::Aside;
        }
        match type_folder(&note.path) {
            RAW | SESSIONS | ORACLES => Role::Log,
            _ => Role::Note,
        }
    }

    fn derive(&self, step: &mut Step) {
        index::derive(step);
    }

    fn lint(&self, after: &Snapshot, note: &Note) -> Vec<String> {
        if !is_page(&note.path) {
            return Vec::new();
        }
        let mut faults = Vec::from_iter(Schemas::of(after).lint(note));
        let names = after.names();
        for link in note.links() {
            // A link into a place that we did not read may be sound.
            let can_be_checked = link.is_markdown() && link.path().is_some_and(|path| !after.is_unseen(path));
            if can_be_checked && names.follow(note, link).is_none() {
                faults.push(format!("its link to {} leads nowhere", note.at(&link.target)));
            }
        }
        faults
    }

    fn may_merge(&self, a: &Note, b: &Note) -> bool {
        let page_type = type_folder(&a.path);
        page_type == type_folder(&b.path) && page_type != SESSIONS
    }

    fn rules<'a>(&self, live: &'a Snapshot) -> Option<&'a Note> {
        live.get(&NotePath::known(RULES)).map(AsRef::as_ref)
    }

    fn shelf(&self, store: &Store, _: &Notebook) -> Shelf {
        Shelf { folder: store.root.join(PROPOSED), mirror: "", shared: false }
    }
}
