//! Things that a note calls absent or deleted, and that are there.

use anyhow::Result;
use itertools::Itertools;

use super::claim::{Claim, Fault, Remedy, Standing};
use super::evidence;
use super::sources::Sources;
use crate::analysis::reading::dating::{Question, Written};
use crate::analysis::reading::{Doubt, Mention, doubt_of_place, file_names};
use crate::dream::Evidence;
use crate::note::Note;
use crate::project::code::is_distinctive;
use crate::project::manifest::EntryKind;
use crate::project::{Commit, Sought, last_part};
use crate::words::absences::{ABSENT, CONDITIONAL};

/// What a note calls absent.
struct Absent<'a> {
    note: &'a Note,
    mention: Mention,
    sense: Sense<'a>,
}

#[derive(Clone, Copy)]
enum Sense<'a> {
    /// It is not in the manifests, or not in this file.
    NotIn(Option<&'a str>),
    Deleted,
    Nonexistent,
    Untracked,
}

/// Where it is after all.
struct Found<'a> {
    absent: Absent<'a>,
    file: String,
    line: Option<usize>,
    /// The commit that brought it.
    arrival: Option<Commit>,
}

pub fn claims<'a>(sources: &Sources<'_, 'a>) -> Result<Vec<Claim<'a>>> {
    let absent = sources.notes.iter().flat_map(|note| absent_in(note)).collect_vec();
    sources.project.look_for(absent.iter().map(Absent::name));
    let mut found = Vec::new();
    for one in absent {
        found.extend(find(sources, one)?);
    }
    let dated = found.iter().filter_map(|Found { absent, arrival, .. }| {
        Some(Question {
            note: absent.note,
            words: absent.note.at(&absent.mention.sentence_in(absent.note)),
            commit: arrival.as_ref()?,
        })
    });
    let mut datings = sources.datings(&dated.collect_vec()).into_iter();
    let with_dating = found.into_iter().map(|one| (one.arrival.as_ref().and_then(|_| datings.next()), one));
    Ok(with_dating.filter_map(|(written, one)| claim(sources, one, written.unwrap_or(Written::Unknown))).collect())
}

impl<'a> Absent<'a> {
    fn name(&self) -> &'a str {
        self.note.at(&self.mention.span)
    }
}

fn absent_in(note: &Note) -> impl Iterator<Item = Absent<'_>> {
    ABSENT.captures_iter(&note.text).filter_map(move |found| {
        let mention = Mention::at(note, found.name("subject")?.range());
        let sense = match (found.name("deleted"), found.name("nonexistent")) {
            (Some(_), _) => Sense::Deleted,
            (_, Some(_)) => Sense::Nonexistent,
            _ if found.name("untracked").is_some() => Sense::Untracked,
            _ => Sense::NotIn(found.name("file").map(|file| file.as_str())),
        };
        let before = &note.text[mention.sentence_in(note).start..mention.outer.start];
        (!CONDITIONAL.is_match(before) && !mention.is_in_code_block(note)).then_some(Absent { note, mention, sense })
    })
}

fn find<'a>(sources: &Sources, absent: Absent<'a>) -> Result<Option<Found<'a>>> {
    let (project, name) = (sources.project, absent.name());
    let is_file = !file_names::find(name, 0).is_empty();
    let (file, arrival) = match absent.sense {
        Sense::NotIn(file) if file.is_none_or(crate::project::manifest::is_manifest) => {
            let Some(file) = manifest_with(sources, name, file) else { return Ok(None) };
            let sought = Sought::Entry(name, EntryKind::Dependency, Some(file.clone()));
            (file, sources.arrivals(&[sought])?.pop().flatten())
        }
        Sense::NotIn(file) => {
            let live = file.filter(|_| is_distinctive(name)).map(|file| project.live(file)).unwrap_or_default();
            let Ok(file) = live.into_iter().exactly_one() else { return Ok(None) };
            if project.line_holding(&file, name).is_none() {
                return Ok(None);
            }
            (file, None)
        }
        Sense::Untracked if !project.tracks(name) => return Ok(None),
        Sense::Untracked => (name.to_owned(), project.arrival_of(name).cloned()),
        Sense::Deleted | Sense::Nonexistent if is_file => {
            let Ok(file) = project.live(name).into_iter().exactly_one() else { return Ok(None) };
            let came_back = project.departure_of(&file).is_some();
            if !project.tracks(&file) || (matches!(absent.sense, Sense::Deleted) && !came_back) {
                return Ok(None);
            }
            let arrival = project.arrival_of(&file).cloned();
            (file, arrival)
        }
        Sense::Deleted | Sense::Nonexistent => {
            let declared = project.presence(name).filter(|_| is_distinctive(name));
            let Some((file, _)) = declared.and_then(|found| found.declared_at.clone()) else { return Ok(None) };
            (file, sources.arrivals(&[Sought::Name(name)])?.pop().flatten())
        }
    };
    let line = if is_file { None } else { project.line_holding(&file, name) };
    Ok(Some(Found { absent, file, line, arrival }))
}

/// With no folder given, a note may mean any workspace, so the root's manifest or the only one must have it.
fn manifest_with(sources: &Sources, name: &str, file: Option<&str>) -> Option<String> {
    let meant = sources.manifests.iter().filter(|manifest| file.is_none_or(|file| manifest.path.ends_with(file)));
    let meant = meant.collect_vec();
    let holder = meant.iter().find(|manifest| manifest.get(EntryKind::Dependency, name).is_some())?;
    let of_its_format = meant.iter().filter(|manifest| last_part(&manifest.path) == last_part(&holder.path));
    (holder.folder().is_empty() || of_its_format.count() == 1).then(|| holder.path.clone())
}

fn claim<'a>(sources: &Sources, found: Found<'a>, written: Written) -> Option<Claim<'a>> {
    let Found { absent: Absent { note, mention, sense }, file, line, arrival } = found;
    let is_unmerged = arrival.as_ref().is_some_and(|commit| sources.project.is_unmerged(commit));
    let doubt = doubt_of_place(note, &mention, sources.pass.store.reads_as());
    let standing = match (doubt.or(is_unmerged.then_some(Doubt::Unmerged)), written, sense) {
        // What was there all along cannot be what the note saw deleted.
        (_, Written::After, Sense::Deleted | Sense::Nonexistent) => return None,
        (Some(doubt), ..) => Standing::Doubted(doubt),
        (None, Written::Before, _) | (None, _, Sense::NotIn(_) | Sense::Untracked) => {
            Standing::Stale(Remedy::Ask { remark: None })
        }
        (None, ..) => Standing::Minor,
    };
    let truth = match sense {
        Sense::Untracked => "is called untracked, but is in git".to_owned(),
        _ if file.ends_with(note.at(&mention.span)) => "is called absent, but is there".to_owned(),
        _ => format!("is called absent, but is in {file}"),
    };
    let commit = arrival.map(|commit| evidence::of_commit(&commit));
    let proof = commit.into_iter().chain([Evidence::in_file(&file, line, "here it is")]).collect();
    Some(Claim { proof, standing, ..Claim::new(Fault::FalseAbsence, note, mention, truth) })
}
