//! Which notes are alike: the cosine of their TF-IDF vectors, with candidates from an inverted index.
//!
//! A note meets only the notes that share one of its heaviest terms, and a bounded number for each term, so the cost
//! grows in step with the store. Notes and terms go by number, so that every look-up is in a plain table.

mod postings;
mod vectors;

use rayon::prelude::*;

use crate::note::Note;
use postings::Postings;
use vectors::{Vectors, WeightedTerm};

/// Products are scaled by this and added as whole numbers, so that a pair has the same score from either side.
const SCALE: f32 = (1 << 28) as f32;

/// Two notes by their places in the list that was compared. `a` is the earlier one.
#[derive(Clone, Copy, Debug)]
pub struct Pair {
    pub a: usize,
    pub b: usize,
    /// From 0 for nothing in common, to 1.
    pub score: f32,
}

/// Tables that a thread uses for one note after another. They hold only zeros between two notes.
struct Scratch {
    by_note: Vec<f32>,
    by_term: Vec<f32>,
}

/// The pairs of `notes` that score at least `least`, best first.
pub fn pairs(notes: &[&Note], least: f32) -> Vec<Pair> {
    let vectors = Vectors::of(notes);
    let postings = Postings::of(&vectors);
    let mut pairs: Vec<Pair> = (0..notes.len())
        .into_par_iter()
        .map_init(
            || Scratch { by_note: vec![0.0; notes.len()], by_term: vec![0.0; vectors.term_count] },
            |scratch, note| pairs_with(note, least, &vectors, &postings, scratch),
        )
        .flatten_iter()
        .collect();
    pairs.par_sort_unstable_by(|x, y| y.score.total_cmp(&x.score).then((x.a, x.b).cmp(&(y.a, y.b))));
    // A pair may have been found from both of its notes.
    pairs.dedup_by_key(|pair| (pair.a, pair.b));
    pairs
}

/// The pairs of `note` and one of its candidates that score at least `least`.
fn pairs_with(note: usize, least: f32, vectors: &Vectors, postings: &Postings, scratch: &mut Scratch) -> Vec<Pair> {
    for entry in &vectors.by_note[note] {
        scratch.by_term[entry.term as usize] = entry.weight;
    }
    let mut pairs = Vec::new();
    for other in postings.candidates(note, &mut scratch.by_note) {
        let score = cosine(&scratch.by_term, &vectors.by_note[other]);
        if score >= least {
            pairs.push(Pair { a: note.min(other), b: note.max(other), score });
        }
    }
    for entry in &vectors.by_note[note] {
        scratch.by_term[entry.term as usize] = 0.0;
    }
    pairs
}

/// The cosine of two vectors of unit length, the first of which is spread out in a table of all terms.
fn cosine(weight_by_term: &[f32], other: &[WeightedTerm]) -> f32 {
    let products = other.iter().map(|entry| (weight_by_term[entry.term as usize] * entry.weight * SCALE) as i32);
    (products.sum::<i32>() as f32 / SCALE).min(1.0)
}
