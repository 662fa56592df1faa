//! Keeping private ideas private.
//!
//! An idea that git ignores is taken to be private. No move or merge may carry its text to a path that git sees.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use crate::kinds::Step;
use crate::note::{Note, NotePath};
use crate::project::Project;

/// A file of the project that a plan changes.
struct ChangedFile<'a> {
    /// Its path from the project's root.
    place: NotePath,
    before: Option<&'a Note>,
    after: Option<&'a Note>,
}

impl ChangedFile<'_> {
    fn is_removed(&self) -> bool {
        self.after.is_none()
    }

    fn gains_text(&self) -> bool {
        match (self.before, self.after) {
            (_, None) => false,
            (None, Some(_)) => true,
            (Some(before), Some(after)) => after.facts().len() > before.facts().len(),
        }
    }

    /// Git goes on seeing a file that it tracks, even if a pattern ignores it.
    fn is_private(&self, project: &Project, ignored: &FxHashSet<String>) -> bool {
        ignored.contains(self.place.as_str()) && !project.tracks(self.place.as_str())
    }
}

/// The objection to a change that removes a private file while a public one gains text.
pub fn leak(step: &Step) -> Option<String> {
    let files = changed_files(step);
    // Most changes remove nothing, and need no call to git.
    if !files.iter().any(ChangedFile::is_removed) {
        return None;
    }
    let project = step.project;
    let ignored = project.ignored(&files.iter().map(|file| file.place.as_str()).collect_vec());
    let private = files.iter().find(|file| file.is_removed() && file.is_private(project, &ignored))?;
    let public = files.iter().find(|file| file.gains_text() && !file.is_private(project, &ignored))?;
    Some(format!("git ignores {} but not {}, so this would make private text public", private.place, public.place))
}

fn changed_files<'a>(step: &'a Step) -> Vec<ChangedFile<'a>> {
    let mut files = Vec::new();
    for path in step.after.changed_since(step.before) {
        let Some(place) = step.project.relative(&path.on_disk(&step.store.root)) else { continue };
        let before = step.before.get(&path).map(AsRef::as_ref);
        let after = step.after.get(&path).map(AsRef::as_ref);
        files.push(ChangedFile { place, before, after });
    }
    files
}
