//! The commits that have touched a note's files since it was written.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use itertools::Itertools;
use jiff::civil::Date;
use rustc_hash::FxHashMap;

use super::Touching;
use crate::note::text::clip;
use crate::project::{Commit, Project};

/// More are never shown.
const MOST_COMMITS: usize = 8;
const MOST_FILES: usize = 3;
/// In characters.
const LONGEST_SUBJECT: usize = 90;

/// From when a note may be behind the code.
#[derive(Clone, Copy)]
pub enum Since<'a> {
    /// The day itself counts, since its hour is not known.
    Day(Date),
    /// The last commit of the file at this path.
    LastCommitOf(&'a str),
    Ever,
}

pub struct Commits<'a> {
    /// Newest first.
    all: Vec<&'a Commit>,
    /// For each file, the places in `all` of the commits that touch it.
    by_file: FxHashMap<&'a str, Vec<usize>>,
}

impl<'a> Commits<'a> {
    pub fn of(project: &'a Project) -> Self {
        let mut by_file = FxHashMap::<_, Vec<_>>::default();
        for (place, (_, touches)) in project.commits().iter().enumerate() {
            for touch in touches {
                by_file.entry(touch.path.as_str()).or_default().push(place);
            }
        }
        Self { all: project.commits().iter().map(|(commit, _)| commit).collect(), by_file }
    }

    /// The first few commits, by how many of `files` they touch and then the newest first, and how many there are.
    pub fn touching(&self, files: &BTreeSet<String>, since: Since) -> (Vec<Touching>, usize) {
        let touches = files.iter().flat_map(|file| self.places_of(file).iter().map(move |place| (*place, file)));
        let by_commit = touches.filter(|(place, _)| self.is_after(*place, since)).into_group_map();
        let in_order = by_commit.iter().sorted_by_key(|(place, files)| (Reverse(files.len()), **place));
        // A branch that was merged and also squashed has each commit twice.
        let distinct = in_order.unique_by(|(place, _)| &self.all[**place].subject);
        let described = distinct.take(MOST_COMMITS).map(|(place, files)| Touching {
            commit: self.all[*place].short().to_owned(),
            date: self.all[*place].date,
            subject: clip(&self.all[*place].subject, LONGEST_SUBJECT),
            files: files.iter().take(MOST_FILES).map(ToString::to_string).collect(),
        });
        (described.collect(), by_commit.len())
    }

    fn places_of(&self, file: &str) -> &[usize] {
        self.by_file.get(file).map_or(&[], Vec::as_slice)
    }

    fn is_after(&self, place: usize, since: Since) -> bool {
        match since {
            Since::Day(day) => self.all[place].date >= day,
            Since::LastCommitOf(file) => self.places_of(file).first().is_none_or(|last| place < *last),
            Since::Ever => true,
        }
    }
}
