//! What an analyst is given.

use std::collections::HashMap;
use std::sync::OnceLock;

use anyhow::Result;
use itertools::Itertools;
use jiff::civil::Date;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::analysis::secret;
use crate::note::date::day_of;
use crate::note::entry::entry_at;
use crate::note::text::{self, Span};
use crate::note::{Note, NotePath};
use crate::store::{Role, Snapshot};
use crate::workspace::{Focus, OpenStore, Options};

pub struct Pass<'a> {
    pub open: &'a OpenStore,
    pub live: &'a Snapshot,
    pub options: &'a Options,
    pub focus: Focus,
    pub today: Date,
    /// Whether a model is there to answer requests.
    pub has_model: bool,
    /// Whether agents are given an index of this store in every session.
    pub has_loaded_index: bool,
    /// The notes that hold a token or key, in path order.
    pub with_secrets: Vec<&'a Note>,
    roles: Vec<(&'a Note, Role)>,
    by_file_name: OnceLock<HashMap<String, Vec<NotePath>>>,
    committed: OnceLock<FxHashMap<String, Date>>,
}

impl<'a> Pass<'a> {
    pub fn new(open: &'a OpenStore, options: &'a Options, focus: Focus, has_model: bool) -> Result<Self> {
        let live = open.live()?;
        let notes = live.notes().map(AsRef::as_ref).collect_vec();
        let roles = notes.par_iter().map(|note| (*note, open.role(note))).collect();
        let with_secrets = notes.into_par_iter().filter(|note| !secret::find(&note.text).is_empty()).collect();
        Ok(Self {
            open,
            live,
            options,
            focus,
            today: open.clock.today(),
            has_model,
            has_loaded_index: open.kind.load(live).is_some(),
            with_secrets,
            roles,
            by_file_name: OnceLock::new(),
            committed: OnceLock::new(),
        })
    }

    /// The notes in any of these roles, in path order.
    pub fn notes(&self, roles: &[Role]) -> Vec<&'a Note> {
        self.roles.iter().filter(|(_, role)| roles.contains(role)).map(|(note, _)| *note).collect()
    }

    pub fn role(&self, path: &NotePath) -> Option<Role> {
        self.roles.binary_search_by(|(note, _)| note.path.cmp(path)).ok().map(|at| self.roles[at].1)
    }

    /// Whether `span` lies on a line of an index that points to notes.
    pub fn is_entry(&self, note: &Note, span: &Span) -> bool {
        self.role(&note.path) == Some(Role::Index)
            && entry_at(note, text::whole_lines(&note.text, span.clone())).is_some()
    }

    /// Where a missing note is now: the one note of the same name, or where git saw it go.
    pub fn moved_note(&self, missing: &NotePath) -> Option<NotePath> {
        let by_name = self.by_file_name.get_or_init(|| {
            self.roles.iter().map(|(note, _)| note.path.clone()).into_group_map_by(|path| path.file_name().to_owned())
        });
        let namesake = by_name.get(missing.file_name()).filter(|paths| paths.len() == 1).map(|paths| paths[0].clone());
        namesake.or_else(|| {
            let was = self.open.place_of(missing).filter(|_| self.is_tracked())?;
            let now = self.open.project.fates(was.as_str()).into_iter().find(|fate| fate.was == was.as_str())?.now?;
            NotePath::under(&self.open.store.root, &self.open.project.root.as_ref()?.join(now))
                .filter(|path| self.live.exists(path))
        })
    }

    fn is_tracked(&self) -> bool {
        self.roles.iter().take(20).any(|(note, _)| {
            self.open.place_of(&note.path).is_some_and(|place| self.open.project.tracks(place.as_str()))
        })
    }

    /// When each note was last written: by its own word, else by git, else by its file's time. Ask for all at once.
    pub fn written(&self, notes: &[&Note]) -> FxHashMap<NotePath, Date> {
        let undated = notes.iter().filter(|note| note.date().is_none()).unique_by(|note| &note.path);
        let placed = undated.filter_map(|note| Some((note, self.open.place_of(&note.path)?))).collect_vec();
        let in_head = self.open.project.contents("HEAD", &placed.iter().map(|(_, place)| place.as_str()).collect_vec());
        let unchanged = placed
            .iter()
            .zip(in_head)
            .filter(|((note, _), text)| text.as_ref().is_some_and(|text| text.lines().eq(note.text.lines())));
        let by_git: FxHashMap<_, _> = unchanged
            .filter_map(|((note, place), _)| Some((&note.path, *self.committed().get(place.as_str())?)))
            .collect();
        let date = |note: &Note| {
            note.date()
                .or_else(|| by_git.get(&note.path).copied())
                .or_else(|| self.live.modified(&note.path).map(day_of))
        };
        notes.iter().filter_map(|note| Some((note.path.clone(), date(note)?))).collect()
    }

    fn committed(&self) -> &FxHashMap<String, Date> {
        self.committed.get_or_init(|| {
            let store = self.open.project.relative(&self.open.store.root);
            let log = self.open.project.log(&["--no-renames", "--", store.as_ref().map_or(".", NotePath::as_str)]);
            log.into_iter()
                .rev()
                .flat_map(|(commit, touches)| touches.into_iter().map(move |touch| (touch.path, commit.date)))
                .collect()
        })
    }
}
