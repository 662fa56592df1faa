//! Which notes are alike, and what each such pair is to one another.
//!
//! Notes with the same body are compared once, through the first of them, and a note meets only its few closest
//! neighbours. So the cost grows in step with the store, even if all its notes are alike.

mod groups;
mod relation;
pub mod remark;

use std::hash::BuildHasher;
use std::sync::OnceLock;

use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::sentences::Sentences;
use crate::analysis::similarity::{self, Pair};
use crate::analysis::{contrast, succession, sync_copy};
use crate::note::fact::Fact;
use crate::note::{Note, NotePath};
use crate::rules::Pass;
use crate::store::Role;
pub use groups::{MOST_BODIES, MergeGroup};
use relation::{ALIKE, Compared, TINY_NOTE};
pub use relation::{AlikePair, Relation, SURE, may_merge, share_held};

/// More neighbours than this would only repeat what the closest ones show.
const PAIRS_PER_NOTE: usize = 3;
/// In terms. Bodies such as "TODO" are the same by chance.
const SMALLEST_IDENTICAL_BODY: usize = 3;

#[derive(Default)]
pub struct Likeness<'a> {
    /// Every note that has a body, beside those with the same one.
    pub bodies: Vec<Vec<&'a Note>>,
    /// The most alike first.
    pub pairs: Vec<AlikePair<'a>>,
    /// The notes that could each become one, the most alike first.
    pub groups: Vec<MergeGroup<'a>>,
    /// Each copy that a sync tool made, with the note that it was made from.
    pub sync_copies: Vec<(&'a Note, &'a Note)>,
    /// Those copies, and the notes that have been superseded or retired.
    set_aside: FxHashSet<&'a NotePath>,
}

impl<'a> Likeness<'a> {
    pub fn of(pass: &Pass<'a>, sentences: &Sentences) -> Self {
        let mut notes = pass.notes(&[Role::Note, Role::Log]);
        let sync_copies = sync_copies(pass);
        let mut set_aside: FxHashSet<_> = sync_copies.iter().map(|(copy, _)| &copy.path).collect();
        set_aside.extend(succession::all(pass.live).iter().map(|succession| &succession.old.path));
        notes.retain(|note| note.facts().iter().any(Fact::is_body) && !set_aside.contains(&note.path));
        let bodies = by_body(pass, &notes);
        let distinct = bodies.iter().map(|same| same[0]).collect_vec();
        let compared: Vec<_> = distinct.iter().map(|_| OnceLock::new()).collect();
        let read =
            |place: usize| compared[place].get_or_init(|| Box::new(Compared::of(pass, sentences, distinct[place])));
        let relation = |a: usize, b: usize, score| {
            if relation::are_plainly_apart(sentences, distinct[a], distinct[b], score) {
                return Relation::Apart;
            }
            relation::between(pass, sentences, read(a), read(b), score)
        };
        let pairs = closest_pairs(&distinct).into_par_iter().map(|Pair { a, b, score }| AlikePair {
            a: distinct[a],
            b: distinct[b],
            places: (a, b),
            score,
            relation: relation(a, b, score),
        });
        let pairs: Vec<_> = pairs.collect();
        let groups = groups::of(&bodies, &pairs, &|a, b| read(a).contrasts_with(read(b)));
        // A large store has many, so they are freed on all cores.
        compared.into_par_iter().for_each(drop);
        Self { pairs, groups, bodies, sync_copies, set_aside }
    }

    /// Whether the note has given way to another, so that what it says is no longer the store's word.
    pub fn is_set_aside(&self, note: &Note) -> bool {
        self.set_aside.contains(&note.path) || succession::disowns_itself(note)
    }

    /// Each note whose body an earlier one has too, with that one.
    pub fn copies(&self) -> impl Iterator<Item = (&'a Note, &'a Note)> {
        self.bodies.iter().flat_map(|same| same[1..].iter().map(|copy| (*copy, same[0])))
    }
}

fn sync_copies<'a>(pass: &Pass<'a>) -> Vec<(&'a Note, &'a Note)> {
    let mut copies = Vec::new();
    for copy in pass.notes(&[Role::Note, Role::Log, Role::Index]) {
        if let Some(original) = sync_copy::original_of(&copy.path, pass.live).and_then(|path| pass.live.get(&path)) {
            copies.push((copy, original.as_ref()));
        }
    }
    copies
}

fn by_body<'a>(pass: &Pass, notes: &[&'a Note]) -> Vec<Vec<&'a Note>> {
    let hashes: Vec<_> = notes.par_iter().map(|note| body_hash(note)).collect();
    let mut groups: Vec<Vec<&Note>> = Vec::new();
    let mut places = FxHashMap::<u64, usize>::default();
    for (note, hash) in notes.iter().zip(hashes) {
        if let Some(&place) = places.get(&hash)
            && relation::may_merge(pass, groups[place][0], note)
            && relation::body_size(note) >= SMALLEST_IDENTICAL_BODY
            && (groups[place][0].label() == note.label() || contrast::between(groups[place][0], note).is_none())
        {
            groups[place].push(note);
        } else {
            places.insert(hash, groups.len());
            groups.push(vec![note]);
        }
    }
    groups
}

/// Blank lines, indentation and line ends make no difference to it.
fn body_hash(note: &Note) -> u64 {
    let lines = note.body().lines().map(str::trim).filter(|line| !line.is_empty());
    lines.fold(0, |hash: u64, line| FxBuildHasher.hash_one((hash, line)))
}

fn closest_pairs(notes: &[&Note]) -> Vec<Pair> {
    // Boxed, since nearly all are `None` and a note is large.
    let unmarked: Vec<_> = notes.par_iter().map(|note| remark::without_remarks(note).map(Box::new)).collect();
    let own_words = notes.iter().zip(&unmarked).map(|(note, unmarked)| unmarked.as_deref().unwrap_or(note));
    let mut pairs_met = vec![0; notes.len()];
    let mut closest = Vec::new();
    for pair in similarity::pairs(&own_words.collect_vec(), ALIKE / 2.0) {
        let are_tiny = notes[pair.a].facts().len().max(notes[pair.b].facts().len()) <= TINY_NOTE;
        if pair.score < ALIKE && !are_tiny {
            continue;
        }
        pairs_met[pair.a] += 1;
        pairs_met[pair.b] += 1;
        if pairs_met[pair.a].min(pairs_met[pair.b]) <= PAIRS_PER_NOTE {
            closest.push(pair);
        }
    }
    closest
}
