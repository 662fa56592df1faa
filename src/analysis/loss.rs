//! Which facts a change leaves with no home.
//!
//! The answer comes from the text before and after alone, never from what a proposal says of itself. A fact that left
//! its place is looked for first in the changed notes and then in the others, and is lost if it is found in neither.

use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::FxHashSet;
use serde::Serialize;

pub use super::homes::Homes;
use super::secret;
use crate::note::entry::entry_at;
use crate::note::fact::{Fact, Form};
use crate::note::text;
use crate::note::{Note, NotePath};
use crate::store::Role;

/// The share of a fact's words that light rewording keeps.
pub const REWORDED: f32 = 0.75;
/// A fact with fewer terms could match an unrelated note by chance, so it is not looked for in the unchanged notes.
const SMALLEST_SOUGHT: usize = 3;
/// How many facts are looked for in the unchanged notes, to bound the work on a large change.
const MOST_SOUGHT: usize = 400;
/// From how many of a fact's longest words a probe is taken. Long words are rare, so few notes have them all.
const PROBES: usize = 2;
/// A probe has at most this many characters, so that it stops short of a long word's ending.
const PROBE_LENGTH: usize = 5;

/// A fact that has no home after a change.
#[derive(Clone, Debug, Serialize)]
pub struct Lost {
    pub path: NotePath,
    /// Where it started before the change.
    pub line: usize,
    #[serde(skip)]
    pub last_line: usize,
    /// The fact on one line, with its secrets masked.
    pub text: String,
}

#[derive(Clone, Debug, Default)]
pub struct Loss {
    pub lost: Vec<Lost>,
    /// How many facts left their place, the lost among them.
    pub displaced: usize,
}

/// A note as it was before a change.
#[derive(Clone, Copy)]
pub struct OldNote<'a> {
    pub note: &'a Note,
    pub role: Role,
}

impl<'a> OldNote<'a> {
    /// Notes of which none is an index.
    pub fn all(notes: &[&'a Note]) -> Vec<Self> {
        notes.iter().map(|note| Self { note, role: Role::Note }).collect()
    }
}

/// A fact that has left its note, and has not been found again so far.
struct Homeless<'a> {
    note: &'a Note,
    fact: &'a Fact,
}

/// Compares the notes `before` a change with those `after` it.
///
/// `others` did not change, and may be homes too.
pub fn check(before: &[OldNote], after: &[&Note], others: &[&Note]) -> Loss {
    let homes = Homes::of(after.iter().copied());
    let verbatim: FxHashSet<&str> = homes.facts().map(|(note, fact)| note.at(&fact.span).trim()).collect();
    let mut displaced = 0;
    let mut homeless = Vec::new();
    for &OldNote { note, role } in before {
        for fact in displaced_facts(note, after) {
            displaced += 1;
            if verbatim.contains(note.at(&fact.span).trim()) || homes.find(fact, REWORDED).is_some() {
                continue;
            }
            let hook = if role == Role::Index { hook_on_line_of(note, fact) } else { None };
            let is_covered = match hook {
                Some(hook) => homes.cover_hook(hook),
                None => matches!(fact.form, Form::Heading | Form::Label) && homes.cover_label(fact),
            };
            if !is_covered {
                homeless.push(Homeless { note, fact });
            }
        }
    }
    let homeless = not_said_in(homeless, others);
    let lost = homeless.chunk_by(|a, b| a.note.path == b.note.path).flat_map(describe).collect();
    Loss { lost, displaced }
}

/// The facts of `old` that no longer stand, as they were written, in the note at its path.
fn displaced_facts<'a>(old: &'a Note, after: &[&Note]) -> impl Iterator<Item = &'a Fact> {
    let stayed: FxHashSet<&str> = match after.iter().find(|new| new.path == old.path) {
        Some(new) => new.facts().iter().map(|fact| new.at(&fact.span)).collect(),
        None => FxHashSet::default(),
    };
    old.facts().iter().filter(move |fact| !stayed.contains(old.at(&fact.span)))
}

/// The hook of the index entry that `fact` is a part of, if it is a part of one.
fn hook_on_line_of<'a>(index: &'a Note, fact: &Fact) -> Option<&'a str> {
    let line = text::whole_lines(&index.text, fact.span.clone());
    Some(entry_at(index, line)?.hook(index))
}

/// A fact that is looked for in the unchanged notes.
struct Sought<'a> {
    /// Its place among the homeless facts.
    place: usize,
    fact: &'a Fact,
    /// Pieces of its longest words. A note is only parsed if its text has them all.
    probes: Vec<String>,
}

impl Sought<'_> {
    fn is_said_in(&self, note: &Note) -> bool {
        self.probes.iter().all(|probe| note.text.contains(probe))
            && note.facts().iter().any(|home| self.fact.is_said_by(home, REWORDED))
    }
}

/// Those of `homeless` that none of `notes` says either.
fn not_said_in<'a>(homeless: Vec<Homeless<'a>>, notes: &[&Note]) -> Vec<Homeless<'a>> {
    let sought = homeless
        .iter()
        .enumerate()
        .filter(|(_, one)| one.fact.size() >= SMALLEST_SOUGHT)
        .take(MOST_SOUGHT)
        .map(|(place, one)| Sought { place, fact: one.fact, probes: probes_of(one.note.at(&one.fact.span)) })
        .collect_vec();
    if sought.is_empty() {
        return homeless;
    }
    let found: FxHashSet<usize> = notes
        .par_iter()
        .flat_map_iter(|note| sought.iter().filter(|one| one.is_said_in(note)).map(|one| one.place))
        .collect();
    homeless.into_iter().enumerate().filter(|(place, _)| !found.contains(place)).map(|(_, one)| one).collect()
}

fn probes_of(sentence: &str) -> Vec<String> {
    let words = sentence.split(|c: char| !c.is_alphanumeric());
    let longest = words.k_largest_by_key(PROBES, |word| word.len());
    // The first letter is left out, since it may change case.
    longest.map(|word| word.chars().skip(1).take(PROBE_LENGTH).collect()).collect()
}

/// Describes facts that are all from one note, and in order.
fn describe(facts: &[Homeless]) -> Vec<Lost> {
    let Some(Homeless { note, .. }) = facts.first() else { return Vec::new() };
    let secrets = secret::find(&note.text);
    let mut lost = Vec::with_capacity(facts.len());
    // Lines are counted on from the previous fact, so that the note is read once.
    let mut counted_up_to = 0;
    let mut line = 1;
    for Homeless { fact, .. } in facts {
        line += note.text[counted_up_to..fact.span.start].matches('\n').count();
        counted_up_to = fact.span.start;
        let last_line = line + note.at(&fact.span).trim_end().matches('\n').count();
        let masked = secret::mask_part(&note.text, &secrets, &fact.span);
        lost.push(Lost { path: note.path.clone(), line, last_line, text: text::one_line(&masked) });
    }
    lost
}
