//! Each note as a vector of weighted terms.
//!
//! A term weighs more the more often the note has it, and the fewer notes do. Every vector has unit length, so the
//! product of two is their cosine.

use std::mem;

use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::note::Note;
use crate::note::word::{self, Term};

/// Rarity is worked out as if the store had this many more notes. Without them, what two notes share would weigh
/// nothing in a store of two.
const IMAGINED_NOTES: f32 = 10.0;
/// How many of a note's terms serve to find its candidates. The lighter ones add little to any score.
const HEAVIEST_TERMS: usize = 32;
/// How many times a term of the title counts, since the title says what the note is about.
const TITLE_WEIGHT: usize = 3;
/// How many times a term of the description counts, which sums up the note less tightly than the title.
const DESCRIPTION_WEIGHT: usize = 2;

#[derive(Clone, Copy)]
pub struct WeightedTerm {
    /// The term's number, which is below [`Vectors::term_count`].
    pub term: u32,
    pub weight: f32,
}

pub struct Vectors {
    /// All the terms of each note.
    pub by_note: Vec<Vec<WeightedTerm>>,
    /// For each note, its heaviest terms among those that another note has too.
    pub heaviest: Vec<Vec<WeightedTerm>>,
    /// How many distinct terms the notes have between them.
    pub term_count: usize,
}

impl Vectors {
    pub fn of(notes: &[&Note]) -> Self {
        let stressed: Vec<_> = notes.par_iter().map(|note| stressed_terms(note)).collect();
        let mut counter = TermCounter::default();
        let mut by_note =
            notes.iter().zip(stressed).map(|(note, stressed)| counter.count(note.bag(), &stressed)).collect_vec();

        let notes_with_term = counter.notes_with_term;
        let note_count = notes.len() as f32 + IMAGINED_NOTES;
        let rarities = notes_with_term.iter().map(|with_term| (note_count / *with_term as f32).ln()).collect_vec();
        let heaviest = by_note
            .par_iter_mut()
            .map(|vector| {
                weigh(vector, &rarities);
                heaviest_shared(vector, &notes_with_term)
            })
            .collect();
        Self { by_note, heaviest, term_count: notes_with_term.len() }
    }
}

/// The terms that count on top of the body's: those of the title, the description and the names from code.
fn stressed_terms(note: &Note) -> Vec<Term> {
    // A title that is a heading has been counted once with the body.
    let title_repeats = if note.heading().is_some() { TITLE_WEIGHT - 1 } else { TITLE_WEIGHT };
    let title = word::bag(note.title()).repeat(title_repeats);
    let description = word::bag(note.label().unwrap_or_default()).repeat(DESCRIPTION_WEIGHT);
    let names = note.outline().code_spans.iter().map(|code| word::term(note.at(code)));
    title.into_iter().chain(description).chain(names).collect()
}

/// Numbers the terms of one note after another, and counts them.
#[derive(Default)]
struct TermCounter {
    numbers: FxHashMap<Term, u32>,
    /// By a term's number, how many of the notes so far have it.
    notes_with_term: Vec<u32>,
    /// By a term's number, how often the current note has it. It holds only zeros between two notes.
    times_in_note: Vec<u32>,
    /// The numbers of the current note's terms.
    note_terms: Vec<u32>,
}

impl TermCounter {
    /// The distinct terms of one note, each with how often it occurs for its weight.
    fn count(&mut self, body: &[Term], stressed: &[Term]) -> Vec<WeightedTerm> {
        self.note_terms.clear();
        self.note_terms.extend(body.iter().chain(stressed).map(|term| {
            let next_number = self.numbers.len() as u32;
            *self.numbers.entry(*term).or_insert(next_number)
        }));
        self.notes_with_term.resize(self.numbers.len(), 0);
        self.times_in_note.resize(self.numbers.len(), 0);

        let distinct = tally(&mut self.note_terms, &mut self.times_in_note);
        let mut vector = Vec::with_capacity(distinct.len());
        for &term in distinct {
            self.notes_with_term[term as usize] += 1;
            let times = mem::take(&mut self.times_in_note[term as usize]);
            vector.push(WeightedTerm { term, weight: times as f32 });
        }
        vector
    }
}

/// Counts each of `terms` in `times`. Moves the first of each to the front, and gives that front.
fn tally<'a>(terms: &'a mut [u32], times: &mut [u32]) -> &'a [u32] {
    let mut distinct = 0;
    for at in 0..terms.len() {
        let term = terms[at];
        // Every term is written, and a repeat is overwritten by the next. A branch here could not be predicted.
        terms[distinct] = term;
        distinct += usize::from(times[term as usize] == 0);
        times[term as usize] += 1;
    }
    &terms[..distinct]
}

/// Turns the counts in `vector` into weights, and scales it to unit length.
fn weigh(vector: &mut [WeightedTerm], rarities: &[f32]) {
    for entry in vector.iter_mut() {
        let times = entry.weight;
        let frequency = if times > 1.0 { 1.0 + times.ln() } else { 1.0 };
        entry.weight = rarities[entry.term as usize] * frequency;
    }
    let sum_of_squares: f32 = vector.iter().map(|entry| entry.weight * entry.weight).sum();
    let length = sum_of_squares.sqrt().max(f32::EPSILON);
    for entry in vector {
        entry.weight /= length;
    }
}

/// The heaviest terms of `vector` that another note has too, in no particular order.
fn heaviest_shared(vector: &[WeightedTerm], notes_with_term: &[u32]) -> Vec<WeightedTerm> {
    let shared = vector.iter().filter(|entry| notes_with_term[entry.term as usize] > 1);
    let mut keys = Vec::with_capacity(vector.len());
    keys.extend(shared.map(|entry| entry.sort_key()));
    if keys.len() > HEAVIEST_TERMS {
        keys.select_nth_unstable(HEAVIEST_TERMS);
    }
    keys.iter().take(HEAVIEST_TERMS).map(|key| WeightedTerm::from_sort_key(*key)).collect()
}

impl WeightedTerm {
    /// A whole number that sorts the heaviest term first, and compares faster than a weight does.
    ///
    /// A weight is never negative, so its bits sort as it does. They are inverted, and the term goes below them.
    fn sort_key(self) -> u64 {
        (u64::from(!self.weight.to_bits()) << u32::BITS) | u64::from(self.term)
    }

    fn from_sort_key(key: u64) -> Self {
        let inverted_weight = (key >> u32::BITS) as u32;
        Self { term: key as u32, weight: f32::from_bits(!inverted_weight) }
    }
}
