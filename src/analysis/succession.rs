//! Notes that say they have been superseded or retired.

use std::sync::Arc;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::dream::Evidence;
use crate::note::link::Style;
use crate::note::{Note, NotePath, text};
use crate::store::{Names, Snapshot};
use crate::words::succession::DISOWNS;

pub struct Succession<'a> {
    pub old: &'a Note,
    /// The end of the chain. `None` if the note is retired and names no other.
    pub new: Option<&'a Note>,
    pub evidence: Evidence,
}

fn has_ended(note: &Note) -> bool {
    note.field("status")
        .map(str::to_lowercase)
        .is_some_and(|status| status.starts_with("superseded") || status.starts_with("retired"))
}

/// Whether its title or first sentence says that its text has gone elsewhere, or no longer holds.
pub fn disowns_itself(note: &Note) -> bool {
    let first = note.facts().iter().find(|fact| fact.is_body()).map(|fact| note.at(&fact.span));
    first.into_iter().chain([note.title()]).any(|said| DISOWNS.is_match(said))
}

/// The notes that a header key names: by link, or by the number that starts their file's name.
fn named_by<'a>(note: &Note, key: &str, live: &'a Snapshot, names: &Names) -> Vec<&'a Note> {
    let Some(field) = note.header().and_then(|header| header.field(key)).filter(|field| !field.value.is_empty()) else {
        return Vec::new();
    };
    let by_number = |written: &str| {
        let number: u32 = written.trim_start_matches(|c: char| !c.is_ascii_digit()).parse().ok()?;
        let is_numbered = |other: &&Arc<Note>| {
            other.path.folder() == note.path.folder()
                && other.log_date().is_none()
                && other.path.stem().split('-').next().is_some_and(|first| first.parse() == Ok(number))
        };
        live.notes().filter(is_numbered).exactly_one().ok().map(|found| found.path.clone())
    };
    let links = note.links_in(&field.raw).iter().filter(|link| link.style == Style::Key);
    let mut paths =
        links.filter_map(|link| names.follow(note, link).or_else(|| by_number(note.at(&link.target)))).collect_vec();
    if key == "status" {
        let last = field.value.rsplit(' ').next().unwrap_or_default().trim_matches(['[', ']']);
        paths.extend(names.named(&text::fold(last.trim_end_matches(".md"))).cloned().or_else(|| by_number(last)));
    }
    paths.iter().filter(|path| **path != note.path).filter_map(|path| live.get(path).map(AsRef::as_ref)).collect()
}

/// Every superseded or retired note. Two that supersede each other are neither.
pub fn all(live: &Snapshot) -> Vec<Succession<'_>> {
    let names = live.names();
    let said = |note: &Note, key: &str| {
        let field = note.header().and_then(|header| header.field(key));
        Evidence::at(
            note,
            field.map_or(0, |field| field.raw.start),
            format!("{key}: {}", note.field(key).unwrap_or_default()),
        )
    };
    let mut next = FxHashMap::<&NotePath, (Option<&Note>, Evidence)>::default();
    for note in live.notes().map(AsRef::as_ref).filter(|note| note.header().is_some()) {
        for old in named_by(note, "supersedes", live, &names) {
            next.insert(&old.path, (Some(note), said(note, "supersedes")));
        }
        let keys = ["superseded_by", "superseded-by"].into_iter().chain(has_ended(note).then_some("status"));
        match keys.filter_map(|key| Some((key, *named_by(note, key, live, &names).first()?))).next() {
            Some((key, new)) => drop(next.insert(&note.path, (Some(new), said(note, key)))),
            None if has_ended(note) => drop(next.entry(&note.path).or_insert_with(|| (None, said(note, "status")))),
            None => {}
        }
    }
    let follow = |(path, (first, evidence)): (&&NotePath, &(Option<&'_ Note>, Evidence))| {
        let first = first.map(|note| note.path.clone());
        let chain = std::iter::successors(first, |path| next.get(path)?.0.map(|note| note.path.clone()))
            .take(next.len() + 1)
            .collect_vec();
        let new = chain.last().and_then(|last| live.get(last)).map(AsRef::as_ref);
        (chain.len() <= next.len()).then_some(Succession { old: live.get(path)?, new, evidence: evidence.clone() })
    };
    next.iter().filter_map(follow).sorted_by_key(|found| &found.old.path).collect()
}

/// `Some(None)` for a note that is retired with no successor.
pub fn successor_of(live: &Snapshot, path: &NotePath) -> Option<Option<NotePath>> {
    all(live).into_iter().find(|found| found.old.path == *path).map(|found| found.new.map(|new| new.path.clone()))
}
