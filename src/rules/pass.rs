//! One store as a pass sees it: its notes, its project, and what the reviewer has declined.
//!
//! It holds no notebook, so whatever is given only a [`Pass`] has no way to write.

use std::collections::HashMap;
use std::sync::OnceLock;

use anyhow::Result;
use itertools::Itertools;
use jiff::civil::Date;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::analysis::secret;
use crate::dream::Severity;
use crate::kinds::Kind;
use crate::kinds::instructions::loading::Files;
use crate::kinds::memory::layout::INDEX;
use crate::kinds::memory::retirement::{self, Retirement};
use crate::note::date::day_of;
use crate::note::entry::entry_at;
use crate::note::text::{self, Span};
use crate::note::{Note, NotePath};
use crate::notebook::ledger::Declined;
use crate::project::{Project, last_part};
use crate::store::{Extent, KindName, Role, Snapshot, Store, is_subagent_memory};
use crate::words::instructions::AGENT_DEFINITION;
use crate::workspace::{Focus, OpenStore, Options};

/// A store is in git as a whole or not at all, so its first few notes tell which.
const NOTES_SAMPLED_FOR_GIT: usize = 20;
/// In bytes.
const LONGEST_SHORT_NOTE: usize = 1500;

/// Who judges the notes in a pass.
#[derive(Clone, Copy, PartialEq)]
pub enum Judges {
    RulesOnly,
    RulesAndModel,
}

/// How we know when a note was written. It reads as "`note` … `date`".
#[derive(Clone, Copy, strum::Display)]
pub enum DateSource {
    #[strum(to_string = "gives its own date as")]
    OwnWord,
    #[strum(to_string = "was last committed on")]
    Commit,
    #[strum(to_string = "first had these words in a commit of")]
    FirstCommit,
    #[strum(to_string = "was last saved on")]
    FileTime,
}

pub struct Pass<'a> {
    pub store: &'a Store,
    pub kind: &'static dyn Kind,
    pub project: &'a Project,
    /// The store's files as they were when the pass began.
    pub live: &'a Snapshot,
    /// The project's files that an agent is given in every session.
    pub instructions: &'a [Note],
    /// What an agent reads at times beside this store: other instruction files, skills, and the project's other stores.
    pub elsewhere: Vec<&'a Note>,
    pub options: &'a Options,
    pub focus: Focus,
    pub today: Date,
    pub declined: Declined<'a>,
    /// How many entries the ledger has.
    pub ledger_length: usize,
    /// The index of this store that agents are given in every session, if there is one.
    pub loaded_index: Option<&'a Note>,
    /// The notes that hold a token or key, in path order.
    pub with_secrets: Vec<&'a Note>,
    /// Set if this is a memory store that calls itself retired.
    pub retirement: Option<Retirement<'a>>,
    judges: Judges,
    /// Every note, in path order.
    roles: Vec<(&'a Note, Role)>,
    /// The same again, since most rules ask for the role of every note.
    role_by_path: FxHashMap<&'a NotePath, Role>,
    by_file_name: OnceLock<HashMap<String, Vec<NotePath>>>,
    last_committed: OnceLock<FxHashMap<String, Date>>,
}

impl<'a> Pass<'a> {
    pub fn new(open: &'a OpenStore, options: &'a Options, focus: Focus, judges: Judges) -> Result<Self> {
        let live = open.live()?;
        let notes = live.notes().map(AsRef::as_ref).collect_vec();
        let mut roles = Vec::new();
        let mut with_secrets = Vec::new();
        let mut retirement = None;
        // Each starts by compiling its patterns, on one core.
        rayon::scope(|scope| {
            scope.spawn(|_| with_secrets = notes.par_iter().copied().filter(|note| holds_a_secret(note)).collect());
            if open.store.kind == KindName::Memory {
                scope.spawn(|_| retirement = retirement::of(live));
            }
            roles = notes.par_iter().map(|note| (*note, open.role(note))).collect();
        });
        Ok(Self {
            store: &open.store,
            kind: open.kind,
            project: &open.project,
            live,
            instructions: open.instructions(),
            elsewhere: if open.kind.profile().notes_can_go_stale { open.elsewhere() } else { Vec::new() },
            options,
            focus,
            today: open.clock.today(),
            declined: open.ledger.declined(),
            ledger_length: open.ledger.entries.len(),
            loaded_index: open.kind.load(live).map(|(index, _)| index),
            with_secrets,
            retirement,
            judges,
            role_by_path: roles.iter().map(|(note, role)| (&note.path, *role)).collect(),
            roles,
            by_file_name: OnceLock::new(),
            last_committed: OnceLock::new(),
        })
    }

    /// The store's files, as the instructions of the project at its root.
    pub fn instruction_files(&self) -> Files<'a> {
        Files { root: &self.store.root, live: self.live }
    }

    /// Whether a model is there to answer requests.
    pub fn has_model(&self) -> bool {
        self.judges == Judges::RulesAndModel
    }

    /// That of a finding on an index which departs from its format without harm.
    pub fn severity_of_format(&self) -> Severity {
        if self.options.strict { Severity::Warning } else { Severity::Note }
    }

    pub fn notes_can_go_stale(&self) -> bool {
        self.kind.profile().notes_can_go_stale
    }

    /// The notes in any of these roles, in path order.
    pub fn notes(&self, roles: &[Role]) -> Vec<&'a Note> {
        self.roles.iter().filter(|(_, role)| roles.contains(role)).map(|(note, _)| *note).collect()
    }

    /// Whether `note` is in the store, and in this role.
    pub fn is(&self, note: &Note, role: Role) -> bool {
        self.role_by_path.get(&note.path) == Some(&role)
    }

    /// Whether `note` is a memory that tells of many things, and so is seldom about any one name or sentence in it.
    pub fn is_long_account(&self, note: &Note) -> bool {
        self.store.kind == KindName::Memory && !self.is(note, Role::Index) && note.body().len() > LONGEST_SHORT_NOTE
    }

    /// Whether `span` lies on a line of an index that points to notes.
    pub fn is_entry(&self, note: &Note, span: &Span) -> bool {
        self.is(note, Role::Index) && entry_at(note, text::whole_lines(&note.text, span.clone())).is_some()
    }

    /// Where a note lies in the project, if it does.
    pub fn place_of(&self, path: &NotePath) -> Option<NotePath> {
        self.project.relative(&path.on_disk(&self.store.root))
    }

    pub fn is_tracked(&self, path: &NotePath) -> bool {
        self.project.has_git() && self.place_of(path).is_some_and(|place| self.project.tracks(place.as_str()))
    }

    /// For each of `paths`, a file beyond the store that names it. It takes one search of the project for them all.
    pub fn named_by(&self, paths: &[&NotePath]) -> Vec<Option<String>> {
        let store = self.store.folder_name();
        let names = paths.iter().map(|path| format!("{store}/{path}")).collect_vec();
        self.project.search(&names.iter().collect_vec(), |file| !self.is_note(file))
    }

    /// Those of `paths` that the instructions, another index, a subagent's definition, a command or a skill sends the agent to.
    pub fn read_by_path<'p>(&self, paths: impl Iterator<Item = &'p NotePath>) -> Vec<&'p NotePath> {
        let store = self.store.folder_name();
        let paths = paths.filter(|path| self.is_tracked(path)).collect_vec();
        let names = paths.iter().map(|path| format!("{store}/{path}")).collect_vec();
        let always_loads =
            |file: &str| last_part(file) == INDEX || self.instructions.iter().any(|note| note.path.as_str() == file);
        let directs_an_agent =
            |file: &str| (AGENT_DEFINITION.is_match(file) || always_loads(file)) && !self.is_note(file);
        let namers = self.project.search(&names.iter().collect_vec(), directs_an_agent);
        // A subagent's own definition need not say which folder it means.
        let own_definition = is_subagent_memory(&self.store.root).then(|| format!(".claude/agents/{store}.md"));
        let own_definition = own_definition.and_then(|file| self.project.read(&file)).unwrap_or_default();
        let is_named =
            |path: &NotePath, namer: &Option<_>| namer.is_some() || own_definition.contains(&format!("`{path}`"));
        paths.into_iter().zip(namers).filter(|(path, namer)| is_named(path, namer)).map(|(path, _)| path).collect()
    }

    /// Whether a file of the project is a note of this store.
    fn is_note(&self, file: &str) -> bool {
        let path = self.project.root.as_ref().and_then(|root| NotePath::under(&self.store.root, &root.join(file)));
        path.is_some_and(|path| self.live.get(&path).is_some())
    }

    /// Where a missing note is now: the one note of the same name, or where git saw it go.
    pub fn moved_note(&self, missing: &NotePath) -> Option<NotePath> {
        // Every folder may have an `AGENTS.md` of its own, so among instructions a name tells nothing.
        self.only_namesake(missing)
            .filter(|_| self.store.kind != KindName::Instructions)
            .or_else(|| self.renamed_in_git(missing))
    }

    fn only_namesake(&self, missing: &NotePath) -> Option<NotePath> {
        let by_file_name = self
            .by_file_name
            .get_or_init(|| self.roles.iter().map(|(note, _)| note.path.clone()).into_group_map_by(loose_name));
        match by_file_name.get(&loose_name(missing))?.as_slice() {
            [only] => Some(only.clone()),
            _ => None,
        }
    }

    fn renamed_in_git(&self, missing: &NotePath) -> Option<NotePath> {
        let old_place = self.place_of(missing)?;
        if !self.roles.iter().take(NOTES_SAMPLED_FOR_GIT).any(|(note, _)| self.is_tracked(&note.path)) {
            return None;
        }
        let fate = self.project.fates(old_place.as_str()).into_iter().find(|fate| fate.was == old_place.as_str())?;
        let new_file = self.project.root.as_ref()?.join(fate.now?);
        NotePath::under(&self.store.root, &new_file).filter(|path| self.live.exists(path))
    }

    /// When each note was last written: by its own word, else by git, else by its file's time.
    /// Ask for all at once, since each question is a call to git.
    pub fn last_written(&self, notes: &[&Note]) -> FxHashMap<NotePath, Date> {
        self.dates_with_sources(notes).into_iter().map(|(path, (date, _))| (path, date)).collect()
    }

    /// As [`Self::last_written`], with where each date comes from.
    pub fn dates_with_sources(&self, notes: &[&Note]) -> FxHashMap<NotePath, (Date, DateSource)> {
        let by_git = self.commit_dates(notes);
        let mut dates = FxHashMap::default();
        for note in notes {
            let date = note
                .date()
                .map(|date| (date, DateSource::OwnWord))
                .or_else(|| Some((*by_git.get(&note.path)?, DateSource::Commit)))
                .or_else(|| Some((day_of(self.live.modified(&note.path)?), DateSource::FileTime)));
            if let Some(date) = date {
                dates.insert(note.path.clone(), date);
            }
        }
        dates
    }

    /// The day on which git first saw these words in `note`. It takes a call to git.
    pub fn first_committed(&self, note: &Note, words: &str) -> Option<Date> {
        let place = self.place_of(&note.path).filter(|place| self.project.tracks(place.as_str()))?;
        let (commit, _) = self.project.log(&[&format!("-S{words}"), "--follow", "--", place.as_str()]).pop()?;
        Some(commit.date)
    }

    /// The day of the last commit of each undated note that has not been edited since.
    fn commit_dates(&self, notes: &[&Note]) -> FxHashMap<NotePath, Date> {
        let undated = notes.iter().filter(|note| note.date().is_none()).unique_by(|note| &note.path);
        let placed = undated.filter_map(|note| Some((note, self.place_of(&note.path)?))).collect_vec();
        let places = placed.iter().map(|(_, place)| place.as_str()).collect_vec();
        let mut dates = FxHashMap::default();
        for ((note, place), committed) in placed.iter().zip(self.project.contents("HEAD", &places)) {
            let is_unedited = committed.is_some_and(|text| text.lines().eq(note.text.lines()));
            if is_unedited && let Some(date) = self.last_committed().get(place.as_str()) {
                dates.insert(note.path.clone(), *date);
            }
        }
        dates
    }

    /// The day of the last commit of each file in the store, by its path in the project.
    fn last_committed(&self) -> &FxHashMap<String, Date> {
        self.last_committed.get_or_init(|| {
            let store = self.project.relative(&self.store.root);
            let mut args = vec!["--no-renames", "--"];
            let files = self.live.notes().filter_map(|note| Some(format!(":(literal){}", self.place_of(&note.path)?)));
            // A store that is a whole folder is asked for by that folder, and any other file by file.
            let files = if self.store.extent == Extent::Folder { Vec::new() } else { files.collect_vec() };
            if files.is_empty() {
                args.push(store.as_ref().map_or(".", NotePath::as_str));
            }
            args.extend(files.iter().map(String::as_str));
            let newest_first = self.project.log(&args);
            let mut dates = FxHashMap::default();
            for (commit, touches) in newest_first {
                for touch in touches {
                    dates.entry(touch.path).or_insert(commit.date);
                }
            }
            dates
        })
    }
}

/// Writers mix up `-` and `_`.
fn loose_name(path: &NotePath) -> String {
    path.file_name().replace('_', "-")
}

fn holds_a_secret(note: &Note) -> bool {
    !secret::find(&note.text).is_empty()
}
