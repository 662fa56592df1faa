//! Pairing the facts of one note with the closest facts of another.
//!
//! Only facts of the body are paired, since two notes may have a heading in common and nothing else.

use std::cmp::Reverse;

use itertools::Itertools;

use crate::analysis::homes::Homes;
use crate::dream::Evidence;
use crate::note::fact::Fact;
use crate::note::{Note, word};

/// How many of a note's facts are paired, to bound the work on a very long note.
const MOST_PAIRED: usize = 200;
/// A shared path or name from code says more than a shared word, so it counts this many times.
const VALUE_WEIGHT: usize = 2;
/// Closeness is a whole number. This keeps two decimal places of it.
const PRECISION: usize = 100;

pub struct Match<'a> {
    pub fact: &'a Fact,
    /// The fact of the other note that comes closest to `fact`.
    pub closest: &'a Fact,
}

/// The passages of two notes that match best, quoted from both. At `most` that many pairs are given.
pub fn matching_passages(a: &Note, b: &Note, most: usize) -> Vec<Evidence> {
    let best = best_matches(a.facts(), b).into_iter().unique_by(|found| found.closest.span.start).take(most);
    best.flat_map(|found| [Evidence::quoting(a, &found.fact.span), Evidence::quoting(b, &found.closest.span)]).collect()
}

/// Each of `facts` with the closest fact of `note`, the closest pair first.
pub fn best_matches<'a>(facts: impl IntoIterator<Item = &'a Fact>, note: &'a Note) -> Vec<Match<'a>> {
    let homes = Homes::of([note]);
    let mut matches = Vec::new();
    for fact in facts.into_iter().filter(|fact| fact.is_body()).take(MOST_PAIRED) {
        let candidates = homes.candidates(fact).map(|(_, other)| other).filter(|other| other.is_body());
        if let Some(closest) = candidates.max_by_key(|other| closeness(fact, other)) {
            matches.push(Match { fact, closest });
        }
    }
    matches.sort_by_key(|found| Reverse(closeness(found.fact, found.closest)));
    matches
}

/// What two facts share, for their size. The shared part is squared, so that a long match beats a short one.
fn closeness(a: &Fact, b: &Fact) -> usize {
    let shared = word::shared(a.words(), b.words()) + VALUE_WEIGHT * word::shared(a.values(), b.values());
    shared.pow(2) * PRECISION / (a.size() + b.size())
}
