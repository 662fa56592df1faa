//! The sentences of a store that have the same plain words as another.
//!
//! A sentence's *skeleton* is a hash of its plain words, without its numbers and code names. Sentences with one
//! skeleton are a repeat, a conflict, or one form that was filled in several times.

use std::hash::BuildHasher;

use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::{FxBuildHasher, FxHashSet};

use crate::analysis::conflict::Passage;
use crate::note::Note;
use crate::note::fact::{Fact, Form};
use crate::note::outline::list_marker;
use crate::note::text::{self, Span};
use crate::rules::Pass;
use crate::store::Role;

/// One plain word is no skeleton.
const FEWEST_WORDS: usize = 2;
/// In terms. Shorter sentences repeat by chance.
const SMALLEST_REPEAT: usize = 5;
/// What this many notes say alike comes from a template.
const NOTES_FROM_A_TEMPLATE: usize = 4;
/// Two fillings of a sentence may be a conflict. This many make it a form.
pub const FILLINGS_OF_A_FORM: usize = 3;
/// Enough sentences of one skeleton to tell a form, however many thousands the store has.
const MOST_SAMPLED: usize = 32;
/// How far back a sentence looks for its twin, which bounds the cost on a form that is filled in very often.
const MOST_LOOKED_BACK: usize = 8;

type Skeleton = u64;

/// Sorted by skeleton, and within one in the order of the store.
pub struct Sentences<'a>(Vec<(Skeleton, Passage<'a>)>);

/// One sentence that is said twice.
#[derive(Clone, Copy)]
pub struct Repeat<'a> {
    pub first: Passage<'a>,
    pub later: Passage<'a>,
}

/// Both lists are sorted by the later sentence's note, then by the first one's, then by place.
#[derive(Default)]
pub struct Repeats<'a> {
    pub within_a_note: Vec<Repeat<'a>>,
    pub across_notes: Vec<Repeat<'a>>,
}

impl<'a> Sentences<'a> {
    pub fn of(pass: &Pass<'a>) -> Self {
        let notes = pass.notes(&[Role::Note, Role::Index]);
        let mut rows: Vec<_> = notes.into_par_iter().flat_map_iter(sentences_in).collect();
        // Most sentences are alone, and are dropped before the slower sort.
        let mut skeletons = rows.iter().map(|(skeleton, _)| *skeleton).collect_vec();
        skeletons.par_sort_unstable();
        let neighbours = skeletons.iter().tuple_windows();
        let repeated: FxHashSet<_> = neighbours.filter(|(a, b)| a == b).map(|(skeleton, _)| skeleton).collect();
        rows.retain(|(skeleton, _)| repeated.contains(skeleton));
        rows.shrink_to_fit();
        rows.par_sort_by_key(|(skeleton, _)| *skeleton);
        Self(rows)
    }

    /// Each group of two or more sentences with the same plain words.
    pub fn groups(&self) -> impl Iterator<Item = Vec<Passage<'a>>> {
        self.0.chunk_by(|a, b| a.0 == b.0).map(|rows| rows.iter().map(|(_, passage)| *passage).collect())
    }

    /// Whether this sentence is found with several different numbers or names filled in.
    pub fn is_form(&self, fact: &Fact) -> bool {
        let fillings = self.sample_like(fact).map(|other| (other.fact.values(), other.fact.numbers()));
        fillings.unique().count() >= FILLINGS_OF_A_FORM
    }

    pub fn is_boilerplate(&self, fact: &Fact) -> bool {
        self.sample_like(fact).map(|other| &other.note.path).dedup().count() >= NOTES_FROM_A_TEMPLATE
    }

    fn sample_like(&self, fact: &Fact) -> impl Iterator<Item = &Passage<'a>> {
        let wanted = skeleton_of(fact);
        let start = self.0.partition_point(|(skeleton, _)| *skeleton < wanted);
        let alike = self.0[start..].iter().take_while(move |(skeleton, _)| *skeleton == wanted);
        alike.take(MOST_SAMPLED).map(|(_, passage)| passage)
    }

    pub fn repeats(&self, pass: &Pass) -> Repeats<'a> {
        let mut repeats = Repeats::default();
        for group in self.groups().filter(|group| group[0].fact.size() >= SMALLEST_REPEAT) {
            let is_boilerplate = self.is_boilerplate(group[0].fact);
            for (place, &later) in group.iter().enumerate() {
                let mut earlier = group[..place].iter().rev().take(MOST_LOOKED_BACK);
                let Some(&first) = earlier.find(|first| say_the_same(first.fact, later.fact)) else { continue };
                if first.note.path == later.note.path {
                    repeats.within_a_note.push(Repeat { first, later });
                } else if !is_boilerplate && pass.is(first.note, Role::Note) && pass.is(later.note, Role::Note) {
                    repeats.across_notes.push(Repeat { first, later });
                }
            }
        }
        for list in [&mut repeats.within_a_note, &mut repeats.across_notes] {
            list.sort_by_key(|Repeat { first, later }| (&later.note.path, &first.note.path, later.fact.span.start));
        }
        repeats
    }
}

/// A sentence of the store, and those beyond it that have the same plain words.
pub struct Echo<'a> {
    pub ours: Passage<'a>,
    /// Never empty.
    pub theirs: Vec<Passage<'a>>,
}

impl<'a> Echo<'a> {
    /// The one beyond the store that says the same.
    pub fn repeated(&self) -> Option<Passage<'a>> {
        let is_telling = self.ours.fact.size() >= SMALLEST_REPEAT;
        self.theirs.iter().copied().find(|theirs| is_telling && say_the_same(self.ours.fact, theirs.fact))
    }
}

/// In the order of the store.
pub fn echoes<'a>(pass: &Pass<'a>) -> Vec<Echo<'a>> {
    let beyond = pass.instructions.iter().chain(pass.elsewhere.iter().copied()).collect_vec();
    let rows: Vec<_> = beyond.into_par_iter().flat_map_iter(sentences_in).collect();
    let by_skeleton = rows.into_iter().into_group_map();
    if by_skeleton.is_empty() {
        return Vec::new();
    }
    let ours = pass.notes(&[Role::Note, Role::Index]).into_par_iter().flat_map_iter(sentences_in);
    let echo = |(skeleton, ours)| {
        Some(Echo { ours, theirs: by_skeleton.get(&skeleton)?.iter().take(MOST_SAMPLED).copied().collect() })
    };
    ours.filter_map(echo).collect()
}

fn sentences_in(note: &Note) -> impl Iterator<Item = (Skeleton, Passage<'_>)> {
    let sentences = note.facts().iter().filter(|fact| {
        fact.form == Form::Sentence && fact.words().len() >= FEWEST_WORDS && !note.outline().in_comment(fact.span.start)
    });
    sentences.map(move |fact| (skeleton_of(fact), Passage { note, fact }))
}

fn skeleton_of(fact: &Fact) -> Skeleton {
    FxBuildHasher.hash_one(fact.words())
}

fn say_the_same(a: &Fact, b: &Fact) -> bool {
    a.is_said_by(b, 1.0) && b.is_said_by(a, 1.0)
}

/// The line that a sentence fills alone, apart from a list marker, unless indented lines go on from it.
pub fn own_line(Passage { note, fact }: Passage) -> Option<Span> {
    let line = text::whole_lines(&note.text, fact.span.clone());
    let written = note.at(&line);
    let content = &written[list_marker(written).unwrap_or(0)..];
    let is_continued = note.text[line.end..].starts_with([' ', '\t']);
    if is_continued || content.trim() != note.at(&fact.span).trim() {
        return None;
    }
    Some(line)
}
