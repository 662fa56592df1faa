//! Which texts are alike: TF-IDF cosine, with candidates from an inverted index.
//!
//! A text meets only the texts that share one of its heaviest terms, and a bounded number
//! for each term, so the cost grows in step with the store.

use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::note::Note;
use crate::note::word::{self, Word};

/// As if the store had this many more notes. Without them, what two notes share would weigh nothing in a store of two.
const IMAGINED_NOTES: f32 = 10.0;
const HEAVIEST_TERMS: usize = 32;
const NEIGHBOURS_BY_TERM: usize = 16;
const CANDIDATES: usize = 8;

/// Terms with their weights, in term order.
#[derive(Debug, Default)]
pub struct Vector(Vec<(u32, f32)>);

#[derive(Clone, Copy, Debug)]
pub struct Pair {
    pub a: usize,
    pub b: usize,
    pub score: f32,
}

impl Vector {
    /// Counts of a note's terms. Its title, description and identifiers count for more.
    pub fn of(note: &Note) -> Self {
        let mut terms = Vec::with_capacity(note.text.len() / 6);
        let description =
            ["description", "summary", "read_when"].iter().find_map(|key| note.field(key)).unwrap_or_default();
        for (text, times) in
            [(note.body(), 1), (note.title(), if note.heading().is_some() { 2 } else { 3 }), (description, 2)]
        {
            text.split_ascii_whitespace().for_each(|chunk| {
                word::scan(chunk, |word| {
                    if let Word::Content(term) | Word::Decisive(term) | Word::Number(term) = word {
                        terms.extend(std::iter::repeat_n(term as u32, times));
                    }
                })
            });
        }
        terms.extend(note.outline().code_spans.iter().map(|code| word::term(note.at(code)) as u32));
        terms.sort_unstable();
        let mut counts = terms.into_iter().dedup_with_count().map(|(count, term)| (term, count as f32)).collect_vec();
        counts.shrink_to_fit();
        Self(counts)
    }

    fn dot(&self, other: &Self) -> f32 {
        let (mut i, mut j, mut sum) = (0, 0, 0.0);
        while let (Some(a), Some(b)) = (self.0.get(i), other.0.get(j)) {
            sum += if a.0 == b.0 { a.1 * b.1 } else { 0.0 };
            i += usize::from(a.0 <= b.0);
            j += usize::from(b.0 <= a.0);
        }
        sum
    }
}

/// The pairs of `notes` that score at least `least`, best first.
pub fn pairs(notes: &[&Note], least: f32) -> Vec<Pair> {
    let mut vectors: Vec<_> = notes.par_iter().map(|note| Vector::of(note)).collect();
    let mut holders = FxHashMap::<u32, u32>::default();
    vectors.iter().flat_map(|vector| &vector.0).for_each(|(term, _)| *holders.entry(*term).or_default() += 1);
    let total = notes.len() as f32 + IMAGINED_NOTES;
    let heaviest: Vec<_> = vectors.par_iter_mut().map(|vector| weigh(vector, &holders, total)).collect();

    let mut postings = FxHashMap::<u32, Vec<(usize, f32)>>::default();
    for (at, terms) in heaviest.iter().enumerate() {
        terms.iter().for_each(|(term, weight)| postings.entry(*term).or_default().push((at, *weight)));
    }
    let candidates = |(a, terms): (usize, &Vec<(u32, f32)>)| {
        let mut partial = FxHashMap::<usize, f32>::with_capacity_and_hasher(256, Default::default());
        for (term, weight) in terms {
            let list = &postings[term];
            let own = list.partition_point(|(other, _)| *other < a);
            let near = &list[own.saturating_sub(NEIGHBOURS_BY_TERM)..list.len().min(own + 1 + NEIGHBOURS_BY_TERM)];
            near.iter()
                .filter(|(b, _)| *b != a)
                .for_each(|(b, other)| *partial.entry(*b).or_default() += weight * other);
        }
        let best = partial.into_iter().k_smallest_by(CANDIDATES, |x, y| y.1.total_cmp(&x.1).then(x.0.cmp(&y.0)));
        best.map(move |(b, _)| (a.min(b), a.max(b)))
    };
    let mut met: Vec<_> = heaviest.par_iter().enumerate().flat_map_iter(candidates).collect();
    met.par_sort_unstable();
    met.dedup();
    let scored = met.into_par_iter().map(|(a, b)| Pair { a, b, score: vectors[a].dot(&vectors[b]).min(1.0) });
    let mut pairs: Vec<_> = scored.filter(|pair| pair.score >= least).collect();
    pairs.par_sort_by(|x, y| y.score.total_cmp(&x.score));
    pairs
}

/// Turns counts into weights of unit length, and gives the heaviest terms that another text has too.
fn weigh(vector: &mut Vector, holders: &FxHashMap<u32, u32>, total: f32) -> Vec<(u32, f32)> {
    let mut shared = Vec::new();
    for (term, weight) in &mut vector.0 {
        let holders = holders[term];
        *weight = (1.0 + weight.ln()) * (total / holders as f32).ln();
        shared.extend((holders > 1).then_some((*term, *weight)));
    }
    let length = vector.dot(vector).sqrt().max(f32::EPSILON);
    vector.0.iter_mut().for_each(|(_, weight)| *weight /= length);
    if shared.len() > HEAVIEST_TERMS {
        shared.select_nth_unstable_by(HEAVIEST_TERMS, |x, y| y.1.total_cmp(&x.1).then(x.0.cmp(&y.0)));
    }
    shared.iter().take(HEAVIEST_TERMS).map(|(term, weight)| (*term, weight / length)).collect()
}
