//! Working out the status of citations.
//!
//! The project is asked once about each distinct path. Then each citation is read in its note, whose wording can
//! excuse a missing file but can never make a citation stale.

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::cited::{Citation, Shape};
use super::status::{Deletion, Status, Why};
use crate::analysis::reading::file_names::is_source;
use crate::analysis::reading::wording;
use crate::note::{Note, NotePath};
use crate::project::code::{is_code, is_data, is_distinctive};
use crate::project::{Fate, Project};
use crate::words::placeholders::EXAMPLE_PATH;

/// A file with one of these stems stands for its whole folder, in Rust, Python and JavaScript.
const MODULE_ROOTS: [&str; 3] = ["mod", "__init__", "index"];

/// A cited path, apart from the note that cites it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct CitedPath<'a> {
    path: &'a str,
    /// A link means exactly this path. Prose may give only the tail of one.
    is_exact: bool,
}

impl<'a> CitedPath<'a> {
    fn of(citation: &'a Citation) -> Self {
        Self { path: &citation.path, is_exact: citation.is_exact }
    }

    /// Whether it is a bare name such as `config.json`, which need not mean any file that git has known.
    fn is_vague(self) -> bool {
        !self.is_exact && !self.path.contains('/') && !is_source(self.path) && !is_distinctive(self.path)
    }
}

/// The status of each citation, with a fixed number of calls to git.
pub fn check(project: &Project, cited: &[(&Note, &Citation)]) -> Vec<Status> {
    let mut by_path = FxHashMap::default();
    for (_, citation) in cited {
        let path = CitedPath::of(citation);
        by_path.entry(path).or_insert_with(|| status_in_project(project, path));
    }
    spare_patterns_in_use(project, &mut by_path);
    let ignored = ignored_among_missing(project, &by_path);
    cited
        .iter()
        .map(|(note, citation)| status_in_note(note, citation, &by_path[&CitedPath::of(citation)], &ignored))
        .collect()
}

/// What the project's files and history say of a path.
fn status_in_project(project: &Project, cited: CitedPath) -> Status {
    let mut live = match Shape::of(cited.path) {
        Shape::File => project.live(cited.path),
        Shape::Folder => project.live_folders(cited.path.trim_end_matches('/')),
        Shape::Pattern => project.first_match(cited.path).into_iter().collect(),
    };
    if cited.is_exact {
        live.retain(|file| file.trim_end_matches('/') == cited.path.trim_end_matches('/'));
    }
    if !live.is_empty() {
        Status::Live(live)
    } else if !cited.is_exact && EXAMPLE_PATH.is_match(cited.path) {
        Status::Unverifiable(Why::Example)
    } else if !project.has_git() {
        Status::Unverifiable(Why::NoGit)
    } else if cited.is_vague() {
        Status::Unverifiable(Why::Ambiguous)
    } else {
        status_in_history(project, cited)
    }
}

/// A path may mean several removed files. That does no harm if they all went to the same place.
fn status_in_history(project: &Project, cited: CitedPath) -> Status {
    let mut fates = match Shape::of(cited.path) {
        Shape::File => project.fates(cited.path),
        Shape::Folder => project.folder_fates(cited.path.trim_end_matches('/')),
        Shape::Pattern => project.pattern_fate(cited.path).into_iter().collect(),
    };
    if cited.is_exact {
        fates.retain(|fate| fate.was.trim_end_matches('/') == cited.path.trim_end_matches('/'));
    }
    if !fates.iter().tuple_windows().all(|(one, next)| one.ends_like(next)) {
        return Status::Unverifiable(Why::Ambiguous);
    }
    match fates.into_iter().next() {
        Some(fate) if project.is_in_submodule(&fate.was) => Status::Unverifiable(Why::Submodule),
        Some(fate) => status_after(fate),
        None => Status::Unverifiable(Why::NeverTracked),
    }
}

fn status_after(fate: Fate) -> Status {
    let split = match fate.folder {
        Some(folder) if is_source(&fate.was) => {
            Some(Deletion { was: fate.was.clone(), commit: folder.commit, folder: Some(folder.path) })
        }
        _ => None,
    };
    match fate.now {
        Some(to) if is_module_root(&to) => Status::Moved { to, commit: fate.commit, split: None },
        Some(to) => Status::Moved { to, commit: fate.commit, split },
        None => Status::Deleted(split.unwrap_or(Deletion { was: fate.was, commit: fate.commit, folder: None })),
    }
}

pub(super) fn is_module_root(path: &str) -> bool {
    NotePath::new(path).is_some_and(|path| MODULE_ROOTS.contains(&path.stem()))
}

/// A pattern, a folder or a data file that the code still spells out is quoted rightly, with or without such a file.
fn spare_patterns_in_use(project: &Project, by_path: &mut FxHashMap<CitedPath, Status>) {
    let may_be_in_use = |cited: &CitedPath, status: &Status| match Shape::of(cited.path) {
        Shape::Pattern => status.is_stale(),
        Shape::File => matches!(status, Status::Deleted(_)) && is_data(cited.path),
        Shape::Folder => matches!(status, Status::Deleted(_)) && cited.path.trim_end_matches('/').contains('/'),
    };
    let stale = by_path.iter_mut().filter(|(cited, status)| may_be_in_use(cited, status));
    let (patterns, statuses): (Vec<_>, Vec<_>) = stale.map(|(cited, status)| (cited.path.to_owned(), status)).unzip();
    for (status, holder) in statuses.into_iter().zip(project.search(&patterns.iter().collect_vec(), is_code)) {
        if let Some(holder) = holder {
            *status = Status::Live(vec![holder]);
        }
    }
}

/// The missing paths that an ignore rule covers. Such a file may well exist in another checkout.
fn ignored_among_missing(project: &Project, by_path: &FxHashMap<CitedPath, Status>) -> FxHashSet<String> {
    let mut missing = Vec::new();
    for (cited, status) in by_path {
        if status.is_stale() || *status == Status::Unverifiable(Why::NeverTracked) {
            missing.push(fullest_path(cited.path, status));
        }
    }
    project.ignored(&missing)
}

/// The whole path of a deleted file, of which `cited` may be only the tail. For any other file, `cited`.
fn fullest_path<'a>(cited: &'a str, status: &'a Status) -> &'a str {
    match status {
        Status::Deleted(deletion) => &deletion.was,
        _ => cited,
    }
}

/// The `status` of a citation's path, unless the note's wording or an ignore rule excuses the file's absence.
fn status_in_note(note: &Note, citation: &Citation, status: &Status, ignored: &FxHashSet<String>) -> Status {
    if matches!(status, Status::Live(_)) {
        return status.clone();
    }
    // A citation stops at a space. So if the new path has one, the note may already spell that path in full.
    if let Status::Moved { to, .. } = status
        && note.text[..citation.span.end].ends_with(to)
    {
        return Status::Live(vec![to.clone()]);
    }
    if ignored.contains(fullest_path(&citation.path, status)) {
        return Status::Unverifiable(Why::Ignored);
    }
    let is_history = wording::is_told_as_history(note, &citation.mention());
    if status.was_split() && (is_history || names_its_folder(note, citation)) {
        Status::Unverifiable(Why::Split)
    } else if is_history {
        Status::Unverifiable(Why::History)
    } else if citation.is_bare() && wording::is_example(note, &citation.mention()) {
        // That is about names, not about the one file that once had it.
        Status::Unverifiable(Why::Example)
    } else {
        status.clone()
    }
}

/// Whether the sentence also names a folder after the file, as in "`a/b.rs` is now `a/b/`".
fn names_its_folder(note: &Note, citation: &Citation) -> bool {
    let sentence = note.at(&citation.sentence_in(note));
    NotePath::new(&citation.path).is_some_and(|path| sentence.contains(&format!("{}/", path.stem())))
}
