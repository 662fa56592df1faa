//! When a name left the code or a manifest, and when one came.
//!
//! The chronicle only says where to look. Each answer is read from the file as git has it before and after the commit.

use std::cell::OnceCell;

use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::chronicle::{Change, Chronicle, FileRecord};
use super::code::{
    Definition, NameHash, Parsed, code_lines, defined_in, hash_of, holds, is_code, is_test, is_variable, new_name,
};
use super::log::Commit;
use super::manifest::{EntryKind, Manifest, is_manifest};
use super::repository::Project;
use crate::note::text::{span_of_slice, whole_lines};

/// How many of the changes that may have removed a name are looked into, of each sort.
const MOST_TRIED: usize = 3;
/// How many they are picked from.
const MOST_CANDIDATES: usize = 32;

/// What is asked of the history.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Sought<'a> {
    Name(&'a str),
    /// A name that was declared in one of the `homes` of its `owner`, or that left a file together with it.
    Member {
        name: &'a str,
        owner: &'a str,
        homes: Vec<String>,
    },
    /// An entry of this manifest, or else of any.
    Entry(&'a str, EntryKind, Option<String>),
}

impl Sought<'_> {
    pub(super) fn name(&self) -> &str {
        match self {
            Self::Name(name) | Self::Member { name, .. } | Self::Entry(name, ..) => name,
        }
    }

    fn may_be_in(&self, file: &FileRecord) -> bool {
        let path = file.path();
        match self {
            Self::Name(_) => is_code(path),
            Self::Member { owner, homes, .. } => {
                homes.iter().any(|home| home == path) || file.undefined.contains(&hash_of(owner))
            }
            Self::Entry(_, _, Some(manifest)) => *manifest == path,
            Self::Entry(_, _, None) => is_manifest(path),
        }
    }
}

#[derive(Clone, Debug)]
pub struct Departure {
    pub commit: Commit,
    /// The path that the file had before the commit.
    pub file: String,
    /// The line that was removed.
    pub code: String,
    /// `None` if that line only used the name, which may then be someone else's.
    pub definition: Option<Definition>,
    /// Whether that line made it a variable within a function, or a field. Such a name means little on its own.
    pub is_local: bool,
    /// Set if the commit only renamed the definition.
    pub new_name: Option<String>,
    /// Set if what was true under the old name need not be true under the new one.
    pub snag: Option<Snag>,
}

/// What shows that a rename was more than that. It reads on from "but".
#[derive(Clone, Debug, strum::Display)]
pub enum Snag {
    #[strum(to_string = "{file} had another of that name, which the note may mean")]
    Namesake { file: String },
    #[strum(to_string = "that commit also changed how it is used")]
    UsedOtherwise,
}

/// One file's text on both sides of a commit. It is empty where there was no file.
pub(super) struct Sides<'a> {
    change: Change<'a>,
    before: &'a str,
    after: &'a str,
    /// Before and after. All the names that are sought in this change share it.
    code: OnceCell<[Parsed<'a>; 2]>,
}

impl Project {
    /// For each of `sought`, the commit that removed it: its definition if possible, and else its last use.
    pub fn departures(&self, chronicle: &Chronicle, sought: &[Sought]) -> Vec<Option<Departure>> {
        let undefining = candidates(chronicle, sought, |file| &file.undefined);
        let dropping = candidates(chronicle, sought, |file| &file.dropped);
        let changes = undefining.into_iter().zip(dropping).map(|(first, then)| [first, then].concat()).collect_vec();
        self.look_into(sought, changes, |sought, sides| match sought {
            Sought::Name(name) => name_departure(name, sides),
            Sought::Member { name, .. } => name_departure(name, sides).filter(|found| found.definition.is_some()),
            Sought::Entry(name, kind, _) => entry_departure(name, *kind, sides),
        })
    }

    /// For each of `sought`, the latest commit that added a declaration of it.
    pub fn arrivals(&self, chronicle: &Chronicle, sought: &[Sought]) -> Vec<Option<Commit>> {
        self.look_into(sought, candidates(chronicle, sought, |file| &file.defined), |sought, sides| {
            let path = sides.change.file.after.as_deref()?;
            let has_it = |text: &str| match sought {
                Sought::Entry(name, kind, _) => {
                    Manifest::parse(path, text).is_some_and(|all| all.get(*kind, name).is_some())
                }
                _ => code_lines(path, text).any(|code| defined_in(code).is_some_and(|(name, _)| name == sought.name())),
            };
            (has_it(sides.after) && !has_it(sides.before)).then(|| sides.change.commit.clone())
        })
    }

    /// For each of `sought`, the first answer that one of its `changes` gives. Most are settled by their first change,
    /// so the files are fetched in rounds.
    pub(super) fn look_into<T: Send>(
        &self,
        sought: &[Sought],
        changes: Vec<Vec<Change>>,
        answer: impl Fn(&Sought, &Sides) -> Option<T> + Sync,
    ) -> Vec<Option<T>> {
        let mut answers = sought.iter().map(|_| None).collect_vec();
        for round in 0.. {
            let open = (0..sought.len()).filter(|place| answers[*place].is_none());
            let asked = open.filter_map(|place| Some((place, *changes[place].get(round)?))).collect_vec();
            if asked.is_empty() {
                break;
            }
            let texts = self.texts_around(asked.iter().map(|(_, change)| *change));
            let text_at = |version| texts.get(&version).map_or("", String::as_str);
            let by_change = asked.into_iter().into_group_map_by(|(_, change)| versions_of(*change));
            let found = by_change.into_par_iter().flat_map_iter(|(versions, asked)| {
                let [before, after] = versions.map(text_at);
                let sides = Sides { change: asked[0].1, before, after, code: OnceCell::new() };
                asked.into_iter().map(|(place, _)| (place, answer(&sought[place], &sides))).collect_vec()
            });
            for (place, found) in found.collect::<Vec<_>>() {
                answers[place] = found;
            }
        }
        answers
    }

    pub(super) fn texts_around<'a>(&self, changes: impl Iterator<Item = Change<'a>>) -> FxHashMap<Version<'a>, String> {
        let versions = changes.flat_map(versions_of).filter(|(_, path)| !path.is_empty()).unique().collect_vec();
        let texts = self.contents_at(&versions.iter().map(|(revision, path)| (revision.as_str(), *path)).collect_vec());
        versions.into_iter().zip(texts).filter_map(|(version, text)| Some((version, text?))).collect()
    }
}

/// A revision, and a path in it. The path is empty if the file is not there.
pub(super) type Version<'a> = (String, &'a str);

pub(super) fn versions_of(Change { commit, file }: Change<'_>) -> [Version<'_>; 2] {
    let [before, after] = [&file.before, &file.after].map(|path| path.as_deref().unwrap_or_default());
    [(format!("{}^", commit.id), before), (commit.id.clone(), after)]
}

/// For each of `sought`, the latest changes that have its hash in the `list` of their record.
pub(super) fn candidates<'c>(
    chronicle: &'c Chronicle,
    sought: &[Sought],
    list: impl Fn(&FileRecord) -> &[NameHash],
) -> Vec<Vec<Change<'c>>> {
    let mut by_hash = FxHashMap::<_, Vec<usize>>::default();
    for (place, one) in sought.iter().enumerate() {
        by_hash.entry(hash_of(one.name())).or_default().push(place);
    }
    let mut found = vec![Vec::new(); sought.len()];
    for change in chronicle.changes() {
        for &place in list(change.file).iter().filter_map(|hash| by_hash.get(hash)).flatten() {
            if found[place].len() < MOST_CANDIDATES && sought[place].may_be_in(change.file) {
                found[place].push(change);
            }
        }
    }
    for changes in &mut found {
        // A test only imitates what it tests.
        changes.sort_by_key(|change| is_test(change.file.path()));
        changes.truncate(MOST_TRIED);
    }
    found
}

pub(super) fn name_departure(name: &str, sides: &Sides) -> Option<Departure> {
    let file = sides.change.file.before.as_deref()?;
    let [before, after] = sides.code.get_or_init(|| [sides.before, sides.after].map(|text| Parsed::of(file, text)));
    let (code, definition) = match before.definition_of(name) {
        Some(_) if after.definition_of(name).is_some() => return None,
        Some((place, definition)) => (before.lines[place], Some(definition)),
        None if after.line_holding(name).is_some() => return None,
        None => (before.line_holding(name)?, None),
    };
    let is_indented =
        sides.before[whole_lines(sides.before, span_of_slice(sides.before, code))].starts_with([' ', '\t']);
    let is_local = is_indented && is_variable(code, name);
    let new_name = definition.and_then(|_| new_name(name, before, after)).map(str::to_owned);
    Some(Departure {
        commit: sides.change.commit.clone(),
        file: file.into(),
        code: code.to_string(),
        definition,
        is_local,
        new_name,
        snag: None,
    })
}

/// An entry was renamed if the commit added exactly one that does the same.
fn entry_departure(name: &str, kind: EntryKind, sides: &Sides) -> Option<Departure> {
    let file = sides.change.file.before.as_deref()?;
    let before = Manifest::parse(file, sides.before)?;
    let entry = before.get(kind, name)?;
    let after = if sides.after.is_empty() { Vec::new() } else { Manifest::parse(file, sides.after)?.entries };
    let mut after = after.into_iter().filter(|other| other.kind == kind).collect_vec();
    if after.iter().any(|other| other.name == name) {
        return None;
    }
    let tells_what_it_does = kind != EntryKind::Dependency && entry.value.contains(char::is_alphanumeric);
    after.retain(|other| tells_what_it_does && other.value == entry.value && before.get(kind, &other.name).is_none());
    Some(Departure {
        commit: sides.change.commit.clone(),
        file: file.into(),
        code: code_lines(file, sides.before).find(|code| holds(code, name)).unwrap_or(name).to_owned(),
        definition: Some(Definition::Declaration),
        is_local: false,
        new_name: after.into_iter().exactly_one().ok().map(|other| other.name),
        snag: None,
    })
}
