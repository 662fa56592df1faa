//! Whether a path was written into a note after its file had gone. Its author then meant a path that is not there.
//!
//! Git tells by the note as it stood just before the file went. A note whose folder git did not have by then may be
//! older than its first commit, so only its own date counts. A file's time never does, since any copy resets it.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::cited::Citation;
use crate::note::Note;
use crate::project::{Commit, Project};
use crate::store::Store;

/// A citation, with what git must be asked about it.
struct Question<'a> {
    note: &'a Note,
    citation: &'a Citation,
    departure: Option<&'a Commit>,
    /// The commit before the departure.
    revision: String,
    /// Each path that the note has had. Empty if git does not track it.
    places: Vec<String>,
}

/// What each revision held at each path that was asked about. A folder has a text too.
type Earlier<'a> = FxHashMap<(&'a str, &'a str), Option<String>>;

/// One answer for each citation, with one call to git.
pub fn written_after_departure(project: &Project, store: &Store, cited: &[(&Note, &Citation)]) -> Vec<bool> {
    let questions = cited.iter().map(|(note, citation)| Question::new(project, store, note, citation)).collect_vec();
    let wanted = questions.iter().flat_map(Question::wanted).unique().collect_vec();
    let earlier: Earlier = wanted.iter().copied().zip(project.contents_at(&wanted)).collect();
    questions.iter().map(|question| question.answer(&earlier)).collect()
}

impl<'a> Question<'a> {
    fn new(project: &'a Project, store: &Store, note: &'a Note, citation: &'a Citation) -> Self {
        let departure = project.departure_of(&citation.path);
        let mut question = Self { note, citation, departure, revision: String::new(), places: Vec::new() };
        if let Some(departure) = departure
            && let Some(place) = project.relative(&note.path.on_disk(&store.root))
            && project.tracks(place.as_str())
        {
            question.revision = format!("{}^", departure.id);
            question.places = project.paths_of(place.as_str()).unique().map(str::to_owned).collect();
        }
        question
    }

    fn wanted(&self) -> impl Iterator<Item = (&str, &str)> {
        let paths = self.places.iter().flat_map(|place| [place, folder_of(place)]);
        paths.map(|path| (self.revision.as_str(), path))
    }

    fn answer(&self, earlier: &Earlier) -> bool {
        let text_at = |path: &str| {
            earlier
                .get(&(self.revision.as_str(), path))
                .and_then(Option::as_deref)
                .map(|text| text.contains(self.citation.file_name()))
        };
        if let Some(was_cited) = self.places.iter().find_map(|place| text_at(place)) {
            return !was_cited;
        }
        let own_date = self.note.date().zip(self.departure);
        match own_date {
            Some((written, departure)) => written > departure.date,
            None => self.places.iter().any(|place| text_at(folder_of(place)).is_some()),
        }
    }
}

fn folder_of(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(folder, _)| folder)
}
