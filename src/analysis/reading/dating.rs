//! Whether some words were in a note before a commit was made. If not, their author knew of that commit.
//!
//! Git tells by the note as it stood just before the commit. A note whose folder git did not have by then may be older
//! than its first commit, so its own date counts, and whether that first commit had the words.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::note::Note;
use crate::note::date::days_between;
use crate::project::{Commit, Project, folder_of};
use crate::store::Store;

/// People commit notes that they have kept for a while, but not for longer than this.
const MOST_DAYS_OUT_OF_GIT: i64 = 365;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Written {
    Before,
    After,
    Unknown,
}

/// Were these `words` of `note` written before `commit`?
#[derive(Clone, Copy)]
pub struct Question<'a> {
    pub note: &'a Note,
    pub words: &'a str,
    pub commit: &'a Commit,
}

/// A question, with what git must be asked about it.
struct Asked<'a> {
    question: Question<'a>,
    /// The commit before the one in question.
    revision: String,
    /// Each path that the note has had. Empty if git does not track it.
    places: Vec<String>,
    /// The commit that brought the note into git, if that was later than the one in question, with the note's path in it.
    arrival: Option<(&'a Commit, String)>,
}

/// What each revision held at each path that was asked about. A folder has a text too.
type Earlier<'a> = FxHashMap<(&'a str, &'a str), Option<String>>;

/// One answer for each question, with one call to git.
pub fn answers(project: &Project, store: &Store, questions: &[Question]) -> Vec<Written> {
    let asked = questions.iter().map(|question| Asked::new(project, store, *question)).collect_vec();
    let wanted = asked.iter().flat_map(Asked::wanted).unique().collect_vec();
    let earlier: Earlier = wanted.iter().copied().zip(project.contents_at(&wanted)).collect();
    asked.iter().map(|one| one.answer(&earlier)).collect()
}

impl<'a> Asked<'a> {
    fn new(project: &'a Project, store: &Store, question: Question<'a>) -> Self {
        let place = project.relative(&question.note.path.on_disk(&store.root));
        let tracked = place.iter().filter(|place| project.tracks(place.as_str()));
        let places =
            tracked.flat_map(|place| project.paths_of(place.as_str())).unique().map(str::to_owned).collect_vec();
        let arrival = places.last().and_then(|first| Some((project.arrival_of(first)?, first.clone())));
        let arrival = arrival.filter(|(arrival, _)| arrival.date > question.commit.date);
        Self { question, revision: format!("{}^", question.commit.id), places, arrival }
    }

    fn wanted(&self) -> impl Iterator<Item = (&str, &str)> {
        let paths = self.places.iter().flat_map(|place| [place, folder_of(place)]);
        let first_version = self.arrival.as_ref().map(|(commit, path)| (commit.id.as_str(), path.as_str()));
        paths.map(|path| (self.revision.as_str(), path)).chain(first_version)
    }

    /// Whether the note came into git far too late to be from before the commit, or got the words later still.
    fn came_later(&self, earlier: &Earlier) -> bool {
        let Question { words, commit, .. } = self.question;
        let Some((arrival, path)) = &self.arrival else { return false };
        let first_text = earlier.get(&(arrival.id.as_str(), path.as_str())).and_then(Option::as_deref);
        let lacked_the_words = first_text.is_some_and(|text| !text.contains(words));
        lacked_the_words || days_between(commit.date, arrival.date) > MOST_DAYS_OUT_OF_GIT
    }

    fn answer(&self, earlier: &Earlier) -> Written {
        let Question { note, words, commit } = self.question;
        let had_words = |path: &str| {
            earlier.get(&(self.revision.as_str(), path)).and_then(Option::as_deref).map(|text| text.contains(words))
        };
        if let Some(was_there) = self.places.iter().find_map(|place| had_words(place)) {
            return if was_there { Written::Before } else { Written::After };
        }
        match note.date() {
            Some(written) if written > commit.date => Written::After,
            Some(written) if written < commit.date => Written::Before,
            None if self.places.iter().any(|place| had_words(folder_of(place)).is_some()) => Written::After,
            None if self.came_later(earlier) => Written::After,
            _ => Written::Unknown,
        }
    }
}
