//! The files of the project that a note is about: those that it cites, and those that declare the names that it uses.

use std::collections::BTreeSet;

use itertools::Itertools;
use rayon::prelude::*;

use crate::analysis::citation::{self, Status};
use crate::analysis::naming::{self, Marking};
use crate::note::Note;
use crate::store::Snapshot;
use crate::workspace::OpenStore;

/// A path or a name that may mean more files than this tells nothing about any of them.
const MOST_FILES_MEANT: usize = 3;

/// One set for each of `notes`, with a fixed number of calls to git.
pub fn files(open: &OpenStore, live: &Snapshot, notes: &[&Note]) -> Vec<BTreeSet<String>> {
    let project = &open.project;
    let citations: Vec<_> = notes.par_iter().map(|note| open.citations(live, note)).collect();
    let cited = notes.iter().zip(&citations).flat_map(|(note, own)| own.iter().map(|one| (*note, one))).collect_vec();
    let mut statuses = citation::check(project, &cited).into_iter();
    let names: Vec<_> = notes.par_iter().map(|note| names_in(note)).collect();
    project.look_for(names.iter().flatten().copied());

    let mut sets = Vec::new();
    for (own, names) in citations.iter().zip(names) {
        let by_path = statuses.by_ref().take(own.len()).map(files_meant);
        let by_name = names.into_iter().filter_map(|name| Some(project.presence(name)?.homes.clone()));
        sets.push(by_path.chain(by_name).filter(|files| files.len() <= MOST_FILES_MEANT).flatten().collect());
    }
    sets
}

fn names_in(note: &Note) -> Vec<&str> {
    let named = naming::scan(note).into_iter().filter(|named| named.marking != Marking::CodeBlock);
    named.map(|named| named.name).unique().collect()
}

fn files_meant(status: Status) -> Vec<String> {
    match status {
        Status::Live(files) => files,
        Status::Moved { to, .. } => vec![to],
        Status::Deleted(deletion) => vec![deletion.was],
        Status::Unverifiable(_) => Vec::new(),
    }
}
