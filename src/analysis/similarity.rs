//! Which texts are alike: TF-IDF cosine, with candidates from an inverted index.
//!
//! A text meets only the texts that share one of its heaviest terms, and a bounded number
//! for each term, so the cost grows in step with the store.

use std::ops::Range;

use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::note::Note;
use crate::note::word::{self, Term};

/// As if the store had this many more notes. Without them, what two notes share would weigh nothing in a store of two.
const IMAGINED_NOTES: f32 = 10.0;
const HEAVIEST_TERMS: usize = 32;
const NEIGHBOURS_BY_TERM: usize = 16;
const CANDIDATES: usize = 8;
/// Products are added as whole numbers, so that a pair has the same score from either side.
const SCALE: f32 = (1 << 28) as f32;

/// A term or a note by its number, which indexes plain tables, with a weight.
type Weighted = (u32, f32);

#[derive(Clone, Copy, Debug)]
pub struct Pair {
    pub a: usize,
    pub b: usize,
    pub score: f32,
}

/// The pairs of `notes` that score at least `least`, best first.
pub fn pairs(notes: &[&Note], least: f32) -> Vec<Pair> {
    let (mut vectors, holders) = counted(notes);
    let total = notes.len() as f32 + IMAGINED_NOTES;
    let rarities = holders.iter().map(|holders| (total / *holders as f32).ln()).collect_vec();
    let heaviest: Vec<_> = vectors.par_iter_mut().map(|vector| weigh(vector, &rarities, &holders)).collect();
    let postings = Postings::of(&heaviest, holders.len());

    let tables = || (vec![0.0; notes.len()], vec![0.0; holders.len()]);
    let of_note = |(by_note, by_term): &mut (Vec<f32>, Vec<f32>), a: usize| {
        vectors[a].iter().for_each(|(term, weight)| by_term[*term as usize] = *weight);
        let scored = postings.candidates(a, by_note).map(|b| {
            let products = vectors[b].iter().map(|(term, weight)| (by_term[*term as usize] * weight * SCALE) as i32);
            Pair { a: a.min(b), b: a.max(b), score: (products.sum::<i32>() as f32 / SCALE).min(1.0) }
        });
        let pairs = scored.filter(|pair| pair.score >= least).collect_vec();
        vectors[a].iter().for_each(|(term, _)| by_term[*term as usize] = 0.0);
        pairs
    };
    let mut pairs: Vec<_> = (0..notes.len()).into_par_iter().map_init(tables, of_note).flatten_iter().collect();
    pairs.par_sort_unstable_by(|x, y| y.score.total_cmp(&x.score).then((x.a, x.b).cmp(&(y.a, y.b))));
    pairs.dedup_by_key(|pair| (pair.a, pair.b));
    pairs
}

/// Beside its body's terms, those that count again: its title, its description and its names from code.
fn stressed(note: &Note) -> Vec<Term> {
    let title = word::bag(note.title()).repeat(if note.heading().is_some() { 2 } else { 3 });
    let label = word::bag(note.label().unwrap_or_default()).repeat(2);
    let names = note.outline().code_spans.iter().map(|code| word::term(note.at(code)));
    title.into_iter().chain(label).chain(names).collect()
}

/// How often each note has each term, and for each term how many notes have it.
fn counted(notes: &[&Note]) -> (Vec<Vec<Weighted>>, Vec<u32>) {
    let stressed: Vec<_> = notes.par_iter().map(|note| stressed(note)).collect();
    let mut numbers = FxHashMap::<Term, u32>::default();
    let (mut holders, mut counts, mut own) = (Vec::new(), Vec::<u32>::new(), Vec::new());
    let count = |(note, stressed): (&&Note, Vec<Term>)| {
        own.clear();
        own.extend(note.bag().iter().chain(&stressed).map(|term| {
            let next = numbers.len() as u32;
            *numbers.entry(*term).or_insert(next)
        }));
        [&mut holders, &mut counts].into_iter().for_each(|table| table.resize(numbers.len(), 0));
        // Keeps the first of each term, without a branch that could not be predicted.
        let mut distinct = 0;
        for at in 0..own.len() {
            let term = own[at];
            own[distinct] = term;
            distinct += usize::from(counts[term as usize] == 0);
            counts[term as usize] += 1;
        }
        let vector = own[..distinct].iter().map(|term| {
            holders[*term as usize] += 1;
            (*term, std::mem::take(&mut counts[*term as usize]) as f32)
        });
        vector.collect()
    };
    (notes.iter().zip(stressed).map(count).collect(), holders)
}

/// Turns counts into weights of unit length, and gives the heaviest terms that another text has too.
fn weigh(vector: &mut [Weighted], rarities: &[f32], holders: &[u32]) -> Vec<Weighted> {
    for (term, weight) in vector.iter_mut() {
        *weight = rarities[*term as usize] * if *weight > 1.0 { 1.0 + weight.ln() } else { 1.0 };
    }
    let length = vector.iter().map(|(_, weight)| weight * weight).sum::<f32>().sqrt().max(f32::EPSILON);
    vector.iter_mut().for_each(|(_, weight)| *weight /= length);
    // Weights are never negative, so their bits sort as they do, and whole numbers compare faster.
    let shared = vector.iter().filter(|(term, _)| holders[*term as usize] > 1);
    let mut keys = Vec::with_capacity(vector.len());
    keys.extend(shared.map(|(term, weight)| u64::from(!weight.to_bits()) << 32 | u64::from(*term)));
    if keys.len() > HEAVIEST_TERMS {
        keys.select_nth_unstable(HEAVIEST_TERMS);
    }
    keys.iter().take(HEAVIEST_TERMS).map(|key| (*key as u32, f32::from_bits(!(key >> 32) as u32))).collect()
}

/// The inverted index, in one table.
struct Postings {
    /// Notes with their weights, by term and then by note.
    notes: Vec<Weighted>,
    /// For each of a note's heaviest terms: its weight, and the stretch of `notes` around its own place.
    neighbours: Vec<Vec<(f32, Range<usize>)>>,
}

impl Postings {
    fn of(heaviest: &[Vec<Weighted>], terms: usize) -> Self {
        let mut starts = vec![0; terms + 1];
        heaviest.iter().flatten().for_each(|(term, _)| starts[*term as usize + 1] += 1);
        (0..terms).for_each(|term| starts[term + 1] += starts[term]);
        let (mut notes, mut free) = (vec![(0, 0.0); starts[terms]], starts.clone());
        let mut post = |note: u32, (term, weight): Weighted| {
            let (term, own) = (term as usize, free[term as usize]);
            (notes[own], free[term]) = ((note, weight), own + 1);
            let first = own.saturating_sub(NEIGHBOURS_BY_TERM).max(starts[term]);
            (weight, first..starts[term + 1].min(own + 1 + NEIGHBOURS_BY_TERM))
        };
        let posted = heaviest.iter().zip(0..).map(|(own, note)| own.iter().map(|term| post(note, *term)).collect());
        Self { neighbours: posted.collect(), notes }
    }

    /// The notes that share most of `note`'s heaviest terms. `sums` has a zero for each note, before and after.
    fn candidates(&self, note: usize, sums: &mut [f32]) -> impl Iterator<Item = usize> {
        let met = || self.neighbours[note].iter().map(|(weight, near)| (weight, &self.notes[near.clone()]));
        for (weight, others) in met() {
            others.iter().for_each(|(other, its_weight)| sums[*other as usize] += weight * its_weight);
        }
        sums[note] = 0.0;
        let mut best: Vec<Weighted> = vec![(0, 0.0); CANDIDATES];
        met().flat_map(|(_, others)| others).for_each(|(other, _)| {
            let sum = std::mem::take(&mut sums[*other as usize]);
            if sum > best[CANDIDATES - 1].1 {
                best.pop();
                best.insert(best.partition_point(|(_, better)| *better >= sum), (*other, sum));
            }
        });
        best.into_iter().filter(|(_, sum)| *sum > 0.0).map(|(other, _)| other as usize)
    }
}
