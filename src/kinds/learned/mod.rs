//! Any folder of markdown, and perk's `docs/learned` with its further rules.
//!
//! A file that says a tool generated it is left to that tool. The exception is perk's two regions, which we can render
//! exactly as perk does.

pub mod corpus;
mod markers;
pub mod regions;

use std::path::Path;

use anyhow::Result;

use super::{Kind, Profile, Step};
use crate::dream::Action;
use crate::note::{Note, NotePath};
use crate::store::{KindName, Role, Snapshot, Store, ensure_no_symlink};
use crate::words::generated::GENERATED;
use corpus::{AMBIENT, FOLDER, REGISTRY};

/// The stems of the files that list the other notes.
const INDEX_NAMES: [&str; 4] = ["index", "readme", "toc", "summary"];
/// A notice that a file is generated stands within this many bytes of the body's start. Later, it is only a topic.
const BYTES_FOR_A_NOTICE: usize = 400;

pub struct Learned;

impl Kind for Learned {
    fn profile(&self) -> Profile {
        Profile { name: KindName::Learned, usual_folder: Some(FOLDER), notes_can_go_stale: true }
    }

    fn recognises(&self, _: &Path) -> bool {
        true
    }

    fn read(&self, store: &Store, earlier: &Snapshot) -> Result<Snapshot> {
        let mut companions = vec![NotePath::known(REGISTRY)];
        let ambient = NotePath::known(AMBIENT);
        if is_in_perks_place(store) && ensure_no_symlink(&store.root, &ambient.on_disk(&store.root)).is_ok() {
            companions.push(ambient);
        }
        let live = Snapshot::read(store.reach(), |_| true, &companions, earlier)?;
        let hidden = if corpus::is_perk(&live) { corpus::hidden_docs(&store.root) } else { Vec::new() };
        if hidden.is_empty() {
            return Ok(live);
        }
        Snapshot::read(store.reach(), |_| true, &[companions, hidden].concat(), &live)
    }

    fn may_write(&self, store: &Store, path: &NotePath, _: Action) -> bool {
        path.is_plain_note() || (path.as_str() == AMBIENT && is_in_perks_place(store))
    }

    fn role(&self, note: &Note) -> Role {
        if !note.path.is_markdown() || corpus::is_hidden(&note.path) {
            return Role::Generated;
        }
        if is_named_like_an_index(&note.path) {
            return if is_generated_index(note) { Role::Generated } else { Role::Index };
        }
        if is_generated_note(note) {
            Role::Generated
        } else if note.log_date().is_some() {
            Role::Log
        } else {
            Role::Note
        }
    }

    fn derive(&self, step: &mut Step) {
        regions::derive(step);
    }

    fn objection(&self, step: &Step, _: Action) -> Option<String> {
        step.store.keeper?.bars_writing().map(|why| format!("{why}, so dreamwalk only reports on them"))
    }
}

/// Only from `docs/learned` does the path of the ambient file stay within the project.
fn is_in_perks_place(store: &Store) -> bool {
    store.root.ends_with(FOLDER)
}

fn is_named_like_an_index(path: &NotePath) -> bool {
    let stem = path.stem();
    INDEX_NAMES.iter().any(|name| stem.eq_ignore_ascii_case(name))
}

fn is_generated_index(index: &Note) -> bool {
    opening_lines(index).any(|line| GENERATED.is_match(line)) || markers::region(&index.text).is_some()
}

/// A note may well be about generated files, so only a notice in a comment counts.
fn is_generated_note(note: &Note) -> bool {
    opening_lines(note).any(|line| line.trim_start().starts_with("<!--") && GENERATED.is_match(line))
}

fn opening_lines(note: &Note) -> impl Iterator<Item = &str> {
    let body = note.body();
    body[..body.floor_char_boundary(BYTES_FOR_A_NOTICE)].lines()
}
