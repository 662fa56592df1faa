//! Looking for statements in the notes that a change leaves alone.
//!
//! There may be very many of those, so one is only read if its text has the longest words of what is sought.

use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::holdings::Holdings;
use super::sieve::Sieve;
use crate::note::Note;
use crate::note::statement::{Part, Statement};

/// With more statements than this to look for, reading every note is quicker than probing it for each.
const MOST_PROBED: usize = 400;
/// How many of a statement's longest words a note must have. Long words are rare, so few notes have them all.
const PROBES: usize = 6;

/// A statement that has left its note, and has not been found again so far.
pub struct Homeless<'a> {
    pub note: &'a Note,
    /// All the statements of that note.
    pub among: &'a [Statement],
    pub place: usize,
}

impl<'a> Homeless<'a> {
    pub fn statement(&self) -> &'a Statement {
        &self.among[self.place]
    }

    fn is_at_home_in(&self, note: &Note, holdings: &Holdings) -> bool {
        holdings.holds(self.statement()) && (!self.needs_company_in(note) || self.has_company_in(holdings))
    }

    fn needs_company_in(&self, note: &Note) -> bool {
        let statement = self.statement();
        let is_its_own_note = statement.pointer.as_ref() == Some(&note.path) || note.path == self.note.path;
        !is_its_own_note && !statement.stands_alone()
    }

    /// Whether the text beside the statement is there too, so that it is not there by chance.
    fn has_company_in(&self, holdings: &Holdings) -> bool {
        let neighbours = self.neighbours();
        if neighbours.is_empty() {
            return self.statement().is_body();
        }
        neighbours.into_iter().any(|neighbour| holdings.holds(neighbour))
    }

    fn neighbours(&self) -> Vec<&'a Statement> {
        let (earlier, later) = (&self.among[..self.place], &self.among[self.place + 1..]);
        let before = earlier.last().filter(|other| other.is_body() || other.part == Part::Heading);
        let after = later.iter().find(|other| other.is_body());
        before.into_iter().chain(after).collect()
    }

    /// As it is written, less the key of a header value.
    fn said(&self, statement: &'a Statement) -> &'a str {
        match &statement.shown {
            Some(shown) => shown.split_once(": ").map_or(shown, |(_, value)| value),
            None => self.note.at(&statement.span),
        }
    }

    /// Pieces of text that a note which holds `statement` must have.
    fn probes(&self, statement: &'a Statement) -> Vec<&'a str> {
        let said = self.said(statement);
        let words = said.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
        let probes = words.k_largest_by_key(PROBES, |word| word.len()).collect_vec();
        if probes.is_empty() { vec![said.trim()] } else { probes }
    }
}

/// A quick test for whether a note may be a statement's home. A short statement is in many notes, and its company is not.
struct Probes<'h, 'a> {
    homeless: &'h Homeless<'a>,
    own: Vec<&'a str>,
    of_neighbours: Vec<Vec<&'a str>>,
    /// Its letters in a row. Empty if it has a link, whose target may be written otherwise in its home.
    letters: String,
}

impl<'h, 'a> Probes<'h, 'a> {
    fn of(homeless: &'h Homeless<'a>) -> Self {
        let of_neighbours = homeless.neighbours().into_iter().map(|neighbour| homeless.probes(neighbour)).collect();
        let said = homeless.said(homeless.statement());
        let letters = if said.contains('[') { String::new() } else { letters_of(said) };
        Self { homeless, own: homeless.probes(homeless.statement()), of_neighbours, letters }
    }

    fn allow(&self, note: &Note) -> bool {
        let are_in_note = |probes: &Vec<&str>| probes.iter().all(|probe| has_word(&note.text, probe));
        are_in_note(&self.own)
            && (self.of_neighbours.is_empty()
                || !self.homeless.needs_company_in(note)
                || self.of_neighbours.iter().any(are_in_note))
    }
}

fn split_first_letter(word: &str) -> (&str, &str) {
    word.split_at(word.ceil_char_boundary(1))
}

/// Its first letter may change case.
fn has_word(text: &str, word: &str) -> bool {
    let (first, tail) = split_first_letter(word);
    if tail.is_empty() {
        return true;
    }
    // Most notes lack it, and `contains` tells that the fastest.
    text.contains(tail)
        && text.match_indices(tail).any(|(start, _)| {
            let first_here = text[..start].chars().next_back();
            let is_same_letter =
                first_here.is_some_and(|here| here.to_lowercase().eq(first.chars().flat_map(char::to_lowercase)));
            (is_same_letter || !first.is_ascii())
                && !text[start + tail.len()..].starts_with(|c: char| c.is_ascii_alphanumeric())
        })
}

/// Those of `homeless` that none of `notes` holds either.
pub fn not_held_in<'a>(homeless: Vec<Homeless<'a>>, notes: &[&Note]) -> Vec<Homeless<'a>> {
    if homeless.is_empty() {
        return homeless;
    }
    let found = if homeless.len() <= MOST_PROBED { by_probing(&homeless, notes) } else { by_reading(&homeless, notes) };
    homeless.into_iter().enumerate().filter(|(place, _)| !found.contains(place)).map(|(_, one)| one).collect()
}

fn by_probing(homeless: &[Homeless], notes: &[&Note]) -> FxHashSet<usize> {
    let probes = homeless.iter().map(Probes::of).collect_vec();
    let sieve = Sieve::of(probes.iter().map(|probes| probes.own.iter().map(|word| split_first_letter(word).1)));
    let held_by = |note: &&Note| {
        let mut likely = sieve.passing(&note.text).filter(|place| probes[*place].allow(note)).collect_vec();
        if !likely.is_empty() {
            let letters = letters_of(&note.text);
            likely.retain(|place| letters.contains(&probes[*place].letters));
        }
        if !likely.is_empty() {
            let holdings = Holdings::of(note);
            likely.retain(|place| homeless[*place].is_at_home_in(note, &holdings));
        }
        likely
    };
    notes.par_iter().flat_map_iter(held_by).collect()
}

/// The letters and digits alone, in lower case, so that markup and line breaks make no difference.
fn letters_of(text: &str) -> String {
    let mut letters = text.to_lowercase();
    letters.retain(char::is_alphanumeric);
    letters
}

fn by_reading(homeless: &[Homeless], notes: &[&Note]) -> FxHashSet<usize> {
    let mut places_by_wording = FxHashMap::<&str, Vec<usize>>::default();
    for (place, one) in homeless.iter().enumerate() {
        let places = places_by_wording.entry(&one.statement().wording).or_default();
        // A wording that thousands of notes share would otherwise be tried for every pair of them.
        if places.len() < MOST_PROBED {
            places.push(place);
        }
    }
    let held_by = |note: &&Note| {
        let holdings = Holdings::of(note);
        let likely = holdings.wordings().filter_map(|wording| places_by_wording.get(wording)).flatten().copied();
        likely.filter(|place| homeless[*place].is_at_home_in(note, &holdings)).collect_vec()
    };
    notes.par_iter().flat_map_iter(held_by).collect()
}
