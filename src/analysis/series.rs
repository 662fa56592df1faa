//! Numbers that were each true in their day: the counts in two reports of progress.
//!
//! Every sign here only adds doubt about a conflict. None is ever a reason to change a note.

use itertools::Itertools;

use crate::note::fact::Fact;
use crate::note::{Note, date, text};
use crate::words::conflicts::TALLY;

/// The number of a step comes after at most this many characters, as in "Iteration 4".
const LONGEST_STEP_NAME: usize = 16;

/// Whether the numbers in two facts are readings taken at different times, rather than two values for one setting.
pub fn are_readings((note_a, a): (&Note, &Fact), (note_b, b): (&Note, &Fact)) -> bool {
    if TALLY.is_match(note_a.at(&a.span)) && TALLY.is_match(note_b.at(&b.span)) {
        return true;
    }
    let around_a = surroundings(note_a, a);
    let around_b = surroundings(note_b, b);
    let dates_of_a = around_a.iter().flat_map(|text| date::all_in(text)).collect_vec();
    let dates_of_b = around_b.iter().flat_map(|text| date::all_in(text)).collect_vec();
    if !dates_of_a.is_empty() && !dates_of_b.is_empty() && dates_of_a != dates_of_b {
        return true;
    }
    let steps_of_b = around_b.iter().filter_map(|text| step(text)).collect_vec();
    let mut steps_of_a = around_a.iter().filter_map(|text| step(text));
    steps_of_a.any(|of_a| !steps_of_b.contains(&of_a) && steps_of_b.iter().any(|(name, _)| *name == of_a.0))
}

/// What says when a fact was written: its note's name, its headings, and what comes ahead of it in its paragraph.
fn surroundings<'a>(note: &'a Note, fact: &Fact) -> Vec<&'a str> {
    let mut texts = vec![note.path.stem()];
    texts.extend(note.outline().above(fact.span.start).map(|heading| heading.title.as_str()));
    let line_start = text::whole_lines(&note.text, fact.span.clone()).start;
    let earlier = note.facts().iter().filter(|other| other.is_body() && other.span.end <= fact.span.start);
    for (place, other) in earlier.enumerate() {
        if place == 0 || other.span.end > line_start {
            texts.push(note.at(&other.span));
        }
    }
    texts
}

/// The name and the number with which "Step 2 done" or `phase-3` opens.
fn step(text: &str) -> Option<(String, &str)> {
    let (name, rest) = text.split_at(text.find(|c: char| c.is_numeric())?);
    let name = text::fold(name.trim_matches(|c: char| !c.is_alphabetic()));
    let number = rest.split(|c: char| !c.is_numeric() && c != '.').next()?;
    if name.is_empty() || name.chars().count() > LONGEST_STEP_NAME { None } else { Some((name, number)) }
}
