//! Gathering the doubts about stale citations: from the history, from the rest of the note, and from the sentence.
//!
//! Git is asked a fixed number of times, and not at all if no citation is stale.

use std::path::Path;

use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::check::is_module_root;
use super::cited::{Citation, Shape};
use super::status::{Status, Why};
use crate::analysis::reading::dating::{self, Question, Written};
use crate::analysis::reading::{self, Change, Doubt, wording};
use crate::note::Note;
use crate::project::code::is_distinctive;
use crate::project::{Commit, Fate, Project, is_abridged, last_part};
use crate::store::Store;
use crate::words::succession::{ARCHIVE_FOLDER, DONE_FOLDER};

struct Checked<'a> {
    note: &'a Note,
    citation: &'a Citation,
    status: &'a Status,
}

/// For each citation that is stale, the doubt about it, if there is any.
///
/// `cited` must hold all the citations of each of its notes, side by side, and `statuses` what `check` says of them.
pub fn doubts(
    project: &Project,
    store: &Store,
    cited: &[(&Note, &Citation)],
    statuses: &[Status],
) -> Vec<Option<Doubt>> {
    let checked = cited.iter().zip(statuses).map(|((note, citation), status)| Checked { note, citation, status });
    let checked = checked.collect_vec();
    let by_note = checked.chunk_by(|one, next| one.note.path == next.note.path).collect_vec();
    let mut doubts: Vec<_> = by_note.into_par_iter().flat_map_iter(|own| doubts_in_note(own, store)).collect();

    let mut undoubted = Vec::new();
    for (place, one) in checked.iter().enumerate().filter(|(_, one)| one.status.is_stale()) {
        doubts[place] = doubts[place].or_else(|| doubt_in_history(project, one));
        if doubts[place].is_none()
            && let Some(commit) = departure_of(project, one)
        {
            undoubted.push((place, Question { note: one.note, words: one.citation.file_name(), commit }));
        }
    }
    let (places, questions): (Vec<_>, Vec<_>) = undoubted.into_iter().unzip();
    for (place, written) in places.into_iter().zip(dating::answers(project, store, &questions)) {
        if written == Written::After {
            doubts[place] = Some(Doubt::WrittenAfter);
        }
    }
    doubts
}

/// The commit that took the cited path away. Its file may have moved again since.
fn departure_of<'a>(project: &'a Project, checked: &Checked<'a>) -> Option<&'a Commit> {
    match checked.citation.shape() {
        Shape::File => project.departure_of(&checked.citation.path),
        Shape::Folder | Shape::Pattern => checked.status.commit(),
    }
}

fn doubt_in_history(project: &Project, checked: &Checked) -> Option<Doubt> {
    let departure = departure_of(project, checked)?;
    let (last, deletion) = match checked.status {
        Status::Deleted(deletion) => (&deletion.commit, Some(deletion).filter(|deletion| deletion.folder.is_none())),
        Status::Moved { commit, .. } => (commit, None),
        Status::Live(_) | Status::Unverifiable(_) => return None,
    };
    if project.is_unmerged(departure) || project.is_unmerged(last) {
        return Some(Doubt::Unmerged);
    }
    if checked.citation.shape() == Shape::Folder && may_fill_again(project, checked.citation) {
        return Some(Doubt::MayFillAgain);
    }
    // Git pairs files by their text. One that has kept the name may be the one that is meant.
    if let Status::Moved { to, .. } = checked.status
        && let name = checked.citation.file_name()
        && last_part(to) != name
        && project.files_named(name).iter().any(|file| project.arrival_of(file) == Some(departure))
    {
        return Some(Doubt::MayHaveMoved);
    }
    let deletion = deletion?;
    if deletion.commit.is_merge() {
        Some(Doubt::OnlyInMerge)
    } else if (project.gave_way_to_namesake(&deletion.was) && !is_module_root(&deletion.was))
        || has_near_namesake(project, &deletion.was)
    {
        Some(Doubt::MayHaveMoved)
    } else {
        None
    }
}

/// Whether the folder is one that files pass through, as `pending/` is. Git cannot tell an empty folder from none.
fn may_fill_again(project: &Project, folder: &Citation) -> bool {
    let name = folder.file_name();
    let fates = project.folder_fates(folder.path.trim_end_matches('/'));
    fates.iter().any(|fate| had_files_put_away(project, fate, name) || went_into_its_neighbour(project, fate, name))
}

/// Whether files went from the folder into an archive, other than with the folder itself.
fn had_files_put_away(project: &Project, folder: &Fate, name: &str) -> bool {
    let mut new_paths = project.removed_under(&folder.was).filter_map(|path| project.fate_of(path)?.now);
    new_paths.any(|path| (ARCHIVE_FOLDER.is_match(&path) || DONE_FOLDER.is_match(&path)) && !path.contains(name))
}

/// Whether its last files went to a folder beside it that had files already. A renamed folder's new name had none.
fn went_into_its_neighbour(project: &Project, folder: &Fate, name: &str) -> bool {
    let Some(now) = folder.now.as_deref().map(|now| now.trim_end_matches('/')) else { return false };
    let is_neighbour = last_part(now) != name && Path::new(now).parent() == Path::new(&folder.was).parent();
    is_neighbour && project.files_in(now).any(|file| project.was_there_before(&format!("{now}/{file}"), &folder.commit))
}

/// As `app/[locale]/shop/page.tsx` and `app/shop/_page.tsx` are, after `app/shop/page.tsx`.
fn has_near_namesake(project: &Project, was: &str) -> bool {
    let Some((folder, name)) = was.rsplit_once('/') else { return false };
    let depth = was.matches('/').count();
    let is_deeper = |file: &String| file.matches('/').count() == depth + 1 && is_abridged(was, file);
    let is_marked = |file: &str| last_part(file).trim_start_matches(['-', '_', '.']) == name;
    (depth > 1 && project.files_named(name).iter().any(is_deeper)) || project.files_in(folder).any(is_marked)
}

/// What a note says of each file name, taken over all its citations.
#[derive(Default)]
struct Mentions<'a> {
    /// The names that it also gives with a folder.
    with_folder: FxHashSet<&'a str>,
    /// The names that it also gives to a file that exists.
    live: FxHashSet<&'a str>,
    /// By path, a doubt that covers the whole note.
    doubted: FxHashMap<&'a str, Doubt>,
}

fn doubts_in_note(own: &[Checked], store: &Store) -> Vec<Option<Doubt>> {
    if !own.iter().any(|checked| checked.status.is_stale()) {
        return vec![None; own.len()];
    }
    let in_text = own.iter().map(|checked| doubt_in_text(checked, store)).collect_vec();
    let mut mentions = Mentions::default();
    for (Checked { citation, status, .. }, doubt) in own.iter().zip(&in_text) {
        if !citation.is_bare() {
            mentions.with_folder.insert(citation.file_name());
        }
        if matches!(status, Status::Live(_)) && !is_module_root(&citation.path) {
            mentions.live.insert(citation.file_name());
        }
        if let Some(doubt) = doubt.filter(|doubt| doubt.covers_the_note()) {
            mentions.doubted.insert(&citation.path, doubt);
        }
    }
    let mut doubts = Vec::new();
    for (checked, doubt) in own.iter().zip(in_text) {
        doubts.push(if checked.status.is_stale() { doubt.or_else(|| mentions.doubt_about(checked)) } else { None });
    }
    doubts
}

fn doubt_in_text(checked: &Checked, store: &Store) -> Option<Doubt> {
    let Checked { note, citation, status } = checked;
    if status.is_stale() {
        let change = if matches!(status, Status::Deleted(_)) { Change::Deleted } else { Change::Moved };
        return reading::doubt_in_text(note, &citation.mention(), change, store.reads_as());
    }
    let is_told =
        **status == Status::Unverifiable(Why::History) && wording::has_history_word_nearby(note, &citation.mention());
    is_told.then_some(Doubt::Told)
}

impl Mentions<'_> {
    fn doubt_about(&self, checked: &Checked) -> Option<Doubt> {
        let Checked { citation, status, .. } = checked;
        let name = citation.file_name();
        let is_whole_path = matches!(status, Status::Deleted(deletion) if deletion.was == citation.path);
        let is_one_of_a_kind = citation.shape() == Shape::File && is_distinctive(name);
        let is_run_from_root = checked.note.at(&citation.span).starts_with("./");
        if let Some(doubt) = self.doubted.get(citation.path.as_str()) {
            Some(*doubt)
        } else if names_new_path(checked) || (matches!(status, Status::Deleted(_)) && self.live.contains(name)) {
            Some(Doubt::NamesSuccessor)
        } else if !citation.is_link()
            && !is_whole_path
            && !is_one_of_a_kind
            && !is_run_from_root
            && !self.with_folder.contains(name)
        {
            Some(Doubt::Namesake)
        } else {
            None
        }
    }
}

/// Whether the note gives the path that the file has now, or the citation's line gives its new name or folder.
fn names_new_path(checked: &Checked) -> bool {
    let Checked { note, citation, status: Status::Moved { to, .. } } = checked else { return false };
    let sentence = note.at(&citation.sentence_in(note));
    let (folder, name) = to.trim_end_matches('/').rsplit_once('/').unwrap_or(("", to));
    let has_new_folder = !folder.is_empty() && !citation.path.starts_with(folder);
    // Beside a path from the folder that it moved into, the old path is short for the new one.
    let top = citation.path.split('/').next().unwrap_or_default();
    let is_short_for_it =
        to.strip_suffix(&citation.path).is_some_and(|above| sentence.contains(&format!("{above}{top}/")));
    holds_whole(&note.text, to)
        || is_short_for_it
        || (name != citation.file_name() && holds_whole(sentence, name))
        || (has_new_folder && holds_whole(sentence, &format!("{folder}/")))
}

/// Whether `text` holds `path`, and not just as a part of a longer one.
fn holds_whole(text: &str, path: &str) -> bool {
    let continues = |c: char| c.is_ascii_alphanumeric() || "_-/".contains(c);
    text.match_indices(path).any(|(start, _)| {
        let before = text[..start].trim_end_matches("../").trim_end_matches("./");
        !before.ends_with(continues) && !text[start + path.len()..].starts_with(continues)
    })
}
