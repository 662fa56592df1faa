//! Signs that the owner keeps a note out of the index on purpose. Listing it again would undo their work.

use rustc_hash::FxHashSet;

use crate::note::Note;
use crate::project::last_part;
use crate::rules::Pass;

pub struct LeftOut {
    /// What the index has in backticks, or links to from the project's root, less any folders.
    mentioned: FxHashSet<String>,
    /// The file names that the index had in an earlier commit, and lacks in its last.
    once_listed: FxHashSet<String>,
}

impl LeftOut {
    pub fn of(pass: &Pass, index: &Note) -> Self {
        let from_root = index.links().iter().filter(|link| pass.project.tracks(index.at(&link.target)));
        let spans = index.outline().code_spans.iter().chain(from_root.map(|link| &link.target));
        let mentioned = spans.map(|span| last_part(index.at(span).trim_matches('`')).to_owned());
        let place = pass.place_of(&index.path).filter(|place| pass.project.tracks(place.as_str()));
        let versions = place.map(|place| pass.project.versions_of(place.as_str())).unwrap_or_default();
        let Some((last, earlier)) = versions.split_first() else {
            return Self { mentioned: mentioned.collect(), once_listed: FxHashSet::default() };
        };
        // A line that only the file on disk lacks may have been lost by accident a moment ago.
        let still_listed: FxHashSet<_> = file_names_in(last).collect();
        let taken_out = earlier.iter().flat_map(|text| file_names_in(text)).filter(|name| !still_listed.contains(name));
        Self { mentioned: mentioned.collect(), once_listed: taken_out.map(str::to_owned).collect() }
    }

    /// Why `note` seems to be left out on purpose, if it does.
    pub fn reason(&self, note: &Note) -> Option<&'static str> {
        if self.mentioned.contains(note.path.stem()) || self.mentioned.contains(note.path.file_name()) {
            Some("the index names it, though not by a link from its own folder")
        } else if self.once_listed.contains(note.path.file_name()) {
            Some("a commit took its line out")
        } else {
            None
        }
    }
}

fn file_names_in(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| c.is_whitespace() || "()[]<>/`#".contains(c)).filter(|word| word.ends_with(".md"))
}
