//! The inverted index, which tells which notes are worth scoring against each other.
//!
//! For each term, a note meets only its nearest neighbours in that term's list. So a term that every note has costs no
//! more than a rare one.

use std::mem;
use std::ops::Range;

use super::vectors::Vectors;

/// How many notes on either side of its own place in a term's list a note meets.
const NEIGHBOURS_BY_TERM: usize = 16;
/// How many of the notes that it has met a note is scored against in full, which is the costly step.
const CANDIDATES: usize = 8;

#[derive(Clone, Copy, Default)]
struct WeightedNote {
    note: u32,
    weight: f32,
}

/// The notes that a note meets through one of its terms.
struct Neighbours {
    /// What the term weighs in the note itself.
    own_weight: f32,
    /// A stretch of [`Postings::entries`], which includes the note itself.
    entries: Range<usize>,
}

pub struct Postings {
    /// The list of each term, one after another. A list has the notes in which the term is among the heaviest.
    entries: Vec<WeightedNote>,
    /// For each note, the neighbours for each of its heaviest terms.
    neighbours: Vec<Vec<Neighbours>>,
}

impl Postings {
    pub fn of(vectors: &Vectors) -> Self {
        let starts = list_starts(vectors);
        let mut entries = vec![WeightedNote::default(); starts[vectors.term_count]];
        let mut next_free = starts.clone();
        let mut neighbours = Vec::with_capacity(vectors.heaviest.len());
        for (note, heaviest) in vectors.heaviest.iter().enumerate() {
            let mut of_note = Vec::with_capacity(heaviest.len());
            for entry in heaviest {
                let term = entry.term as usize;
                let place = next_free[term];
                next_free[term] += 1;
                entries[place] = WeightedNote { note: note as u32, weight: entry.weight };

                let start = place.saturating_sub(NEIGHBOURS_BY_TERM).max(starts[term]);
                let end = (place + 1 + NEIGHBOURS_BY_TERM).min(starts[term + 1]);
                of_note.push(Neighbours { own_weight: entry.weight, entries: start..end });
            }
            neighbours.push(of_note);
        }
        Self { entries, neighbours }
    }

    /// The notes that share most of `note`'s heaviest terms. `sums` has a zero for each note, before and after.
    pub fn candidates(&self, note: usize, sums: &mut [f32]) -> impl Iterator<Item = usize> {
        for neighbours in &self.neighbours[note] {
            for other in &self.entries[neighbours.entries.clone()] {
                sums[other.note as usize] += neighbours.own_weight * other.weight;
            }
        }
        sums[note] = 0.0;

        // Taking each sum clears the table again, and keeps a note that is met twice from being ranked twice.
        let mut best = vec![WeightedNote::default(); CANDIDATES];
        for neighbours in &self.neighbours[note] {
            for other in &self.entries[neighbours.entries.clone()] {
                let sum = mem::take(&mut sums[other.note as usize]);
                if sum > best[CANDIDATES - 1].weight {
                    best.pop();
                    let rank = best.partition_point(|better| better.weight >= sum);
                    best.insert(rank, WeightedNote { note: other.note, weight: sum });
                }
            }
        }
        best.into_iter().filter(|candidate| candidate.weight > 0.0).map(|candidate| candidate.note as usize)
    }
}

/// Where each term's list starts among the entries, and lastly where the last one ends.
fn list_starts(vectors: &Vectors) -> Vec<usize> {
    let mut starts = vec![0; vectors.term_count + 1];
    for heaviest in &vectors.heaviest {
        for entry in heaviest {
            starts[entry.term as usize + 1] += 1;
        }
    }
    for term in 0..vectors.term_count {
        starts[term + 1] += starts[term];
    }
    starts
}
