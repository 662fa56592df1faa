//! Which facts a change leaves with no home.
//!
//! The answer comes from the text before and after alone, never from what a proposal says of itself. Every statement
//! of a note is a fact, and its only home is a statement with the same wording. So the check may raise a false alarm
//! over a reworded sentence, and cannot miss a changed one.

mod elsewhere;
mod holdings;
mod lost;
mod reworded;
mod sieve;
#[cfg(test)]
mod tests;

use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

pub use super::homes::Homes;
use crate::note::statement::{Part, Reading, Statement, statements};
use crate::note::{Note, NotePath};
use crate::store::Role;
use elsewhere::Homeless;
pub use holdings::Holdings;
use lost::Quoter;
pub use lost::{Correction, Lost, Weight};
pub use reworded::REWORDED;

/// Of a note with more lost or new statements than this, the later ones are not paired as corrections.
const MOST_PAIRED: usize = 50;
/// How many changed notes are searched for what took the place of a deleted note's sentence. A merge has one heir.
const MOST_HEIRS: usize = 3;
/// Fewer notes are not worth another thread.
const NOTES_PER_TASK: usize = 16;

#[derive(Clone, Debug, Default)]
pub struct Loss {
    /// The gravest first, and otherwise in the order written.
    pub lost: Vec<Lost>,
    /// The notes that go, and of whose text nothing has a home.
    pub whole_notes: Vec<NotePath>,
    /// How many facts left their place, the lost among them.
    pub displaced: usize,
}

impl Loss {
    /// The lost facts that a model, which is asked to reword, must still answer for.
    pub fn beyond_rewording(self) -> Vec<Lost> {
        self.lost.into_iter().filter(|lost| !lost.is_paraphrased()).collect()
    }
}

/// A note as it was before a change.
#[derive(Clone, Copy)]
pub struct OldNote<'a> {
    pub note: &'a Note,
    pub role: Role,
}

impl<'a> OldNote<'a> {
    /// Notes of which none is an index.
    pub fn all(notes: &[&'a Note]) -> Vec<Self> {
        notes.iter().map(|note| Self { note, role: Role::Note }).collect()
    }

    fn facts(&self) -> Vec<Statement> {
        let reading = if self.role == Role::Index { Reading::Index } else { Reading::Prose };
        statements(self.note, reading).into_iter().filter(|statement| statement.part != Part::Filing).collect()
    }
}

/// A note as it is after a change.
struct NewNote<'a> {
    note: &'a Note,
    statements: Vec<Statement>,
    holdings: Holdings,
}

/// The notes after a change, in which a fact is looked for first.
struct After<'a> {
    by_path: FxHashMap<&'a NotePath, &'a NewNote<'a>>,
    /// For each wording, the first two notes that hold it. So one of them is another than any given note.
    holders: FxHashMap<&'a str, Vec<&'a NotePath>>,
}

impl<'a> After<'a> {
    fn of(notes: &'a [NewNote]) -> Self {
        let mut holders = FxHashMap::<&str, Vec<&NotePath>>::default();
        for new in notes {
            for wording in new.holdings.wordings() {
                let paths = holders.entry(wording).or_default();
                if paths.len() < 2 {
                    paths.push(&new.note.path);
                }
            }
        }
        Self { by_path: notes.iter().map(|new| (&new.note.path, new)).collect(), holders }
    }

    fn has_home_outside(&self, path: &NotePath, statement: &Statement) -> bool {
        let mut holders = holdings::sought_as(statement).filter_map(|wording| self.holders.get(wording)).flatten();
        let pointed_to = statement.pointer.as_ref().and_then(|target| self.by_path.get(target));
        holders.any(|holder| *holder != path) || pointed_to.is_some_and(|new| new.holdings.holds(statement))
    }
}

/// Compares the notes `before` a change with those `after` it.
///
/// `others` did not change, and may be homes too.
pub fn check(before: &[OldNote], after: &[&Note], others: &[&Note]) -> Loss {
    check_for(Rewording::Sought, before, after, others)
}

/// Whether the check also guesses which lost facts are said in other words. That reads every note once more.
#[derive(Clone, Copy, PartialEq)]
pub enum Rewording {
    Sought,
    Ignored,
}

pub fn check_for(rewording: Rewording, before: &[OldNote], after: &[&Note], others: &[&Note]) -> Loss {
    let old_facts: Vec<_> = before.par_iter().with_min_len(NOTES_PER_TASK).map(OldNote::facts).collect();
    if old_facts.iter().all(Vec::is_empty) {
        return Loss::default();
    }
    let new_notes: Vec<_> = after.par_iter().with_min_len(NOTES_PER_TASK).map(|note| read(note)).collect();
    let homes = After::of(&new_notes);
    let mut loss = Loss::default();
    let mut homeless = Vec::new();
    for (old, facts) in before.iter().zip(&old_facts) {
        let new = homes.by_path.get(&old.note.path).copied();
        let own = new.map(|new| &new.holdings);
        let displaced = displaced_places(facts, own);
        loss.displaced += displaced.len();
        let stayed = wordings_that_stayed(facts, &displaced);
        for place in displaced {
            let fact = &facts[place];
            let is_at_home = own.is_some_and(|own| is_still_said(fact, own, &stayed))
                || homes.has_home_outside(&old.note.path, fact)
                || new.is_some_and(|new| has_joined_header(old.note.at(&fact.span), new));
            if !is_at_home {
                homeless.push(Homeless { note: old.note, among: facts, place });
            }
        }
    }
    if homeless.is_empty() {
        return loss;
    }
    let is_searched = |other: &Note| homes.by_path.get(&other.path).is_some_and(|new| new.note.text == other.text);
    let others = others.iter().copied().filter(|other| !is_searched(other)).collect_vec();
    let homeless = elsewhere::not_held_in(homeless, &others);

    let inherited = gained_by_heirs(&new_notes, before, &old_facts);
    for of_one_note in homeless.chunk_by(|a, b| a.note.path == b.note.path) {
        let path = &of_one_note[0].note.path;
        let new = homes.by_path.get(path).copied();
        let mut described = match new {
            Some(new) => describe(of_one_note, &gained_by(new, of_one_note[0].among)),
            None if loss.lost.len() < MOST_PAIRED => describe(of_one_note, &inherited),
            None => describe(of_one_note, &[]),
        };
        loss.lost.append(&mut described);
        if new.is_none() && is_all_of_the_body(of_one_note) {
            loss.whole_notes.push(path.clone());
        }
    }
    if rewording == Rewording::Sought {
        for place in reworded::places(&homeless, after, &others) {
            loss.lost[place].seems_reworded = true;
        }
    }
    loss.lost.sort_by_key(|lost| lost.weight);
    loss
}

fn read(note: &Note) -> NewNote<'_> {
    let statements = statements(note, Reading::Prose);
    NewNote { note, holdings: Holdings::of_statements(&statements), statements }
}

/// The places of the `facts` that no longer stand where they stood in their `own` note.
fn displaced_places(facts: &[Statement], own: Option<&Holdings>) -> Vec<usize> {
    let mut times_seen = FxHashMap::default();
    let mut places = Vec::new();
    for (place, fact) in facts.iter().enumerate() {
        // Saying a sentence twice adds nothing, but each line of code does its work.
        let times_needed = times_seen.entry((&fact.wording, fact.scope)).or_insert(0);
        *times_needed = if fact.part == Part::Code { *times_needed + 1 } else { 1 };
        if own.is_none_or(|own| own.times_in_place(fact) < *times_needed) {
            places.push(place);
        }
    }
    places
}

/// `displaced` must be in order.
fn wordings_that_stayed<'a>(facts: &'a [Statement], displaced: &[usize]) -> FxHashSet<&'a str> {
    let stayed = facts.iter().enumerate().filter(|(place, _)| displaced.binary_search(place).is_err());
    stayed.map(|(_, fact)| fact.wording.as_str()).collect()
}

/// Whether a fact that has left its place is said in another place of its `own` note.
fn is_still_said(fact: &Statement, own: &Holdings, stayed: &FxHashSet<&str>) -> bool {
    if own.has_folded(fact) {
        return true;
    }
    if stayed.contains(fact.wording.as_str()) {
        return fact.stands_alone() && fact.part != Part::Code;
    }
    // What moves from under "Always" to under "Never" keeps its words, and not its meaning.
    own.holds(fact) && !own.has_scope_of(fact)
}

/// A damaged header is read as a paragraph of `key: value` lines. Once it is mended, each is a statement.
fn has_joined_header(written: &str, new: &NewNote) -> bool {
    let Some(header) = new.note.header() else { return false };
    let in_header = || new.statements.iter().take_while(|statement| statement.span.start < header.span.end);
    let header_holds = |wording: &str| in_header().flat_map(Statement::wordings).any(|held| held == wording);
    written.lines().all(|line| {
        let alone = Note::new(new.note.path.clone(), format!("---\n{}\n---\n", line.trim()));
        let Some(field) = alone.header().and_then(|header| header.fields.first()) else { return false };
        let values = statements(&alone, Reading::Prose);
        header.field(&field.key).is_some() && values.iter().all(|value| header_holds(&value.wording))
    })
}

fn is_all_of_the_body(of_one_note: &[Homeless]) -> bool {
    let body_facts = of_one_note[0].among.iter().filter(|fact| fact.is_body()).count();
    body_facts > 0 && of_one_note.iter().filter(|one| one.statement().is_body()).count() == body_facts
}

/// Describes facts that are all from one note. One of the `replacements` may stand in the place of each.
fn describe(of_one_note: &[Homeless], replacements: &[String]) -> Vec<Lost> {
    let quoter = Quoter::of(of_one_note[0].note);
    let mut described = of_one_note.iter().map(|one| quoter.lost(one.statement())).collect_vec();
    for lost in described.iter_mut().take(MOST_PAIRED) {
        lost.correction = lost::correction(&lost.text, replacements);
    }
    described
}

/// The first statements of `new` that are not among its `old_facts`, as they may be shown.
fn gained_by(new: &NewNote, old_facts: &[Statement]) -> Vec<String> {
    let known = Holdings::of_statements(old_facts);
    let quoter = Quoter::of(new.note);
    let gained = new.statements.iter().filter(|one| one.part != Part::Filing && !known.holds(one));
    gained.take(MOST_PAIRED).map(|one| quoter.quote(one)).collect()
}

/// The sentences that the other notes gain. Those of a note that goes may have been rewritten as these.
fn gained_by_heirs(new_notes: &[NewNote], before: &[OldNote], old_facts: &[Vec<Statement>]) -> Vec<String> {
    let mut gained = Vec::new();
    for new in new_notes.iter().take(MOST_HEIRS) {
        match before.iter().position(|old| old.note.path == new.note.path) {
            Some(place) if before[place].role == Role::Index => {}
            Some(place) => gained.extend(gained_by(new, &old_facts[place])),
            None => gained.extend(gained_by(new, &[])),
        }
    }
    gained
}
