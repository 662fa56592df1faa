//! The groups of notes that could each become one.
//!
//! A note is in one group at most, and no two notes of a group are in conflict or known to be apart.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::relation::AlikePair;
use crate::note::Note;

/// A merge of more different texts than this is too much to review at once.
pub const MOST_BODIES: usize = 5;
/// Copies of one text cost the reviewer nothing, so only the size of the diff limits them.
const MOST_COPIES: usize = 100;

#[derive(Clone)]
pub struct MergeGroup<'a> {
    pub notes: Vec<&'a Note>,
    /// That of the least alike pair that joined it.
    pub score: f32,
}

/// A group while it grows.
#[derive(Default)]
struct Growing {
    /// Places among the bodies.
    bodies: Vec<usize>,
    score: f32,
}

/// Whether the bodies at two places may be opposites.
type AreContrasted<'f> = &'f dyn Fn(usize, usize) -> bool;

/// The most alike first. Each of `all` is a list of notes with the same body.
pub fn of<'a>(all: &[Vec<&'a Note>], pairs: &[AlikePair], are_contrasted: AreContrasted) -> Vec<MergeGroup<'a>> {
    let apart: FxHashSet<_> = pairs.iter().filter(|pair| !pair.relation.is_overlap()).map(|pair| pair.places).collect();
    let mut group_of_body = (0..all.len()).collect_vec();
    let mut groups = (0..all.len()).map(|body| Growing { bodies: vec![body], score: 1.0 }).collect_vec();
    for pair in pairs.iter().filter(|pair| pair.relation.is_mergeable()) {
        let taking = group_of_body[pair.places.0];
        let joining = group_of_body[pair.places.1];
        if taking == joining || !may_join(are_contrasted, &groups[taking], &groups[joining], &apart) {
            continue;
        }
        let joined = std::mem::take(&mut groups[joining]);
        for body in &joined.bodies {
            group_of_body[*body] = taking;
        }
        let group = &mut groups[taking];
        group.bodies.extend(joined.bodies);
        group.score = group.score.min(joined.score).min(pair.score);
    }
    let with_notes = groups.into_iter().map(|Growing { bodies, score }| {
        let notes = bodies.iter().flat_map(|body| all[*body].iter().take(MOST_COPIES));
        MergeGroup { notes: notes.copied().collect(), score }
    });
    with_notes.filter(|group| group.notes.len() > 1).sorted_by(|a, b| b.score.total_cmp(&a.score)).collect()
}

fn may_join(are_contrasted: AreContrasted, one: &Growing, other: &Growing, apart: &FxHashSet<(usize, usize)>) -> bool {
    let size = one.bodies.len() + other.bodies.len();
    // Two notes that are each close to a third may never have been compared.
    let mut pairs = one.bodies.iter().copied().cartesian_product(other.bodies.iter().copied());
    size <= MOST_BODIES
        && !pairs.any(|(a, b)| apart.contains(&(a.min(b), a.max(b))) || (size > 2 && are_contrasted(a, b)))
}
