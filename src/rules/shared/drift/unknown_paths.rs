//! Paths that git never tracked, where the project suggests that the note meant a file of its own.
//!
//! Most such paths are examples, or files that a program writes. One counts if the only file of its name is in the same
//! part of the project, or if files of its type are tracked in its folder.

use std::path::Path;

use itertools::Itertools;

use super::claim::{Claim, Fault, Remedy, Standing};
use super::paths;
use super::sources::Sources;
use crate::analysis::citation::{Citation, Shape, Spelling, Status, Why};
use crate::analysis::reading::{self, Change, wording};
use crate::analysis::work;
use crate::dream::{Confidence, Evidence};
use crate::note::Note;
use crate::project::{Project, folder_of, is_abridged};

pub fn claims<'a>(sources: &Sources<'_, 'a>) -> Vec<Claim<'a>> {
    let unknown = sources.citations.all().filter(|cited| {
        let is_pointer = cited.fills_its_span() || cited.first().spelling != Spelling::Text;
        cited.status == Status::Unverifiable(Why::NeverTracked) && is_pointer
    });
    let places = unknown.flat_map(|cited| cited.all.iter().map(|citation| (cited.note, citation)));
    places.filter_map(|(note, citation)| claim(sources, note, citation)).collect()
}

fn claim<'a>(sources: &Sources<'_, 'a>, note: &'a Note, citation: &Citation) -> Option<Claim<'a>> {
    let (folder, _) = citation.path.rsplit_once('/').filter(|_| citation.shape() == Shape::File)?;
    let namesake = namesake_nearby(sources.project, citation);
    // What stands before the rest of a path, and was never a folder, is most likely the name of a checkout or a package.
    let (top, rest) = citation.path.split_once('/')?;
    let is_package = |namesake: &&String| {
        namesake.ends_with(&format!("/{rest}")) && rest.contains('/') && !sources.project.has_had_folder(top)
    };
    if namesake
        .is_some_and(|namesake| [rest, note.at(&citation.span)].contains(&namesake.as_str()) || is_package(&namesake))
    {
        return None;
    }
    if namesake.is_none() && !has_tracked_sibling(sources.project, folder, citation) {
        return None;
    }
    let mention = citation.mention();
    let doubt = reading::doubt_in_text(note, &mention, Change::Deleted, sources.pass.store.reads_as());
    if doubt.is_some() || wording::is_example(note, &mention) || work::is_wish(note, &mention) {
        return None;
    }
    let Some(namesake) = namesake else {
        let truth = format!("was never in git, though other files in {folder}/ are");
        return Some(paths::about(Fault::UnknownPath, note, citation, truth));
    };
    let is_cited_apart = sources
        .citations
        .in_note(note)
        .iter()
        .any(|other| matches!(&other.status, Status::Live(files) if *files == [namesake.as_str()]));
    // A path with some folders left out still leads a reader to the file.
    let may_be_right = is_abridged(&citation.path, namesake) || is_cited_apart;
    // The note may say where a file ought to be, or speak of another project.
    let may_mean_another = !namesake.split('/').contains(&top) || has_strays_beside(sources, note, citation, folder);
    let standing = match paths::repointing(sources.pass, note, citation, namesake) {
        Remedy::Correct { span, new, .. } if !may_be_right && !may_mean_another => {
            Standing::Stale(Remedy::Correct { span, new, confidence: Confidence::Med })
        }
        _ => Standing::Minor,
    };
    let truth = format!("was never in git, and the only file of that name is {namesake}");
    Some(Claim {
        suggestion: Some(namesake.clone()),
        proof: vec![Evidence::in_file(namesake, None, "")],
        standing,
        ..paths::about(Fault::UnknownPath, note, citation, truth)
    })
}

/// Whether the note cites another file, in `folder` or in the same sentence, of a name that the project does not have.
fn has_strays_beside(sources: &Sources, note: &Note, citation: &Citation, folder: &str) -> bool {
    let cited = sources.citations.in_note(note).iter();
    let unknown = cited.filter(|cited| cited.status == Status::Unverifiable(Why::NeverTracked));
    let sentence = citation.sentence_in(note);
    unknown.flat_map(|cited| &cited.all).any(|other| {
        let Some((its_folder, name)) = other.path.rsplit_once('/') else { return false };
        (its_folder == folder || sentence.contains(&other.span.start)) && sources.project.files_named(name).is_empty()
    })
}

fn namesake_nearby<'p>(project: &'p Project, citation: &Citation) -> Option<&'p String> {
    let namesake = project.files_named(citation.file_name()).iter().exactly_one().ok()?;
    let folders = || citation.path.split('/').dropping_back(1);
    let shared = folders().filter(|folder| namesake.split('/').contains(folder)).count();
    // A tree claims to show where things are, so it is enough that the folder which it draws is there.
    let folder = folder_of(&citation.path);
    let is_drawn_in_a_folder = citation.spelling == Spelling::Tree && !project.live_folders(folder).is_empty();
    (is_drawn_in_a_folder || shared * 2 >= folders().count()).then_some(namesake)
}

fn has_tracked_sibling(project: &Project, folder: &str, citation: &Citation) -> bool {
    let extension = Path::new(&citation.path).extension();
    project.files_in(folder).any(|file| Path::new(file).extension() == extension)
}
