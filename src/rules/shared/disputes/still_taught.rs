//! One passage says that a name from the code is gone, and other notes still teach it.
//!
//! A note that tells of the name as history anywhere is taken to know, and is no side in the dispute.

use itertools::Itertools;
use rayon::prelude::*;

use super::dispute::{Dispute, MOST_DISPUTES, MOST_NOTES_ON_A_NAME, Remedy};
use crate::analysis::conflict::Passage;
use crate::dream::{Confidence, Evidence};
use crate::note::fact::Form;
use crate::note::outline::holding;
use crate::note::{Note, text};
use crate::rules::Pass;
use crate::store::Role;
use crate::words::conflicts::{CALLED_GONE, CONDITION, MAY_CALL_GONE, TELLS_OF_THE_PAST};

/// A passage that calls `name` gone.
struct Announcement<'a> {
    name: &'a str,
    passage: Passage<'a>,
}

pub fn find<'a>(pass: &Pass<'a>) -> Vec<Dispute<'a>> {
    let notes = pass.notes(&[Role::Note, Role::Index]);
    let all: Vec<_> = notes.par_iter().flat_map_iter(|note| announcements_in(note)).collect();
    let one_for_each_name = all
        .into_iter()
        .sorted_by_key(|announcement| is_second_hand(pass, announcement.passage))
        .unique_by(|announcement| announcement.name)
        .take(MOST_DISPUTES)
        .collect_vec();
    let names = one_for_each_name.iter().map(|announcement| announcement.name.to_owned()).collect_vec();
    let holders = pass.project.holders(&names);
    let with_holders = one_for_each_name.into_par_iter().zip(holders);
    with_holders.filter_map(|(announcement, holder)| dispute(pass, &notes, announcement, holder)).collect()
}

fn announcements_in(note: &Note) -> Vec<Announcement<'_>> {
    if !MAY_CALL_GONE.is_match(&note.text) {
        return Vec::new();
    }
    let mut announcements = Vec::new();
    for found in CALLED_GONE.captures_iter(&note.text) {
        if let Some(name) = found.get(1).or(found.get(2))
            && let Some(passage) = passage_at(note, name.start())
            && passage.fact.form != Form::Code
            && !CONDITION.is_match(&note.text[passage.fact.span.start..name.start()])
            // One call of a method can go, and the method stay.
            && !note.text[..name.start()].ends_with('.')
        {
            announcements.push(Announcement { name: name.as_str(), passage });
        }
    }
    announcements
}

/// A hook or a description only repeats what its note says.
fn is_second_hand(pass: &Pass, passage: Passage) -> bool {
    !passage.fact.is_body() || pass.is_entry(passage.note, &passage.fact.span)
}

/// `holder` is a file of the project that still has the name.
fn dispute<'a>(
    pass: &Pass,
    notes: &[&'a Note],
    Announcement { name, passage: claim }: Announcement<'a>,
    holder: Option<String>,
) -> Option<Dispute<'a>> {
    // If the code has the name, the claim is the wrong side. That is only worth a proposal where it always loads.
    if holder.is_some() && !pass.is(claim.note, Role::Index) {
        return None;
    }
    let other_notes = notes.iter().filter(|note| note.path != claim.note.path);
    let others = other_notes.filter_map(|note| teaching(note, name)).take(MOST_NOTES_ON_A_NAME + 1).collect_vec();
    if others.is_empty() || others.len() > MOST_NOTES_ON_A_NAME {
        return None;
    }
    let teachers = others.iter().map(|other| &other.note.path).join(" and ");
    let teach = if others.len() == 1 { "teaches" } else { "teach" };
    let mut why = format!("{} says that `{name}` is gone, but {teachers} still {teach} it.", claim.note.path);
    let code = match holder {
        Some(file) => {
            why.push_str(" The code still has that name.");
            Some(Evidence::in_file(&file, None, format!("holds `{name}`")))
        }
        None if pass.project.has_git() => Some(Evidence::said(format!("no tracked code holds `{name}`"))),
        None => None,
    };
    let remedy = Remedy::Mark(format!("(`{name}` no longer exists.)"));
    Some(Dispute { claim, others, why, confidence: Confidence::Med, remedy, code })
}

/// The first sentence of `note` that uses `name`, unless the note tells of it as history.
fn teaching<'a>(note: &'a Note, name: &str) -> Option<Passage<'a>> {
    let places = note.text.match_indices(name).map(|(at, _)| at).filter(|at| is_whole_word(&note.text, *at, name));
    let mentions = places.filter_map(|at| passage_at(note, at)).collect_vec();
    if mentions.iter().any(is_history) {
        return None;
    }
    mentions.into_iter().find(|passage| passage.fact.form == Form::Sentence)
}

fn is_whole_word(text: &str, at: usize, name: &str) -> bool {
    !text[..at].ends_with(is_part_of_name) && !text[at + name.len()..].starts_with(is_part_of_name)
}

fn is_part_of_name(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

fn is_history(passage: &Passage) -> bool {
    let mut headings = passage.note.outline().above(passage.fact.span.start);
    let lines = passage.note.at(&text::whole_lines(&passage.note.text, passage.fact.span.clone()));
    TELLS_OF_THE_PAST.is_match(lines) || headings.any(|heading| TELLS_OF_THE_PAST.is_match(&heading.title))
}

fn passage_at(note: &Note, offset: usize) -> Option<Passage<'_>> {
    holding(note.facts(), |fact| &fact.span, offset).map(|fact| Passage { note, fact })
}
