//! Which lost statements look as if they were only put in other words.
//!
//! This compares stems, and takes most of them for all. It is a guess, and never takes a statement off the list of
//! what is lost. It serves those who expect rewording: the watch on what agents rewrite, and the check of a model.

use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::elsewhere::Homeless;
use super::sieve::Sieve;
use crate::analysis::homes::Homes;
use crate::note::fact::Fact;
use crate::note::statement::Part;
use crate::note::{Note, text};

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

/// The places in `homeless` of the statements that the changed notes or the `others` seem to say in other words.
pub fn places(homeless: &[Homeless], changed: &[&Note], others: &[&Note]) -> FxHashSet<usize> {
    if homeless.is_empty() {
        return FxHashSet::default();
    }
    let homes = Homes::of(changed.iter().copied());
    let mut found = FxHashSet::default();
    let mut sought = Vec::new();
    for (place, one) in homeless.iter().enumerate() {
        if is_reworded_in(one, &homes) {
            found.insert(place);
        } else if let [fact] = facts_of(one)
            && fact.size() >= SMALLEST_SOUGHT
            && sought.len() < MOST_SOUGHT
        {
            sought.push(Sought { place, fact, probes: probes_of(one.note.at(&fact.span)) });
        }
    }
    let sieve = Sieve::of(sought.iter().map(|one| one.probes.iter().map(String::as_str)));
    let said_in = |note: &&Note| {
        let likely = sieve.passing(&note.text).map(|place| &sought[place]);
        likely.filter(|one| one.is_said_in(note)).map(|one| one.place).collect_vec()
    };
    found.par_extend(others.par_iter().flat_map_iter(said_in));
    found
}

fn is_reworded_in(one: &Homeless, homes: &Homes) -> bool {
    let statement = one.statement();
    let facts = facts_of(one);
    let is_found = |fact: &Fact| homes.find(fact, REWORDED).is_some();
    match statement.part {
        Part::Text | Part::Code => !facts.is_empty() && facts.iter().all(is_found),
        Part::Hook | Part::Name => homes.cover_hook(&statement.wording),
        Part::Heading | Part::Description => facts.iter().all(|fact| is_found(fact) || homes.cover_label(fact)),
        Part::HeaderValue | Part::Filing => false,
    }
}

fn facts_of<'a>(one: &Homeless<'a>) -> &'a [Fact] {
    let span = &one.statement().span;
    let facts = one.note.facts();
    let from_first = &facts[facts.partition_point(|fact| fact.span.end <= span.start)..];
    &from_first[..from_first.iter().take_while(|fact| text::overlap(&fact.span, span)).count()]
}

/// A fact that is looked for in the unchanged notes.
struct Sought<'a> {
    /// Its place among the homeless statements.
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

fn probes_of(sentence: &str) -> Vec<String> {
    let words = sentence.split(|c: char| !c.is_alphanumeric());
    let longest = words.k_largest_by_key(PROBES, |word| word.len());
    // The first letter is left out, since it may change case.
    longest.map(|word| word.chars().skip(1).take(PROBE_LENGTH).collect()).collect()
}
