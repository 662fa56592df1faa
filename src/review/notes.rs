//! Every note at hand: what there is to say of one, where its links lead, and searching them all.

use std::sync::Arc;

use anyhow::{Result, ensure};
use itertools::Itertools;
use jiff::civil::Date;
use rayon::prelude::*;
use regex::{Regex, RegexBuilder};
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;
use strum::IntoEnumIterator;

use crate::analysis::secret;
use crate::kinds::instructions::layout::Agent;
use crate::kinds::instructions::loading::Files;
use crate::kinds::memory::index::reached;
use crate::kinds::memory::load::given_lines;
use crate::note::text::{Span, line_number};
use crate::note::{Note, NotePath};
use crate::rules::{Judges, Pass};
use crate::store::{KindName, Snapshot};
use crate::workspace::{Focus, OpenStore, Options};

/// How a note reaches an agent.
#[derive(Clone, Copy, PartialEq, Serialize, strum::Display)]
#[serde(rename_all = "kebab-case")]
pub enum Loading {
    #[strum(to_string = "at the start of every session")]
    Always,
    #[strum(to_string = "on demand; its index line loads")]
    Listed,
    #[strum(to_string = "on demand; its index line does not load")]
    ListedOutOfSight,
    #[strum(to_string = "no index line points to it")]
    Unlisted,
    /// The store has no index that loads.
    #[strum(to_string = "on demand")]
    OnDemand,
}

/// Worked out once for all the notes of a store.
#[derive(Default)]
pub struct Reach {
    index: Option<NotePath>,
    in_sight: FxHashSet<NotePath>,
    listed: FxHashSet<NotePath>,
    /// The instruction files that some agent is given at the start.
    at_start: FxHashSet<NotePath>,
}

impl Reach {
    pub fn of(open: &OpenStore, live: &Snapshot) -> Self {
        if open.store.kind == KindName::Instructions {
            let files = Files { root: &open.store.root, live };
            let at_start = Agent::iter().flat_map(|agent| files.at_start(agent)).map(|note| note.path.clone());
            return Self { at_start: at_start.collect(), ..Self::default() };
        }
        let Some((index, _)) = open.kind.load(live) else { return Self::default() };
        let names = live.names();
        let in_sight =
            given_lines(index).flat_map(|line| index.links_in(&line)).filter_map(|link| names.follow(index, link));
        Self {
            index: Some(index.path.clone()),
            in_sight: in_sight.collect(),
            listed: reached(live, Some(index)),
            ..Self::default()
        }
    }

    pub fn is_the_index(&self, path: &NotePath) -> bool {
        self.index.as_ref() == Some(path)
    }

    pub fn loading(&self, path: &NotePath) -> Loading {
        match &self.index {
            None if self.at_start.contains(path) => Loading::Always,
            None => Loading::OnDemand,
            Some(index) if index == path => Loading::Always,
            Some(_) if self.in_sight.contains(path) => Loading::Listed,
            Some(_) if self.listed.contains(path) => Loading::ListedOutOfSight,
            Some(_) => Loading::Unlisted,
        }
    }
}

/// The store's own notes in path order, with the index that loads first.
pub fn all(open: &OpenStore) -> Vec<&Arc<Note>> {
    let Ok(live) = open.live() else { return Vec::new() };
    let index = open.kind.load(live).and_then(|(index, _)| live.get(&index.path));
    let others =
        live.notes().filter(|note| !note.path.is_outside() && index.is_none_or(|index| index.path != note.path));
    index.into_iter().chain(others).collect()
}

/// When each note was last written: by its own word, else by git, else by its file's time.
pub fn written(open: &OpenStore) -> Result<FxHashMap<NotePath, Date>> {
    let options = Options::default();
    let pass = Pass::new(open, &options, Focus::default(), Judges::RulesOnly)?;
    Ok(pass.last_written(&all(open).into_iter().map(AsRef::as_ref).collect_vec()))
}

/// The notes that `note` links to, in the order of its links.
pub fn links(live: &Snapshot, note: &Note) -> Vec<NotePath> {
    let names = live.names();
    let targets = note.links().iter().filter_map(|link| names.follow(note, link));
    targets.filter(|path| *path != note.path && live.get(path).is_some()).unique().collect()
}

pub fn backlinks(live: &Snapshot, note: &Note) -> Vec<NotePath> {
    let names = live.names();
    let links_here = |other: &Note| other.links().iter().any(|link| names.leads_to(other, link, &note.path));
    let candidates = live.linking_by(&note.names().collect_vec()).into_iter();
    candidates.filter(|path| *path != note.path && live.get(path).is_some_and(|other| links_here(other))).collect()
}

/// Words to look for, in any letter case and however a note wraps them.
#[derive(Clone)]
pub struct Query(Regex);

impl Query {
    pub fn new(typed: &str) -> Result<Self> {
        ensure!(!typed.trim().is_empty(), "there is nothing to search for");
        let pattern = typed.split_whitespace().map(regex::escape).join(r"\s+");
        Ok(Self(RegexBuilder::new(&pattern).case_insensitive(true).build()?))
    }

    /// Those of `notes` that hold the words, in their text or their path.
    pub fn among<'a>(&self, notes: Vec<&'a Arc<Note>>) -> Vec<&'a Arc<Note>> {
        notes
            .into_par_iter()
            .filter(|note| self.0.is_match(&note.text) || self.0.is_match(note.path.as_str()))
            .collect()
    }

    /// Where the words stand in one line.
    pub fn spans_in(&self, line: &str) -> Vec<Span> {
        self.0.find_iter(line).map(|found| found.range()).collect()
    }

    /// The number and the text of each line on which a match starts. A secret is masked, and so never matches.
    pub fn lines_in(&self, note: &Note) -> Vec<(usize, String)> {
        let masked = secret::mask(&note.text);
        let lines = masked.lines().collect_vec();
        let mut matches: Vec<(usize, String)> = Vec::new();
        let (mut counted_to, mut number) = (0, 1);
        for found in self.0.find_iter(&masked) {
            number += line_number(&masked[counted_to..], found.start() - counted_to) - 1;
            counted_to = found.start();
            if matches.last().is_none_or(|(last, _)| *last != number) {
                matches.push((number, lines.get(number - 1).copied().unwrap_or_default().to_owned()));
            }
        }
        matches
    }
}
